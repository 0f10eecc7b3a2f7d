#pragma once

#include <clFFT.ext.h>

#include "fft/problem.hpp"
#include "runtime/operator.hpp"

namespace clfft::fft {

// The FFT as an operator. Its buffers are the planes of the input, a filter that is given at enqueue, and the planes
// of the output.
class Transform : public runtime::Operator {
 public:
  // With CLFFT_MEASURE, a problem that has no tuning result gets one.
  Transform(const Problem& problem, clfftEffort effort) : problem_(normalised(problem)), effort_(effort) {}

  [[nodiscard]] const Problem& problem() const { return problem_; }

  // Dumped sources have the name that clFFT 2.12.2 gives them.
  [[nodiscard]] const char* name() const override { return "Stockham"; }
  [[nodiscard]] std::vector<runtime::Need> needs() const override;
  [[nodiscard]] bool needs_double() const override { return problem_.precision == Precision::f64; }
  [[nodiscard]] Count batch() const override { return problem_.batch_axes.back().length; }
  [[nodiscard]] std::unique_ptr<runtime::Baked> bake(const runtime::Target& target) const override;

 private:
  Problem problem_;
  clfftEffort effort_;
};

}  // namespace clfft::fft
