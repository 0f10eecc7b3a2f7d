#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "bench/workers/backend.hpp"
#include "system/sizes.hpp"
#include "system/timing.hpp"

namespace clfft::client::bench {

using Execute = std::function<void()>;

// A transform of a library on the host. Waking threads can take longer than a small job does, which the libraries do
// not always foresee, so such a job is also planned for one thread, and the faster plan is kept.
class HostTransform : public Transform {
 public:
  HostTransform(const Task& task, const Arrays& input, unsigned threads,
                const std::function<Execute(unsigned)>& plan_for_threads)
      : execute_(plan_for_threads(threads)), threads_(threads), destroys_input_(task.problem.kind == Kind::c2r) {
    if (threads == 1 || input.bytes > small_job_bytes) return;
    Execute serial = plan_for_threads(1);
    // Zeros stay in range however often they are transformed, and take a processor as long as other numbers.
    input.planes[0]->write(0, std::vector<std::byte>(input.bytes));
    if (seconds_each(execute_) < seconds_each(serial)) return;
    execute_ = std::move(serial);
    threads_ = 1;
  }

  void launch() override { execute_(); }
  [[nodiscard]] bool destroys_input() const override { return destroys_input_; }
  Json facts() override { return {{"threads", threads_}}; }

 private:
  static constexpr std::size_t small_job_bytes = 4 * mebibyte;
  static constexpr std::size_t trials = 15;

  [[nodiscard]] static double seconds_each(const Execute& execute) {
    std::vector<double> seconds(trials);
    std::ranges::generate(seconds, [&] { return seconds_of(execute); });
    return median(seconds);
  }

  Execute execute_;
  unsigned threads_;
  bool destroys_input_;
};

}  // namespace clfft::client::bench
