#pragma once

#include <clFFT.ext.h>

#include <complex>
#include <cstdint>
#include <optional>
#include <vector>

#include "support/device.hpp"

namespace clfft::test {

using Count = std::int64_t;
using Counts = std::vector<Count>;

// The elements of one side without gaps: X fastest, the batch axes last. Real data has no imaginary parts.
using Values = std::vector<std::complex<double>>;

enum class Kind : std::uint8_t { c2c, r2c, c2r, trig, complex_filter, real_filter };
enum class Placement : std::uint8_t { out_of_place, in_place, one_buffer };  // the last: out of place, onto the input
enum class Sides : std::uint8_t { input, output, both };

struct Window {
  Counts first, count;
};

struct Side {
  bool planar = false;
  bool half = false;
  bool counted = false;  // goes through a callback that counts its calls
  Count offset = 0;      // in elements
  Counts strides;        // of the transform axes, then the batch axes; empty for packed
  std::optional<Window> window;
};

struct Filter {
  Counts lengths;
  clfftFilterMode mode = CLFFT_CIRCULAR;
  bool correlate = false;
};

// Anything that a plan can be asked to do. Start from c2c() or one of its siblings, and chain the modifiers.
struct Problem {
  Kind kind = Kind::c2c;
  Counts lengths;
  Counts batch;  // the lengths of the batch axes
  Side in, out;
  std::vector<clfftTrigKind> trig_kinds;
  Filter filter;
  Placement placement = Placement::out_of_place;
  Pose pose = Pose::real;
  std::optional<double> scale;  // forward; the backward scale is then -2 times that
  Count spare_items = 0;        // the plan is baked for this many more along the last batch axis
  bool is_double = false;
  bool is_transposed = false;
  bool brings_scratch = false;
  bool is_measured = false;
  bool is_quick = false;

  [[nodiscard]] Problem f64() const;
  [[nodiscard]] Problem times(Counts batch_lengths) const;
  [[nodiscard]] Problem in_place() const;
  [[nodiscard]] Problem on_one_buffer() const;
  [[nodiscard]] Problem planar(Sides sides = Sides::both) const;
  [[nodiscard]] Problem half(Sides sides = Sides::both) const;
  [[nodiscard]] Problem counted(Sides sides = Sides::both) const;
  [[nodiscard]] Problem strided(Counts input, Counts output) const;
  [[nodiscard]] Problem strided(const Counts& both) const { return strided(both, both); }
  [[nodiscard]] Problem transposed() const;
  [[nodiscard]] Problem padded(Counts first, Counts count) const;
  [[nodiscard]] Problem cropped(Counts first, Counts count) const;
  [[nodiscard]] Problem offset(Count input, Count output) const;
  [[nodiscard]] Problem scaled(double forward) const;
  [[nodiscard]] Problem correlating() const;
  [[nodiscard]] Problem with_scratch() const;
  [[nodiscard]] Problem with_spare_items(Count count) const;
  [[nodiscard]] Problem measured() const;
  [[nodiscard]] Problem quick() const;
  [[nodiscard]] Problem on(Pose device) const;

  [[nodiscard]] const Side& side(clfftSide which) const { return which == CLFFT_INPUT ? in : out; }
  [[nodiscard]] bool is_filter() const { return kind == Kind::complex_filter || kind == Kind::real_filter; }
  [[nodiscard]] bool is_real(clfftSide which) const;
  [[nodiscard]] clfftLayout layout(clfftSide which) const;

  // The lengths of a side's transform axes, before its window is applied.
  [[nodiscard]] Counts shape(clfftSide which) const;
  [[nodiscard]] Window window(clfftSide which) const;

  // What a side stores along the transform axes and then the batch axes, and how far apart.
  [[nodiscard]] Counts extents(clfftSide which) const;
  [[nodiscard]] Counts strides(clfftSide which) const;

  // Those that one bake serves.
  [[nodiscard]] std::vector<clfftDirection> directions() const;
  [[nodiscard]] double scale_of(clfftDirection direction) const;
};

// Each starts out of place, packed, in single precision, and with a batch that is large enough to average errors over.
[[nodiscard]] Problem problem_of(Kind kind, Counts lengths);
[[nodiscard]] Problem c2c(Counts lengths);
[[nodiscard]] Problem r2c(Counts lengths);
[[nodiscard]] Problem c2r(Counts lengths);
[[nodiscard]] Problem trig(Counts lengths, std::vector<clfftTrigKind> kinds);
[[nodiscard]] Problem complex_filter(Counts lengths, Counts filter_lengths, clfftFilterMode mode);
[[nodiscard]] Problem real_filter(Counts lengths, Counts filter_lengths, clfftFilterMode mode);

[[nodiscard]] Count product(const Counts& counts);
[[nodiscard]] Counts packed_strides(const Counts& extents);

// The offset of every element of an array, X fastest.
[[nodiscard]] Counts offsets_of(const Counts& extents, const Counts& strides);

}  // namespace clfft::test
