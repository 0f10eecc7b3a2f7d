#include "plans/operator_plan.hpp"

namespace clfft::client {

void OperatorPlan::bake() {
  for (const Buffer& buffer : buffers_) places_.push_back({buffer(), 0});
  arguments_.bufferCount = static_cast<cl_uint>(places_.size());
  arguments_.buffers = places_.data();
  arguments_.alpha = 1;
  check(clfftBakePlan(handle_, 1, &queue_, nullptr, nullptr));
}

void OperatorPlan::enqueue(std::size_t first_step, std::size_t step_count) const {
  clfftArguments arguments = arguments_;
  arguments.firstStep = first_step;
  arguments.stepCount = step_count;
  check(clfftEnqueueOperator(handle_, queue_, &arguments, 0, nullptr, nullptr));
}

std::size_t OperatorPlan::steps() const {
  cl_ulong count = 0;
  check(clfftGetPlanStepCount(handle_, &count));
  return count;
}

std::vector<std::string> OperatorPlan::pass_names() const {
  std::vector<std::string> names(passes());
  for (cl_uint pass = 0; pass < names.size(); ++pass) {
    names[pass] = fetch_text([&](auto... text) { return clfftGetPlanPassName(handle_, pass, text...); });
  }
  return names;
}

std::vector<double> OperatorPlan::pass_seconds() const {
  std::vector<double> seconds(passes());
  check(clfftProfileOperator(handle_, queue_, &arguments_, static_cast<cl_uint>(seconds.size()), seconds.data()));
  return seconds;
}

}  // namespace clfft::client
