#pragma once

#include <string>
#include <vector>

#include "support/problem.hpp"

namespace clfft::test {

// A callback that loads or stores one side of a problem and counts its calls by offset.
class CountingCallback {
 public:
  // Both callbacks multiply by this, so that a result which bypassed one of them is wrong.
  static constexpr double gain = -2;

  CountingCallback(const Problem& problem, clfftSide side);

  void attach_to(clfftPlanHandle plan) const;

  // Throws unless each element was seen once since the last check, and nothing else was.
  void check_and_reset() const;

 private:
  clfftSide side_;
  std::string source_;
  std::vector<cl_int> expected_;  // a limit, a counter for each offset below it, and one for all others
  cl::Buffer counters_;
};

}  // namespace clfft::test
