#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/elements.hpp"
#include "fft/math/integers.hpp"

namespace clfft::fft {

using base::Callback, base::Layout, base::Precision, base::scalar_bytes;

enum class Kind : std::uint8_t { complex, real_forward, real_backward, trigonometric, convolution };
enum class TrigKind : std::uint8_t { dct1, dct2, dct3, dct4, dst1, dst2, dst3, dst4 };

// The part of an axis that one side stores. Element `first` lies at offset 0.
struct Window {
  Count first = 0;
  Count count = 1;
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
  Count filter_length = 1;         // read by convolutions
  Count filter_stride = 0;         // set by normalised()
};

struct Side {
  Layout layout = Layout::interleaved;
  bool half = false;
  std::optional<Callback> callback;
};

// What is to be computed, with no trace of how. A transposed result is a pair of strides, and a linear convolution is
// a circular one between two windows.
struct Problem {
  Kind kind = Kind::complex;
  Precision precision = Precision::f32;
  Side in, out;
  std::vector<Axis> axes;        // a real problem halves the first
  std::vector<Axis> batch_axes;  // never empty: the last is the batch count, which no kernel's text depends on
  bool in_place = false;
  bool correlate = false;      // a convolution takes the conjugate of the filter's spectrum
  bool avoid_scratch = false;  // a hint
};

[[nodiscard]] inline int plane_count(const Side& side) { return side.layout == Layout::planar ? 2 : 1; }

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
