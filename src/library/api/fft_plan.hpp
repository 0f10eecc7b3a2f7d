#pragma once

#include <algorithm>
#include <array>

#include "api/arguments.hpp"
#include "api/fft_settings.hpp"
#include "api/plan.hpp"

namespace clfft::api {

// What an FFT's handle names.
class FftPlan : public Plan {
 public:
  FftPlan(runtime::ContextPointer context, FftSettings settings)
      : Plan(std::move(context)), settings_(std::move(settings)) {}

  [[nodiscard]] const FftSettings& settings() const { return settings_; }
  [[nodiscard]] fft::Problem problem() const { return problem_of(settings_, pre_.callback, post_.callback); }

  // These un-bake. The last two keep the kernels for the next bake, where they can.
  void replace(FftSettings settings);
  void set_scale(bool backward, Scale scale);
  void set_filter(FilterSettings filter, clfftLayout layout);

  // Calls `use` with what the caller's descriptor asks for.
  template <class Use>
  void with_call(const clfftOperands* operands, const Use& use) {
    const clfftOperands given = descriptor_at(operands, "the clfftOperands");
    std::array<clfftBuffer, 5> planes{given.input[0], given.input[1]};
    if (takes_filter())
      planes.at(inputs() - 1) = given.filter;
    else if (given.filter.memory != nullptr)
      throw Error(CLFFT_INVALID_ARG_VALUE, "the operands hold a filter, and the plan has none with atEnqueue");
    std::ranges::copy(given.output, planes.begin() + inputs());
    if (settings_.filter && outputs() > 0) notice_shared_buffer(given);
    use(Call{std::span(planes).first(inputs() + outputs()), given.scratch, {}, given.direction, given.batch});
  }

 private:
  [[nodiscard]] bool takes_filter() const { return settings_.filter && settings_.filter->at_enqueue; }
  [[nodiscard]] int inputs() const { return plane_count(settings_.in) + (takes_filter() ? 1 : 0); }
  [[nodiscard]] int outputs() const { return settings_.location == CLFFT_INPLACE ? 0 : plane_count(settings_.out); }
  void notice_shared_buffer(const clfftOperands& operands);

  [[nodiscard]] std::shared_ptr<Plan> copy_settings(const runtime::ContextPointer& context,
                                                    const Carry& carry) const override;
  [[nodiscard]] runtime::OperatorPointer pose() const override;
  [[nodiscard]] runtime::Operands numbers_of(const Call& call) override;
  [[nodiscard]] runtime::Buffer filter() const override {
    return settings_.filter ? settings_.filter->values : runtime::Buffer();
  }

  FftSettings settings_;
};

// Runs `read` on the plan's settings.
template <class Read>
[[nodiscard]] clfftStatus get(clfftPlanHandle handle, const Read& read) noexcept {
  return with_object<FftPlan>(handle, [&](const FftPlan& plan) { read(plan.settings()); });
}

// Runs `change` on a copy of the plan's settings, so that nothing changes if it throws.
template <class Change>
[[nodiscard]] clfftStatus set(clfftPlanHandle handle, const Change& change) noexcept {
  return with_object<FftPlan>(handle, [&](FftPlan& plan) {
    FftSettings settings = plan.settings();
    change(settings);
    plan.replace(std::move(settings));
  });
}

}  // namespace clfft::api
