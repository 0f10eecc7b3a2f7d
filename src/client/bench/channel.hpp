#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <stdexcept>

namespace clfft::client::bench {

// A worker finds its end of the channel here, and leaves its standard streams to libraries that print.
inline constexpr int worker_socket = 3;

struct Hangup : std::runtime_error {
  Hangup() : runtime_error("the other process has gone") {}
};

struct Timeout : std::runtime_error {
  Timeout() : runtime_error("the other process does not answer") {}
};

// Owns one end of a socket pair, which carries JSON values and raw arrays. Each call throws Hangup or Timeout.
class Channel {
 public:
  // With no patience given, it waits for ever.
  explicit Channel(int socket, std::size_t patience_seconds = 0);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  void send(const nlohmann::json& message) const;
  [[nodiscard]] nlohmann::json receive() const;

  void send_bytes(std::span<const std::byte> bytes) const;
  void receive_bytes(std::span<std::byte> bytes) const;

 private:
  int socket_;
};

}  // namespace clfft::client::bench
