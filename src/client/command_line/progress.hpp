#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <thread>

namespace clfft::client {

// While one lives, and once the work has proved long, a bar is kept on standard error if that is a terminal.
// Without a total the bar only shows that the work goes on.
class Progress {
 public:
  explicit Progress(std::string activity, std::size_t total = 0, std::size_t done = 0);

  void advance_to(std::size_t done) { done_ = done; }
  [[nodiscard]] bool visible() const { return painter_.joinable(); }

 private:
  void paint(const std::stop_token& stop) const;
  [[nodiscard]] std::string line(double seconds) const;

  std::string activity_;
  std::size_t total_;
  std::size_t done_at_start_;
  std::atomic<std::size_t> done_;
  std::jthread painter_;
};

template <class Work>
auto with_progress(const std::string& activity, const Work& work) {
  const Progress progress(activity);
  return work();
}

}  // namespace clfft::client
