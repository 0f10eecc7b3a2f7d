#pragma once

#include <functional>
#include <vector>

#include "codegen/plane.hpp"
#include "fft/problem.hpp"

namespace clfft::fft {

struct Access {
  codegen::Index offset;  // in elements
  codegen::Mask mask;
};

// An array of real or complex elements in a kernel: where the layouts, and the user's callbacks, come in.
struct Port {
  Layout layout = Layout::interleaved;
  codegen::Plane real, imaginary;  // the same plane, where interleaved
  Count real_start = 0, imaginary_start = 0;
  bool pairs_may_align = false;  // reals that move in pairs where the caller's offset allows, which only a run can tell

  // Text that calls the callback, if there is one, for an offset; the value is for a post-callback.
  std::function<std::string(const std::string& offset, const std::string& value)> callback;

  // Masked elements are zeros. All accesses of a butterfly come at once, so that neighbours move together.
  [[nodiscard]] codegen::Values load(codegen::Block& block, const std::vector<Access>& accesses) const;
  void store(codegen::Block& block, const std::vector<Access>& accesses, const codegen::Values& values) const;
};

}  // namespace clfft::fft
