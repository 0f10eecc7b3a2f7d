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
  // Around frames.
  means,
  frames,  // results that a later pass adds up
  sums,    // and, in turns, two levels of partial sums
  more_sums,
};
constexpr std::size_t buffer_count = 14;
[[nodiscard]] constexpr bool is_side(Buffer buffer) { return buffer <= Buffer::output; }
[[nodiscard]] constexpr bool is_scratch(Buffer buffer) { return buffer >= Buffer::counters; }

// Coordinates `first` to `end - 1` lie at `step * coordinate + shift`, times `sign`.
struct Piece {
  Count first, end;
  Count step = 1, shift = 0;
  int sign = 1;
};

// An element that is read is the sum of `count`. From one to the next, each walk takes a step along its axis, and an
// element counts only while all are from 0 to below their ends.
struct Sum {
  struct Walk {
    std::size_t axis;
    Count step, end;
  };
  Count count;
  std::vector<Walk> walks;
};

// The array is a signal. Axis 0 runs through a frame, axis 1 counts frames, and axis 2 may count groups of them. The
// strides along those tell where the frames lie.
struct Framing {
  Frames frames;
  Count samples;
  std::optional<Count> group;  // the frames in one
  Strides means;               // of the array of the frames' means, if they are subtracted
};

// What a work-group keeps of its results from one turn to the next: see planner/framing.cpp. Element n of a result adds
// element n of the carry, and the sum becomes element n - shift of the next carry. From `first_turn` on, the first
// `emitted` elements also go to the array.
struct Carry {
  Count extent, shift;
  Count first_turn, emitted;
};

// The first half of a Power, which is taken as a result leaves the transform. The second follows the sums.
struct Detection {
  bool magnitude;
  bool of_reals;
};

struct Finish {
  Window doubled;       // along axis 0
  int decibels_factor;  // 0 for none
  double floor;
};

// How the elements of one buffer are stored. The optional parts are for kernel/array_access.cpp.
// NOLINTBEGIN(readability-redundant-member-init): with `= {}`, they can be left out.
struct Array {
  Buffer buffer = Buffer::work;
  Layout layout = Layout::interleaved;
  Storage storage = Storage::native;
  bool boundary = false;       // data enters or leaves the transform here: callback, direction and scale apply
  std::vector<Count> strides;  // one for each axis of the problem, batch axes included

  std::optional<Framing> framing = {};
  Reals weights = {};  // along axis 0
  std::optional<Sum> sum = {};
  std::optional<Detection> detection = {};
  std::optional<Carry> carry = {};
  std::optional<Finish> finish = {};

  // How many axes, from the first on, those parts look at.
  [[nodiscard]] std::size_t special_axes() const {
    if (framing && framing->group) return 3;
    if (framing || sum || carry) return 2;
    return weights || (finish && finish->doubled.count > 0) ? 1 : 0;
  }
};
// NOLINTEND(readability-redundant-member-init)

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
  std::optional<Count> first_turn;     // where a pass takes turns: this, plus the turn, is added along axis 1

  // The distance in the array between neighbours along each dimension, were there no stages.
  [[nodiscard]] Strides strides() const { return strides_in(array.strides); }

  [[nodiscard]] Strides strides_in(const std::vector<Count>& axis_strides) const {
    Strides sum(coordinates.front().size());
    for (std::size_t axis = 0; axis < coordinates.size(); ++axis)
      for (std::size_t dim = 0; dim < sum.size(); ++dim) sum[dim] += coordinates[axis][dim] * axis_strides[axis];
    return sum;
  }
};

}  // namespace clfft::fft
