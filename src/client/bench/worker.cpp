#include "bench/worker.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <vector>

#include "system/error.hpp"

namespace clfft::client::bench {
namespace {

// Copied before any call to OpenCL: one loader cuts OCL_ICD_FILENAMES at its colons in place, which hides platforms.
const std::vector<std::string> first_environment = [] {
  std::vector<std::string> copy;
  for (char** variable = environ; *variable != nullptr; ++variable) copy.emplace_back(*variable);
  return copy;
}();

Failure lost_task() { return {Status::failed, "its process ended over another task"}; }

}  // namespace

std::optional<std::filesystem::path> worker_program(const std::string& name) {
  const std::filesystem::path here = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const std::filesystem::path& folder : {here, here / CLFFT_INSTALLED_WORKERS}) {
    std::filesystem::path program = folder / ("clFFT-bench-" + name);
    if (std::filesystem::exists(program)) return program;
  }
  return std::nullopt;
}

template <class Exchange>
auto Worker::guarded(const Exchange& exchange) {
  if (!channel_) throw lost_task();
  try {
    return exchange();
  } catch (const Timeout&) {
    stop();
    throw Failure(Status::hung, fmt::format("no answer in {} s (see --timeout)", patience_seconds_));
  } catch (const Hangup&) {
    const int status = stop();
    throw Failure(Status::crashed, WIFSIGNALED(status) ? fmt::format("ended by signal {}", WTERMSIG(status))
                                                       : fmt::format("exit status {}", WEXITSTATUS(status)));
  }
}

void Worker::start() {
  if (channel_) return;
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "socketpair");
  }
  channel_.emplace(ends[0], patience_seconds_);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], worker_socket);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  std::string name = program_.string();
  const std::array<char*, 2> arguments{name.data(), nullptr};
  std::vector<std::string> variables = first_environment;
  std::vector<char*> environment(variables.size() + 1);
  std::ranges::transform(variables, environment.begin(), [](std::string& variable) { return variable.data(); });
  const int failure = posix_spawn(&process_, name.c_str(), &actions, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (failure != 0) {
    channel_.reset();
    throw Failure(Status::failed, fmt::format("{}: {}", name, std::generic_category().message(failure)));
  }
  version_ = ask({{"do", "open"}, {"settings", settings_}}).at("version");
}

Json Worker::ask(const Json& request) {
  Json answer = guarded([&] {
    channel_->send(request);
    return channel_->receive();
  });
  if (answer.contains("lost")) throw lost_task();
  if (answer.contains("refused")) throw Failure(Status::refused, answer["refused"]);
  if (answer.contains("failed")) {
    stop();
    throw Failure(Status::failed, answer["failed"]);
  }
  return answer;
}

void Worker::receive_bytes(std::span<std::byte> bytes) {
  guarded([&] { channel_->receive_bytes(bytes); });
}

int Worker::stop() {
  int status = 0;
  if (channel_) {
    kill(process_, SIGKILL);  // A process that is already ending keeps its own status.
    waitpid(process_, &status, 0);
    channel_.reset();
  }
  return status;
}

}  // namespace clfft::client::bench
