#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "bench/task.hpp"
#include "problems/problem.hpp"

namespace clfft::client::bench {

struct Shape {
  std::string group;
  Problem problem;
  bool has_batch = false;  // Otherwise its batch fills --mebibytes.
  Arrangement arrangement{};

  // As shape_named() reads it.
  [[nodiscard]] std::string name() const;
};

// Reads kind:precision:lengths[@batch][,inplace][,columns].
[[nodiscard]] Shape shape_named(const std::string& group, const std::string& name);

// One group of the benchmark set, "all" of that set, or "applications".
[[nodiscard]] std::vector<Shape> shapes_of_group(const std::string& group);

// Distinct single-precision complex lengths from 2 to 2^20, log-uniform, in rising order. A seed gives the same ones
// on every machine.
[[nodiscard]] std::vector<Shape> sweep_shapes(std::size_t count, std::uint64_t seed);

// As many transforms as fit in `bytes` of signal (the real side of a real transform), and at least one.
[[nodiscard]] Problem filling(const Problem& problem, std::size_t bytes);
[[nodiscard]] std::size_t signal_bytes(const Problem& problem);

}  // namespace clfft::client::bench
