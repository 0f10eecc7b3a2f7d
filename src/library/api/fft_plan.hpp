#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "api/fft_settings.hpp"
#include "api/plan.hpp"
#include "fft/transform.hpp"

namespace clfft::api {

// What an FFT's handle names: its settings, and what has been made of them since they last changed.
class FftPlan : public Plan {
 public:
  explicit FftPlan(FftSettings settings) : settings_(std::move(settings)) {}

  [[nodiscard]] const FftSettings& settings() const { return settings_; }
  [[nodiscard]] const cl::Context& context() const override { return settings_.context; }

  // These two un-bake.
  void replace(FftSettings settings);
  void set_callback(clfftCallbackType type, CallbackSettings callback) override;

  // These three bake if need be, but only once the operands have been found sound.
  void enqueue(const cl::CommandQueue& queue, const clfftOperands& operands, std::span<const cl_event> wait_list,
               cl_event* done);
  void profile(const cl::CommandQueue& queue, const clfftOperands& operands, std::span<double> seconds);
  void enqueue_call(const cl::CommandQueue& queue, const Call& call) override;

 private:
  [[nodiscard]] std::shared_ptr<Plan> copy_settings(const cl::Context& context, const Carry& carry) const override;
  [[nodiscard]] Summary build_kernels(const runtime::Device& device) override;
  void drop_kernels() override;

  [[nodiscard]] const fft::Problem& problem();
  [[nodiscard]] Run prepare(const cl::CommandQueue& queue, const clfftOperands& given);

  FftSettings settings_;
  std::optional<fft::Problem> problem_;
  std::unique_ptr<fft::Transform> transform_;
  fft::Operands operands_;  // of the call in progress; kept so that its lists are allocated once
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
