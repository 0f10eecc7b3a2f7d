#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/elements.hpp"
#include "fft/frames.hpp"

namespace clfft::fft {

using base::Callback, base::Layout, base::Precision, base::scalar_bytes, base::Storage;

enum class Kind : std::uint8_t { complex, real_forward, real_backward, trigonometric, convolution };
enum class TrigKind : std::uint8_t { dct1, dct2, dct3, dct4, dst1, dst2, dst3, dst4 };

// The part of an axis that one side stores. Element `first` lies at offset 0.
struct Window {
  Count first = 0;
  Count count = 1;
  Count rotation = 0;  // before that, element k moves to k + rotation, modulo the length
  bool operator==(const Window&) const = default;
};

// How one side stores an axis.
struct Placement {
  Count stride = 0;
  Window window;
  bool operator==(const Placement&) const = default;
};

struct Axis {
  Count length = 1;  // of the real data on a real plan; of the period on a convolution
  Placement in, out;
  TrigKind trig = TrigKind::dct2;  // read by trigonometric problems
  Count filter_length = 1;         // read by convolutions; along a batch axis, the filters of a bank
  Count filter_stride = 0;         // set by normalised()
};

// The output stores a real number in place of each result.
struct Power {
  bool magnitude = false;  // and not its square
  bool one_sided = false;
  bool sums = false;  // over the first batch axis
  bool decibels = false;
  double floor = 0;
};

// The placements of a side with frames describe the signal: all its samples lie along axis 0, and the axes that count
// frames have one element each.
struct Side {
  Layout layout = Layout::interleaved;  // of the transform: see stored_layout()
  Storage storage = Storage::native;
  std::optional<Callback> callback;
  std::optional<Frames> frames;
  std::optional<Power> power;
};

// What is to be computed, with no trace of how. A transposed result is a pair of strides, and a linear convolution is
// a circular one between two windows. With frames there is one transform axis, and the first batch axis counts them;
// where they are summed, it counts those of a group and the second counts the groups.
struct Problem {
  Kind kind = Kind::complex;
  Precision precision = Precision::f32;
  Side in, out;
  std::vector<Axis> axes;        // a real problem halves the first
  std::vector<Axis> batch_axes;  // never empty: the last is the batch count, which no kernel's text depends on
  bool in_place = false;
  bool correlate = false;          // a convolution takes the conjugate of the filter's spectrum
  bool avoid_scratch = false;      // a hint
  bool filter_per_item = false;    // the bank extends along the batch count
  bool filter_at_enqueue = false;  // each run brings its own
  bool sides_coincide = false;     // an out-of-place convolution has been given one buffer as both
  Count paired_frames = 0;         // the frames of a group, where they are taken in pairs: see planner/forms.cpp
  Count run_length = 1;            // see planner/framing.cpp
};

[[nodiscard]] inline Layout stored_layout(const Side& side) { return side.power ? Layout::real : side.layout; }
[[nodiscard]] inline int plane_count(const Side& side) { return stored_layout(side) == Layout::planar ? 2 : 1; }

[[nodiscard]] inline bool has_frames(const Problem& problem) { return problem.in.frames || problem.out.frames; }
[[nodiscard]] inline bool sums_frames(const Problem& problem) { return problem.out.power && problem.out.power->sums; }
// How many batch axes count frames.
[[nodiscard]] inline std::size_t frame_axes(const Problem& problem) {
  return (has_frames(problem) ? 1 : 0) + (sums_frames(problem) ? 1 : 0);
}

// Of a convolution: the elements of the filters of one batch item, or of those that all items share; and their bytes.
[[nodiscard]] Count filter_elements(const Problem& problem);
[[nodiscard]] Count filter_element_bytes(const Problem& problem);

// Bytes of one element in each of the side's buffers.
[[nodiscard]] Count element_bytes(const Side& side, Precision precision);

// One past the largest offset of a side (&Axis::in or &Axis::out) in `batch` items. Throws where it would overflow.
[[nodiscard]] Count span(const Problem& problem, Placement Axis::* side, Count batch);

// Whether the first axis is real on one side and halved on the other, or inside a convolution.
[[nodiscard]] bool halves_first_axis(const Problem& problem);

// The transform axes, then the batch axes.
[[nodiscard]] std::vector<Axis> all_axes(const Problem& problem);

// Whether one buffer can be both sides when the blocks spanned by the axes marked in `inner` (one flag for each of
// all_axes()) are each read whole and then written, in any order.
[[nodiscard]] bool blocks_overlay(const Problem& problem, const std::vector<bool>& inner);

// Whether no batch item's result lies on another's input.
[[nodiscard]] bool items_are_apart(const Problem& problem);

// The period, at least `minimum`, at which a linear convolution is cheapest.
[[nodiscard]] Count convolution_period(Count minimum, bool even);

[[nodiscard]] Problem without_callbacks(Problem problem);

// Checks the sizes, drops axes that change nothing and orders the rest by stride.
[[nodiscard]] Problem normalised(Problem problem);

}  // namespace clfft::fft
