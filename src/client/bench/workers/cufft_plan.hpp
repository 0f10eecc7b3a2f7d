#pragma once

#include <cufft.h>

#include <cstddef>
#include <vector>

#include "problems/layout.hpp"
#include "system/error.hpp"

namespace clfft::client::bench {

inline void check_cufft(cufftResult status) {
  if (status != CUFFT_SUCCESS) throw Error("cuFFT gave status {}", static_cast<int>(status));
}

class CufftPlan {
 public:
  // cuFFT lists the slowest axis first. With no embedding it ignores the strides and takes both sides as packed, or
  // real rows as padded if it is run in place; that is the form for which it has its best kernels.
  CufftPlan(const Problem& problem, const Placement& placement) : type_(type_of(problem)) {
    const auto reversed = [](const std::vector<std::size_t>& sizes) {
      return std::vector<long long>(sizes.rbegin(), sizes.rend());
    };
    const auto& [from, to, in_place] = placement;
    std::vector<long long> lengths = reversed(problem.lengths);
    std::vector<long long> input_extents = reversed(from.extents), output_extents = reversed(to.extents);
    const bool embedded = from.distance != packed(problem, in_place).input.distance || from.strides[0] != 1;
    const auto number = [](std::size_t size) { return static_cast<long long>(size); };
    check_cufft(cufftCreate(&plan_));
    const cufftResult status = cufftMakePlanMany64(
        plan_, static_cast<int>(lengths.size()), lengths.data(), embedded ? input_extents.data() : nullptr,
        number(from.strides[0]), number(from.distance), embedded ? output_extents.data() : nullptr,
        number(to.strides[0]), number(to.distance), type_, number(problem.batch), &scratch_bytes_);
    if (status != CUFFT_SUCCESS) cufftDestroy(plan_);
    check_cufft(status);
  }
  explicit CufftPlan(const Problem& problem) : CufftPlan(problem, packed(problem)) {}
  CufftPlan(const CufftPlan&) = delete;
  CufftPlan& operator=(const CufftPlan&) = delete;
  ~CufftPlan() { cufftDestroy(plan_); }

  [[nodiscard]] bool destroys_input() const { return type_ == CUFFT_C2R || type_ == CUFFT_Z2D; }
  [[nodiscard]] std::size_t scratch_bytes() const { return scratch_bytes_; }

  void execute(void* from, void* to, int direction = CUFFT_FORWARD) const {
    const auto run = [&]<class In, class Out, class... Rest>(cufftResult (*function)(cufftHandle, In*, Out*, Rest...),
                                                             auto... rest) {
      check_cufft(function(plan_, static_cast<In*>(from), static_cast<Out*>(to), rest...));
    };
    if (type_ == CUFFT_R2C) return run(cufftExecR2C);
    if (type_ == CUFFT_D2Z) return run(cufftExecD2Z);
    if (type_ == CUFFT_C2R) return run(cufftExecC2R);
    if (type_ == CUFFT_Z2D) return run(cufftExecZ2D);
    return type_ == CUFFT_C2C ? run(cufftExecC2C, direction) : run(cufftExecZ2Z, direction);
  }

 private:
  static cufftType type_of(const Problem& problem) {
    if (problem.kind == Kind::r2c) return problem.is_double ? CUFFT_D2Z : CUFFT_R2C;
    if (problem.kind == Kind::c2r) return problem.is_double ? CUFFT_Z2D : CUFFT_C2R;
    return problem.is_double ? CUFFT_Z2Z : CUFFT_C2C;
  }

  cufftType type_;
  cufftHandle plan_ = 0;
  std::size_t scratch_bytes_ = 0;
};

}  // namespace clfft::client::bench
