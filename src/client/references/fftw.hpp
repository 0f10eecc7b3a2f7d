#pragma once

#include <memory>

#include "problems/problem.hpp"

namespace clfft::client {

struct FftwOptions {
  unsigned threads = 1;
  bool measure = false;    // Planning then overwrites both arrays.
  double seconds = -1;     // A limit on measuring; negative for none.
  bool unaligned = false;  // It will run on arrays that are aligned otherwise than those it is planned on.
};

// FFTW's plan for a problem on packed arrays, in the precision of Real. Only c2c may be in place, and c2r overwrites
// its input. Any thread may make one.
template <class Real>
class FftwPlan {
 public:
  FftwPlan(const Problem& problem, Real* input, Real* output, const FftwOptions& options);

  void execute() const;
  // On other arrays. Several threads may call this at once.
  void execute(Real* input, Real* output) const;

 private:
  std::shared_ptr<void> plan_;
  Kind kind_;
};

// In place, on real arrays of the problem's lengths. The kinds 0 to 7 are DCT-I to DCT-IV and DST-I to DST-IV.
template <class Real>
void trig_transform_by_fftw(const Problem& problem, std::size_t kind, Real* values);

}  // namespace clfft::client
