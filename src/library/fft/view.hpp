#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "fft/problem.hpp"

namespace clfft::fft {

// Turns a sweep's coordinates into one index: the sum of each coordinate times its stride. One for each dimension.
using Strides = std::vector<Count>;

enum class Buffer : std::uint8_t {
  input,
  output,
  filter,    // a convolution's filter, as the caller stores it
  spectrum,  // and as the plan keeps it
  local,     // between the sweeps of one pass
  // Parts of the scratch buffer.
  counters,  // of a launch that joins several passes
  work,      // between the sweeps of a segment
  between,   // between segments
  // Beside a pass that only copies.
  input_copy,
  output_copy,
};
constexpr std::size_t buffer_count = 10;
[[nodiscard]] constexpr bool is_side(Buffer buffer) { return buffer <= Buffer::output; }
[[nodiscard]] constexpr bool is_scratch(Buffer buffer) { return buffer >= Buffer::counters; }

// How the elements of one buffer are stored.
struct Array {
  Buffer buffer = Buffer::work;
  Layout layout = Layout::interleaved;
  bool half = false;
  bool boundary = false;       // data enters or leaves the transform here: callback, direction and scale apply
  std::vector<Count> strides;  // one for each axis of the problem, batch axes included
};

// Coordinates `first` to `end - 1` lie at `step * coordinate + shift`, times `sign`.
struct Piece {
  Count first, end;
  Count step = 1, shift = 0;
  int sign = 1;
};

// Rearranges one axis. What no piece covers reads as zero and is not written.
struct Remap {
  std::size_t axis;
  std::vector<Piece> pieces;
};

// Stores the spectrum of real data as its lower half, when the sweeps hold only the frequencies whose remainder modulo
// `rows` is at most rows / 2: those above length / 2 go, conjugated, to the places of the missing ones.
// kernel/stages.cpp has the derivation.
struct Fold {
  Count length;  // of axis 0
  Count rows;
  Strides row;                       // the remainder
  std::vector<Count> other_lengths;  // of axes 1, 2, ... that are transformed already, and so are mirrored too
};

// A stage changes where an element is stored. It stands between a sweep and its array, and kernel/stages.cpp writes its
// code. Every use of the variant is a std::visit without a default, so a new stage does not compile until each has it.
using Stage = std::variant<Remap, Fold>;

// An array as a sweep sees it. The sweep's coordinates give one coordinate along each axis, the stages change those,
// and the array's strides make an offset of them. Writing through a view is the transpose of reading through it.
struct View {
  Array array;
  std::vector<Strides> coordinates;    // one for each axis
  std::vector<Stage> stages;           // from the sweep towards the array
  std::optional<std::size_t> pairing;  // along this dimension, element n is the reals 2n and 2n + 1

  // The distance in the array between neighbours along each dimension, were there no stages.
  [[nodiscard]] Strides strides() const {
    Strides sum(coordinates.front().size());
    for (std::size_t axis = 0; axis < coordinates.size(); ++axis)
      for (std::size_t dim = 0; dim < sum.size(); ++dim) sum[dim] += coordinates[axis][dim] * array.strides[axis];
    return sum;
  }
};

}  // namespace clfft::fft
