#include "command_line/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>

namespace clfft::client {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t bar_width = 30;
constexpr const char* clear_line = "\r\x1b[K";

}  // namespace

Progress::Progress(std::string activity, std::size_t total, std::size_t done)
    : activity_(std::move(activity)), total_(total), done_at_start_(done), done_(done) {
  if (isatty(STDERR_FILENO) != 0) painter_ = std::jthread([this](const std::stop_token& stop) { paint(stop); });
}

void Progress::paint(const std::stop_token& stop) const {
  const auto start = std::chrono::steady_clock::now();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any alarm;
  const auto stopped_within = [&](std::chrono::milliseconds time) {
    return alarm.wait_for(lock, stop, time, [&] { return stop.stop_requested(); });
  };
  if (stopped_within(500ms)) return;
  do {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    std::fputs((clear_line + line(elapsed.count())).c_str(), stderr);
  } while (!stopped_within(100ms));
  std::fputs(clear_line, stderr);
}

std::string Progress::line(double seconds) const {
  if (total_ == 0) {
    const std::size_t place = static_cast<std::size_t>(seconds * 10) % bar_width;
    return fmt::format("{} [{:<{}}] {:.0f} s", activity_, std::string(place, ' ') + '#', bar_width, seconds);
  }
  const std::size_t done = done_;
  const double share = static_cast<double>(done) / static_cast<double>(total_);
  std::string text = fmt::format("{} [{:<{}}] {:3.0f}%", activity_,
                                 std::string(static_cast<std::size_t>(share * bar_width), '#'), bar_width, 100 * share);
  if (done == done_at_start_) return text;
  const double left = seconds * static_cast<double>(total_ - done) / static_cast<double>(done - done_at_start_);
  return fmt::format("{}, {:.0f} s left", text, left);
}

}  // namespace clfft::client
