#pragma once

#include <atomic>
#include <cstddef>
#include <future>
#include <string>

namespace clfft::client {

// While one lives, and once the work has proved long, a bar is kept on standard error if that is a terminal.
// Without a total the bar only shows that the work goes on.
class Progress {
 public:
  explicit Progress(std::string activity, std::size_t total = 0, std::size_t done = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { finished_.set_value(); }

  void advance_to(std::size_t done) { done_ = done; }
  [[nodiscard]] bool visible() const { return painter_.valid(); }

 private:
  void paint(const std::future<void>& finish) const;
  [[nodiscard]] std::string line(double seconds) const;

  std::string activity_;
  std::size_t total_;
  std::size_t done_at_start_;
  std::atomic<std::size_t> done_;
  std::promise<void> finished_;
  std::future<void> painter_;  // Last, since its destructor waits for a thread that reads the rest.
};

template <class Work>
auto with_progress(const std::string& activity, const Work& work) {
  const Progress progress(activity);
  return work();
}

}  // namespace clfft::client
