#include "api/fft_plan.hpp"

#include "fft/transform.hpp"

namespace clfft::api {

void FftPlan::replace(FftSettings settings) {
  unbake();
  settings_ = std::move(settings);
}

std::shared_ptr<Plan> FftPlan::copy_settings(const runtime::ContextPointer& context, const Carry& carry) const {
  FftSettings settings = settings_;
  if (settings.filter) {
    if (!carry) throw Error(CLFFT_INVALID_CONTEXT, "a plan with a filter cannot leave the filter's context");
    settings.filter->values = carry(settings.filter->values);
  }
  return std::make_shared<FftPlan>(context, std::move(settings));
}

runtime::OperatorPointer FftPlan::pose() const {
  const fft::Problem whole = problem();
  if (settings_.filter) {
    Count count = 1;
    for (const fft::Axis& axis : whole.axes) count = base::exact_product(count, axis.filter_length).value_or(0);
    if (count == 0) throw Error(CLFFT_INVALID_BUFFER_SIZE, "the product of the filter's lengths overflows");
    const Count reals = whole.in.layout == fft::Layout::real ? 1 : 2;
    check_holds(filter(), {count, reals * scalar_bytes(whole.precision)}, "the filter");
  }
  return std::make_shared<fft::Transform>(whole, settings_.effort);
}

runtime::Operands FftPlan::numbers_of(const Call& call) {
  if (std::ssize(call.buffers) != inputs() + outputs())
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} arrays were given, and the plan takes {} of input and {} of output",
                call.buffers.size(), inputs(), outputs());
  const fft::Problem& whole = static_cast<const fft::Transform&>(posed()).problem();
  runtime::Operands operands;
  operands.backward =
      whole.kind == fft::Kind::complex ? is_backward(call.direction) : whole.kind == fft::Kind::real_backward;
  operands.alpha = scale_of(settings_, operands.backward);
  operands.batch = batch_of(call.batch, whole);
  return operands;
}

}  // namespace clfft::api
