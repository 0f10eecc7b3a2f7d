#pragma once

#include <optional>
#include <span>
#include <vector>

#include "support/memory.hpp"
#include "support/problem.hpp"

namespace clfft::test {

// One run of a problem: its input on the device, and guarded room for its output.
class Trial {
 public:
  // With input that no earlier trial of the test had.
  explicit Trial(const Problem& problem, std::optional<clfftDirection> direction = {});
  Trial(const Problem& problem, clfftDirection direction, const Values& input);

  // Through clfftEnqueueTransform(), unless the problem needs more. The event stays empty if it is not wanted.
  cl::Event enqueue(clfftPlanHandle plan, const cl::CommandQueue& queue = machine().queue,
                    std::span<const cl_event> wait_list = {}, bool wants_event = false);

  // Also provides the scratch, if the problem brings its own.
  [[nodiscard]] clfftOperands operands(clfftPlanHandle plan);

  // Reads back through the machine's queue. Throws if anything but the result was written.
  [[nodiscard]] Values output();

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] clfftDirection direction() const { return direction_; }

  // As stored: rounded, and with overlapping elements equal.
  [[nodiscard]] const Values& input() const { return input_; }

 private:
  [[nodiscard]] std::vector<GuardedBuffer>& result_buffers() { return outputs_.empty() ? inputs_ : outputs_; }

  Problem problem_;
  clfftDirection direction_;
  Storage in_, out_;
  std::vector<GuardedBuffer> inputs_, outputs_;
  std::optional<GuardedBuffer> scratch_;
  Values input_;
};

// Makes the inputs of a test independent of the tests before it.
void restart_inputs();

// What a fresh plan makes of the input.
[[nodiscard]] Values result_of(const Problem& problem, const Values& input);

}  // namespace clfft::test
