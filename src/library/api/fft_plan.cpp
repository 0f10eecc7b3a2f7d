#include "api/fft_plan.hpp"

#include <tuple>

#include "fft/planner/forms.hpp"
#include "fft/transform.hpp"

namespace clfft::api {

void FftPlan::replace(FftSettings settings) {
  unbake();
  settings_ = std::move(settings);
}

void FftPlan::set_scale(bool backward, Scale scale) {
  unbake_for_numbers();
  (backward ? settings_.backward_scale : settings_.forward_scale) = scale;
}

void FftPlan::set_filter(FilterSettings filter, clfftLayout layout) {
  const auto shape = [](const FilterSettings& of) {
    return std::tie(of.mode, of.correlate, of.lengths, of.bank_axes, of.at_enqueue);
  };
  const bool same_layouts = settings_.in.layout == layout && settings_.out.layout == layout;
  if (same_layouts && settings_.filter && shape(*settings_.filter) == shape(filter))
    unbake_for_filter();
  else
    unbake();
  settings_.filter = std::move(filter);
  settings_.in.layout = settings_.out.layout = layout;
  settings_.trig_kinds.clear();
}

// One buffer as both sides suits a convolution of the whole signal, so it must suit one by overlap-save, whose blocks
// would overwrite each other's input. The first such call makes the plan one that allows for it.
void FftPlan::notice_shared_buffer(const clfftOperands& operands) {
  const auto is_same = [](const clfftBuffer& a, const clfftBuffer& b) {
    return a.memory != nullptr && a.memory == b.memory && a.offset == b.offset;
  };
  const auto in = std::span(operands.input).first(plane_count(settings_.in));
  const auto out = std::span(operands.output).first(plane_count(settings_.out));
  if (settings_.sides_coincide || std::ranges::find_first_of(in, out, is_same) == in.end()) return;
  if (fft::in_blocks(static_cast<const fft::Transform&>(posed()).problem()).empty()) return;
  unbake();
  settings_.sides_coincide = true;
}

std::shared_ptr<Plan> FftPlan::copy_settings(const runtime::ContextPointer& context, const Carry& carry) const {
  FftSettings settings = settings_;
  if (settings.filter && !takes_filter()) {
    if (!carry) throw Error(CLFFT_INVALID_CONTEXT, "a plan with a filter cannot leave the filter's context");
    settings.filter->values = carry(settings.filter->values);
  }
  return std::make_shared<FftPlan>(context, std::move(settings));
}

runtime::OperatorPointer FftPlan::pose() const {
  const fft::Problem whole = problem();
  if (settings_.filter && !takes_filter()) {
    const Count items = whole.filter_per_item ? whole.batch_axes.back().length : 1;
    const std::optional<Count> count = base::exact_product(fft::filter_elements(whole), items);
    if (!count) throw Error(CLFFT_INVALID_BUFFER_SIZE, "the product of the filter's lengths overflows");
    check_holds(filter(), {*count, fft::filter_element_bytes(whole)}, "the filter");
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
