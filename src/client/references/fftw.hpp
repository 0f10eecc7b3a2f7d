#pragma once

#include <memory>

#include "problems/problem.hpp"

namespace clfft::client {

struct FftwOptions {
  unsigned threads = 1;
  bool measure = false;  // Planning then overwrites both arrays.
  double seconds = -1;   // A limit on measuring; negative for none.
};

// FFTW's plan for a problem on packed arrays, in the precision of Real. Only c2c may be in place, and c2r overwrites
// its input. Any thread may make one.
template <class Real>
class FftwPlan {
 public:
  FftwPlan(const Problem& problem, Real* input, Real* output, const FftwOptions& options);

  void execute() const;

 private:
  std::shared_ptr<void> plan_;
};

}  // namespace clfft::client
