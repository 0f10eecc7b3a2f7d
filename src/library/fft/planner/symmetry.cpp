#include "fft/planner/symmetry.hpp"

#include <algorithm>

namespace clfft::fft {

std::vector<Step> transposed(std::vector<Step> steps) {
  std::ranges::reverse(steps);
  for (Step& step : steps) {
    std::swap(step.entry, step.exit);
    std::ranges::reverse(step.operations);
    // What that means for each operation is in kernel/operations.cpp.
    for (Operation& operation : step.operations) operation.transposed = !operation.transposed;
  }
  return steps;
}

std::vector<Pass> transposed(std::vector<Pass> passes) {
  std::ranges::reverse(passes);
  for (Pass& pass : passes) {
    std::ranges::reverse(pass.sweeps);
    for (Sweep& sweep : pass.sweeps) {
      std::swap(sweep.reader, sweep.writer);
      if (!sweep.product) sweep.transposed = !sweep.transposed;  // a mirrored sweep is its own transpose
    }
  }
  return passes;
}

std::vector<Step> mirrored(std::vector<Step> there, Operation product) {
  const std::vector<Step> back = transposed(there);
  // The last step there and the first step back hold the same elements, so they become one.
  Step& middle = there.back();
  product.domain = middle.exit;
  middle.operations.push_back(std::move(product));
  middle.operations.insert(middle.operations.end(), back.front().operations.begin(), back.front().operations.end());
  middle.exit = back.front().exit;
  there.insert(there.end(), back.begin() + 1, back.end());
  return there;
}

std::vector<Pass> mirrored(std::vector<Pass> there, const Operation& product, std::vector<Pass> back) {
  back = transposed(std::move(back));
  // Likewise the two innermost sweeps become one, which make_steps() will mirror.
  std::vector<Sweep>& middle = there.back().sweeps;
  const std::vector<Sweep>& returning = back.front().sweeps;
  middle.back().product = product;
  middle.back().writer = returning.front().writer;
  middle.insert(middle.end(), returning.begin() + 1, returning.end());
  there.insert(there.end(), back.begin() + 1, back.end());
  return there;
}

}  // namespace clfft::fft
