#pragma once

#include <clFFT.ops.h>

#include "api/arguments.hpp"
#include "api/plan.hpp"

namespace clfft::api {

// What an operator's handle names. Only its callbacks ever change.
class OperatorPlan : public Plan {
 public:
  OperatorPlan(runtime::ContextPointer context, runtime::OperatorPointer what)
      : Plan(std::move(context)), what_(std::move(what)) {}

  void set_callback(clfftCallbackType type, CallbackSettings callback) override;

  // Calls `use` with what the caller's descriptor asks for.
  template <class Use>
  void with_call(const clfftArguments* arguments, const Use& use) {
    const clfftArguments given = descriptor_at(arguments, "the clfftArguments");
    const auto buffers = given.bufferCount == 0 ? std::span<const clfftBuffer>()
                                                : array_at(given.buffers, given.bufferCount, "the buffers");
    use(Call{buffers, given.scratch, {}, CLFFT_FORWARD, 0, given.alpha, given.beta, given.firstStep, given.stepCount});
  }

 private:
  [[nodiscard]] std::shared_ptr<Plan> copy_settings(const runtime::ContextPointer& context,
                                                    const Carry& /*carry*/) const override {
    return std::make_shared<OperatorPlan>(context, what_);
  }
  [[nodiscard]] runtime::OperatorPointer pose() const override { return what_; }
  [[nodiscard]] runtime::Operands numbers_of(const Call& call) override;

  runtime::OperatorPointer what_;
};

// The whole of an operator's creating call. `make` checks the descriptor, and throws what is wrong with it.
[[nodiscard]] clfftStatus create_operator_plan(
    clfftPlanHandle* plan, cl_context context,
    const std::function<runtime::OperatorPointer(const runtime::ArrayReader&)>& make) noexcept;

}  // namespace clfft::api
