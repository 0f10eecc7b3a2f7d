#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

#include "bench/channel.hpp"
#include "bench/task.hpp"

namespace clfft::client::bench {

enum class Status : std::uint8_t { ok, refused, wrong, failed, crashed, hung };

struct Failure : std::runtime_error {
  Failure(Status kind, const std::string& message) : runtime_error(message), status(kind) {}
  Status status;
};

// The program that runs one library, such as "cufft"; none if that library was not found at build time.
[[nodiscard]] std::optional<std::filesystem::path> worker_program(const std::string& name);

// A library in a process of its own. Every call may throw a Failure; any but a refusal also ends the process, since a
// device's context is of no use after a fault.
class Worker {
 public:
  Worker(std::filesystem::path program, Settings settings, std::size_t patience_seconds)
      : program_(std::move(program)), settings_(std::move(settings)), patience_seconds_(patience_seconds) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  // Does nothing while the process runs.
  void start();
  [[nodiscard]] const std::string& version() const { return version_; }

  Json ask(const Json& request);
  void receive_bytes(std::span<std::byte> bytes);

 private:
  template <class Exchange>
  auto guarded(const Exchange& exchange);
  // Returns the status from waitpid().
  int stop();

  std::filesystem::path program_;
  Settings settings_;
  std::size_t patience_seconds_;
  std::string version_;
  pid_t process_ = 0;
  std::optional<Channel> channel_;
};

}  // namespace clfft::client::bench
