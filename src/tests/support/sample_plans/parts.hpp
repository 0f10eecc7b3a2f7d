#pragma once

#include <fmt/format.h>

#include <random>
#include <span>
#include <tuple>

#include "support/plan.hpp"
#include "support/sample_plans.hpp"
#include "system/registry.hpp"

// What the files of this folder make their sample plans from.
namespace clfft::test {

using client::Registered;

template <class T>
Contents contents_of(const std::vector<T>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {{bytes.begin(), bytes.end()}, std::is_same_v<T, float>};
}

template <class T>
std::vector<T> drawn(std::size_t count, unsigned below) {
  std::mt19937 engine(count);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(engine() % below);
  return values;
}

inline Contents some_floats(std::size_t count) { return contents_of(drawn<float>(count, 9)); }

inline Contents blank_ints(std::size_t count) { return contents_of(std::vector<cl_int>(count)); }

// Never freed, like the machine.
inline const cl::Buffer& constant_floats() {
  static const auto* const buffer = new cl::Buffer(upload(drawn<float>(128, 5)));
  return *buffer;
}

// Each column has one element far above the rest, so that rounding cannot change the pivots.
inline Contents pivoted_matrix(std::size_t rows, std::size_t columns) {
  std::vector<float> matrix = drawn<float>(rows * columns, 3);
  for (std::size_t j = 0; j < columns; ++j) matrix[(rows - 1 - j) * columns + j] = 8 * static_cast<float>(columns);
  return contents_of(matrix);
}

// Rows of very different lengths, and some empty.
struct Rows {
  explicit Rows(cl_uint count) {
    for (cl_uint row = 0; row < count; ++row) offsets.push_back(offsets.back() + (row == 3 ? 9 * count : row % 5));
    indices = drawn<cl_uint>(offsets.back(), count);
  }

  std::vector<cl_ulong> offsets{0};
  std::vector<cl_uint> indices;
};

// `fill` owns whatever it makes the descriptor point to.
template <class Descriptor, class Fill>
SamplePlan operator_sample(std::string name, clfftStatus (*create)(clfftPlanHandle*, cl_context, const Descriptor*),
                           const Fill& fill, Arrays arrays) {
  const auto make = [=](clfftPlanHandle* plan) {
    auto descriptor = sized<Descriptor>();
    fill(descriptor);
    return create(plan, machine().context(), &descriptor);
  };
  return {std::move(name), make, std::move(arrays)};
}

}  // namespace clfft::test
