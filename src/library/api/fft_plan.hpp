#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "api/fft_settings.hpp"
#include "api/handles.hpp"
#include "fft/transform.hpp"
#include "runtime/scratch_pool.hpp"

namespace clfft::api {

// What an FFT's handle names: its settings, and what has been made of them since they last changed.
class FftPlan : public Object {
 public:
  explicit FftPlan(FftSettings settings) : settings_(std::move(settings)) {}

  [[nodiscard]] const FftSettings& settings() const { return settings_; }

  // Un-bakes.
  void replace(FftSettings settings);

  // Does nothing to a baked plan.
  void bake(const cl::CommandQueue& queue);

  // Throws CLFFT_INVALID_OPERATION unless the plan is baked.
  [[nodiscard]] const fft::Transform& transform() const;

  // These two bake if need be, but only once the operands have been found sound.
  void enqueue(const cl::CommandQueue& queue, const clfftOperands& operands, std::span<const cl_event> wait_list,
               cl_event* done);
  void profile(const cl::CommandQueue& queue, const clfftOperands& operands, std::span<double> seconds);

 private:
  struct Baked {
    Baked(const fft::Problem& problem, const runtime::Device& device, const fft::BakeOptions& options)
        : baked_for(device.handle),
          transform(problem, device, options),
          pool(device.context, transform.scratch_bytes()) {}

    cl::Device baked_for;
    fft::Transform transform;
    runtime::ScratchPool pool;
  };

  [[nodiscard]] const fft::Problem& problem();
  void check_queue(const cl::CommandQueue& queue) const;
  void prepare(const cl::CommandQueue& queue, const clfftOperands& given);
  [[nodiscard]] bool needs_pool() const;
  void run(runtime::Chain& chain);

  FftSettings settings_;
  std::optional<fft::Problem> problem_;
  std::unique_ptr<Baked> baked_;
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
