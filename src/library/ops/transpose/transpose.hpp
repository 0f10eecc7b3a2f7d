#pragma once

#include <memory>
#include <string>

#include "ops/matrix.hpp"

namespace clfft::ops {

struct TransposeProblem {
  Matrix a, b;  // in place, the same
  Count batch = 1;
  Count element_bytes = 4;
  bool in_place = false;
  std::string callback_type;  // empty where none was named
};

[[nodiscard]] std::unique_ptr<Baked> bake_transpose(const TransposeProblem& problem, const Target& target);

}  // namespace clfft::ops
