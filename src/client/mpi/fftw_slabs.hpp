#pragma once

#include <clFFT.mpi.h>

#include <memory>

#include "problems/problem.hpp"
#include "references/fftw.hpp"

namespace clfft::client::mpi {

// FFTW-MPI's plan for a problem, with its arrays, in the precision of Real. All but the accessors are collective.
template <class Real>
class FftwSlabs {
 public:
  FftwSlabs(const Problem& problem, clfftMpiOrder order, bool in_place, const FftwOptions& options);

  [[nodiscard]] const clfftMpiPart& part(clfftSide side) const { return side == CLFFT_INPUT ? in_part_ : out_part_; }
  [[nodiscard]] Real* input() const { return input_.get(); }
  [[nodiscard]] Real* output() const { return output_.get(); }

  // Gives the seconds of it that this rank spent in MPI.
  double execute() const;  // NOLINT(modernize-use-nodiscard)

 private:
  clfftMpiPart in_part_{}, out_part_{};
  std::shared_ptr<Real> input_, output_;
  std::shared_ptr<void> plan_;
};

}  // namespace clfft::client::mpi
