#pragma once

#include <gtest/gtest.h>

#include <clFFT.hpp>
#include <complex>
#include <iosfwd>
#include <optional>

#include "support/problem.hpp"

namespace clfft::test {

// NOLINTBEGIN(readability-redundant-member-init): with `= {}`, tests can leave fields out.

// A transform with the stages of signal processing around it. Both sides are packed, but for `gap`.
struct Pipeline {
  enum class Kind : std::uint8_t { complex, real_forward, real_backward, cosine, real_filter, complex_filter };
  enum class Hook : std::uint8_t { none, plain, with_local_memory };  // a callback that doubles each element

  Kind kind = Kind::complex;
  Counts lengths;
  Counts batch = {1};
  Pose pose = Pose::real;

  std::optional<Frames> frames = {};
  bool overlap_add = false;     // the output has the frames
  bool frames_fastest = false;  // the spectra lie as in SciPy
  std::optional<Power> power = {};
  clfft::Filter filter = {};  // without its values and its layout

  bool centred_input = false, centred_output = false;
  Count first_bin = 0, bins = 0;  // a window along axis 0 of the spectrum, unless it has no bins
  clfftStorage storage = CLFFT_STORAGE_NATIVE;
  Hook pre = Hook::none, post = Hook::none;
  bool is_double = false, backward = false, in_place = false, planar = false, is_quick = false;
  Count gap = 1;  // between the elements of axis 0
  double scale = 1;

  [[nodiscard]] bool is_filter() const { return kind >= Kind::real_filter; }
  [[nodiscard]] bool is_real(clfftSide side) const;
  [[nodiscard]] clfftSide spectrum_side() const;
  [[nodiscard]] Count frame_length() const;
  [[nodiscard]] Count frame_count() const;
  // Of one batch item, fastest first.
  [[nodiscard]] Counts shape(clfftSide side) const;
};

// NOLINTEND(readability-redundant-member-init)

std::ostream& operator<<(std::ostream& out, const Pipeline& pipeline);

// Values that are nowhere small and have no symmetry.
[[nodiscard]] std::vector<double> uneven_window(Count length);

// Any sound combination of the stages, on one of the capable poses.
[[nodiscard]] Pipeline random_pipeline(std::uint64_t seed);

// What the definitions give for one batch item, in a higher precision. Powers are not yet in decibels.
using Precise = std::vector<std::complex<long double>>;
[[nodiscard]] Precise defined_result(const Pipeline& pipeline, const Precise& input, const Precise& filter);

// A random input for one item.
[[nodiscard]] Precise sound_input(const Pipeline& pipeline, std::uint64_t seed);

// Not baked, and without its filter.
[[nodiscard]] Fft plan_of(const Pipeline& pipeline);

// The results are within the convolution's error bound, nothing else was written, and a second run gives the same
// bits. The plan's description must hold the words.
[[nodiscard]] testing::AssertionResult follows_its_definition(const Pipeline& pipeline,
                                                              std::initializer_list<std::string> words = {});

}  // namespace clfft::test
