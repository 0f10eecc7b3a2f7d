#pragma once

#include <optional>
#include <vector>

#include "fft/kernel/constants.hpp"
#include "fft/kernel/port.hpp"
#include "fft/view.hpp"

namespace clfft::fft {

// An element of an array. It is read or written where both masks hold.
struct Element {
  std::vector<codegen::Index> at;  // its coordinate along each axis
  codegen::Mask in_array;          // see Point
  codegen::Mask mask;
  codegen::Index column;  // the row of the carry that it belongs to
};
using Elements = std::vector<Element>;

// Where a Carry lies in local memory.
struct BoundCarry {
  Port port;
  Count element_stride = 1, column_stride = 1;
  bool columns_are_frames = false;  // and not parts of one frame
  codegen::Index last, next;        // the copy that the last turn wrote, and the one that this turn writes
};

// An array bound to a kernel's parameters.
struct BoundArray {
  const Array* array = nullptr;
  Constants* constants = nullptr;
  Port port, means;
  BoundCarry carry;
  codegen::Index turn;
  // Multiply the real and the imaginary parts at the transform's boundary. A backward transform is a forward one
  // between two conjugations, so these carry the direction as well as the scale.
  std::optional<codegen::Real> real_gain, imaginary_gain;

  [[nodiscard]] codegen::Values read(codegen::Block& block, const Elements& elements) const;
  void write(codegen::Block& block, Elements elements, codegen::Values values) const;
};

[[nodiscard]] codegen::Index offset_in(const Strides& strides, const Element& element);

// Entries of a table of reals, with zeros before and after it as far as the indices can reach.
[[nodiscard]] std::vector<codegen::Real> look_up(codegen::Block& block, Constants& constants, const Reals& table,
                                                 std::vector<codegen::Index> indices);

}  // namespace clfft::fft
