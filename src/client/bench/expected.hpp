#pragma once

#include <functional>

#include "bench/task.hpp"
#include "bench/worker.hpp"

namespace clfft::client::bench {

// Receives the checked transforms of a task from its worker, and gives the larger of their relative errors.
using Checker = std::function<double(Worker&, const Task&)>;

// The plainest task with the same reference: one checker serves all the tasks that agree in this.
[[nodiscard]] Task reference_task(const Task& task);

// Computes the reference, which takes seconds for the longest transforms.
[[nodiscard]] Checker make_checker(const Task& task);

// The error above which a result is wrong, and not merely less accurate than others.
[[nodiscard]] double wrong_above(const Task& task);

}  // namespace clfft::client::bench
