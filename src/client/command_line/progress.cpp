#include "command_line/progress.hpp"

#include <fmt/format.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <unistd.h>
#endif

#include <chrono>
#include <cstdio>

namespace clfft::client {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t bar_width = 30;
constexpr const char* clear_line = "\r\x1b[K";

// A Windows console follows escape sequences only when asked to.
bool has_terminal() {
#ifdef _WIN32
  const HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
#else
  return isatty(STDERR_FILENO) != 0;
#endif
}

}  // namespace

Progress::Progress(std::string activity, std::size_t total, std::size_t done)
    : activity_(std::move(activity)), total_(total), done_at_start_(done), done_(done) {
  if (has_terminal()) painter_ = std::async(std::launch::async, &Progress::paint, this, finished_.get_future());
}

void Progress::paint(const std::future<void>& finish) const {
  const auto start = std::chrono::steady_clock::now();
  const auto stopped_within = [&](std::chrono::milliseconds time) {
    return finish.wait_for(time) == std::future_status::ready;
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
