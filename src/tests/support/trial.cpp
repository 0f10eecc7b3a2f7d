#include "support/trial.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "support/plan.hpp"
#include "support/reference.hpp"

namespace clfft::test {
namespace {

std::atomic<std::uint64_t> next_seed = 0;

Values fresh_input(const Problem& problem) {
  return random_values(product(problem.extents(CLFFT_INPUT)), problem.is_real(CLFFT_INPUT), problem.is_double,
                       next_seed++);
}

Values without_gain(Values values, const Side& side) {
  if (side.counted) std::ranges::for_each(values, [](auto& value) { value /= CountingCallback::gain; });
  return values;
}

bool needs_operands(const Problem& problem) {
  return problem.in.offset != 0 || problem.out.offset != 0 || problem.spare_items != 0;
}

Count scratch_offset(const Problem& problem) { return needs_operands(problem) ? 48 : 0; }

}  // namespace

Trial::Trial(const Problem& problem, std::optional<clfftDirection> direction)
    : Trial(problem, direction.value_or(problem.directions().front()), fresh_input(problem)) {}

Trial::Trial(const Problem& problem, clfftDirection direction, const Values& input)
    : problem_(problem), direction_(direction), in_(problem, CLFFT_INPUT), out_(problem, CLFFT_OUTPUT) {
  const bool shared = problem.placement != Placement::out_of_place;
  while (inputs_.size() < in_.planes()) {
    inputs_.emplace_back(std::max(in_.end_byte(), shared ? out_.end_byte() : 0), GuardedBuffer::Role::input);
  }
  while (!shared && outputs_.size() < out_.planes()) {
    outputs_.emplace_back(out_.end_byte(), GuardedBuffer::Role::output).send();
  }
  in_.store(without_gain(input, problem.in), inputs_);
  input_ = in_.load(inputs_);
  if (problem.in.counted) std::ranges::for_each(input_, [](auto& value) { value *= CountingCallback::gain; });
  std::ranges::for_each(inputs_, &GuardedBuffer::send);
}

clfftOperands Trial::operands(clfftPlanHandle plan) {
  auto operands = sized<clfftOperands>();
  operands.direction = direction_;
  for (std::size_t plane = 0; plane < in_.planes(); ++plane) {
    operands.input[plane] = {inputs_[plane].handle(), static_cast<cl_ulong>(in_.first_byte())};
  }
  for (std::size_t plane = 0; problem_.placement != Placement::in_place && plane < out_.planes(); ++plane) {
    operands.output[plane] = {result_buffers()[plane].handle(), static_cast<cl_ulong>(out_.first_byte())};
  }
  if (problem_.spare_items != 0) operands.batch = static_cast<cl_ulong>(problem_.batch.back());
  if (const auto bytes = problem_.brings_scratch ? static_cast<Count>(scratch_bytes(plan)) : 0; bytes > 0) {
    scratch_.emplace(scratch_offset(problem_) + bytes, GuardedBuffer::Role::scratch).send();
    operands.scratch = {scratch_->handle(), static_cast<cl_ulong>(scratch_offset(problem_))};
  }
  return operands;
}

cl::Event Trial::enqueue(clfftPlanHandle plan, const cl::CommandQueue& queue, std::span<const cl_event> wait_list,
                         bool wants_event) {
  const clfftOperands given = operands(plan);
  const auto wait_count = static_cast<cl_uint>(wait_list.size());
  cl::Event done;
  cl_event* const event = wants_event ? &done() : nullptr;
  cl_command_queue queue_handle = queue();
  if (needs_operands(problem_)) {
    require(clfftEnqueueOperands(plan, queue_handle, &given, wait_count, wait_list.data(), event));
    return done;
  }
  std::array in{given.input[0].memory, given.input[1].memory};
  std::array out{given.output[0].memory, given.output[1].memory};
  require(clfftEnqueueTransform(plan, direction_, 1, &queue_handle, wait_count, wait_list.data(), event, in.data(),
                                problem_.placement == Placement::in_place ? nullptr : out.data(),
                                given.scratch.memory));
  return done;
}

Values Trial::output() {
  std::ranges::for_each(inputs_, &GuardedBuffer::fetch);
  std::ranges::for_each(outputs_, &GuardedBuffer::fetch);
  out_.excuse(result_buffers());
  if (outputs_.empty()) in_.excuse(inputs_);
  for (const GuardedBuffer& buffer : inputs_) buffer.check_untouched("input");
  for (const GuardedBuffer& buffer : outputs_) buffer.check_untouched("output");
  if (scratch_) {
    scratch_->fetch();
    scratch_->excuse(scratch_offset(problem_), std::ssize(scratch_->bytes()) - scratch_offset(problem_));
    scratch_->check_untouched("scratch");
  }
  return without_gain(out_.load(result_buffers()), problem_.out);
}

void restart_inputs() { next_seed = 0; }

Values result_of(const Problem& problem, const Values& input) {
  const TestPlan plan(problem);
  Trial trial(problem, problem.directions().front(), input);
  trial.enqueue(plan);
  return trial.output();
}

}  // namespace clfft::test
