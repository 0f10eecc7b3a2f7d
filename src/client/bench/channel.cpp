#include "bench/channel.hpp"

#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <vector>

namespace clfft::client::bench {
namespace {

// How far a call to send() or recv() got.
std::size_t progress(ssize_t result) {
  if (result > 0) return static_cast<std::size_t>(result);
  if (result < 0 && errno == EINTR) return 0;
  if (result < 0 && errno == EAGAIN) throw Timeout();
  throw Hangup();
}

}  // namespace

Channel::Channel(int socket, std::size_t patience_seconds) : socket_(socket) {
  const timeval patience{.tv_sec = static_cast<time_t>(patience_seconds), .tv_usec = 0};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
}

Channel::~Channel() { close(socket_); }

// CBOR takes infinities and any bytes in a string, as JSON's text does not.
void Channel::send(const nlohmann::json& message) const {
  const std::vector<std::uint8_t> encoded = nlohmann::json::to_cbor(message);
  const std::size_t size = encoded.size();
  send_bytes(std::as_bytes(std::span(&size, 1)));
  send_bytes(std::as_bytes(std::span(encoded)));
}

nlohmann::json Channel::receive() const {
  std::size_t size = 0;
  receive_bytes(std::as_writable_bytes(std::span(&size, 1)));
  std::vector<std::uint8_t> encoded(size);
  receive_bytes(std::as_writable_bytes(std::span(encoded)));
  return nlohmann::json::from_cbor(encoded);
}

void Channel::send_bytes(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) bytes = bytes.subspan(progress(::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL)));
}

void Channel::receive_bytes(std::span<std::byte> bytes) const {
  while (!bytes.empty()) bytes = bytes.subspan(progress(recv(socket_, bytes.data(), bytes.size(), 0)));
}

}  // namespace clfft::client::bench
