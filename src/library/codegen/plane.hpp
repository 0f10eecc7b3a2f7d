#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/elements.hpp"
#include "codegen/number.hpp"

namespace clfft::codegen {

// An array of real numbers in the kernel. It takes many addresses at once, so that it can move neighbours together:
// pairs as one access in scalar code; in vector code, whole vectors that it deinterleaves or transposes in registers.
struct Plane {
  std::string pointer;
  std::string space = "__global";
  base::Storage storage = base::Storage::native;  // integers are only read
  bool read_only = false;                         // never changes during the kernel, so equal loads are one load
  bool pairs_aligned = false;                     // even addresses are known to be aligned for a 2-vector
  bool whole_lines = false, once = false;         // accesses use the functions of runtime/hints.hpp

  [[nodiscard]] std::vector<Real> load(Block& block, std::span<const Index> addresses) const;
  void store(Block& block, std::span<const Index> addresses, std::span<const Real> values) const;

  // The type of what it holds.
  [[nodiscard]] std::string type(const Block& block) const;

  // An expression for the address.
  [[nodiscard]] std::string at(Block& block, const Index& address) const;
};

}  // namespace clfft::codegen
