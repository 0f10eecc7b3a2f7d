#include "api/operator_plan.hpp"

#include <algorithm>

#include "api/contexts.hpp"
#include "api/needs.hpp"

namespace clfft::api {

void OperatorPlan::set_callback(clfftCallbackType type, CallbackSettings callback) {
  if (std::ranges::none_of(what_->needs(), [&](const runtime::Need& need) { return takes(need, type); }))
    throw Error(CLFFT_NOTIMPLEMENTED, "{} takes no {}-callback", what_->name(), type == PRECALLBACK ? "pre" : "post");
  Plan::set_callback(type, std::move(callback));
}

runtime::Operands OperatorPlan::numbers_of(const Call& call) {
  const auto steps = static_cast<std::uint64_t>(what_->step_count());
  if (call.first_step >= steps)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the first step is {}, and the plan's last is {}", call.first_step, steps - 1);
  if (call.step_count > steps - call.first_step)
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} steps from step {} on were asked for, and {} remain", call.step_count,
                call.first_step, steps - call.first_step);
  const std::uint64_t end = call.step_count == 0 ? steps : call.first_step + call.step_count;
  return {{}, {}, call.alpha, call.beta, static_cast<Count>(call.first_step), static_cast<Count>(end)};
}

clfftStatus create_operator_plan(
    clfftPlanHandle* plan, cl_context context,
    const std::function<runtime::OperatorPointer(const runtime::ArrayReader&)>& make) noexcept {
  return status_of([&] {
    const runtime::ContextPointer checked = context_of(context);
    std::vector<std::shared_ptr<const void>> copies;
    const auto on_host = [&](auto... array) { return copies.emplace_back(checked->on_host(array...)).get(); };
    publish(plan, std::make_shared<OperatorPlan>(checked, make({on_host})));
  });
}

}  // namespace clfft::api
