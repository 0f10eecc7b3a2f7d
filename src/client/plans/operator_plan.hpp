#pragma once

#include <clFFT.ops.h>

#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

#include "plans/plan.hpp"

namespace clfft::client {

template <class Real>
inline constexpr clfftPrecision precision_of = std::is_same_v<Real, double> ? CLFFT_DOUBLE : CLFFT_SINGLE;

// A baked operator, bound to its buffers.
class OperatorPlan : public PlanOwner {
 public:
  template <class Descriptor>
  OperatorPlan(const Session& session, clfftStatus (*create)(clfftPlanHandle*, cl_context, const Descriptor*),
               const Descriptor& descriptor, Buffers buffers)
      : PlanOwner(session), buffers_(std::move(buffers)) {
    check(create(&handle_, session.context(), &descriptor));
    bake();
  }

  void set_alpha(double alpha) { arguments_.alpha = alpha; }
  void set_beta(double beta) { arguments_.beta = beta; }

  // A count of 0 takes all the steps that remain.
  void enqueue(std::size_t first_step = 0, std::size_t step_count = 0) const;

  [[nodiscard]] std::size_t steps() const;
  [[nodiscard]] std::vector<std::string> pass_names() const;
  // Runs the operator once.
  [[nodiscard]] std::vector<double> pass_seconds() const;

 private:
  void bake();

  Buffers buffers_;
  std::vector<clfftBuffer> places_;
  clfftArguments arguments_ = blank<clfftArguments>();
};

}  // namespace clfft::client
