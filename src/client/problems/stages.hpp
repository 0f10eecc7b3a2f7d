#pragma once

#include <clFFT.ext.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "problems/problem.hpp"

namespace clfft::client {

// As clfftFrames, with zeros for padding.
struct Framing {
  clfftSide side = CLFFT_INPUT;  // That of the signal.
  std::size_t samples = 0, hop = 0, count = 0;
  std::vector<double> window;  // If it is longer than the transform, each frame has several taps.
  std::size_t padding = 0;
  bool without_mean = false;
};

// As clfftFilter. Complex values are pairs.
struct Filters {
  std::vector<double> values;
  std::vector<std::size_t> lengths;
  bool is_real = false;
  clfftFilterMode mode = CLFFT_CIRCULAR;
  std::size_t count = 1;  // The items of the batch take them in turn.
};

enum class Measure : std::uint8_t { value, power, summed_power, decibels };

// What a plan does around the transforms of its Problem or, with a filter or a cosine transform, in their place.
struct Stages {
  std::optional<clfftTrigKind> trig{};
  std::optional<Filters> filters{};
  std::optional<Framing> frames{};
  bool centred = false;  // The spectrum is, on whichever side it lies.
  Measure measure = Measure::value;

  [[nodiscard]] bool any() const { return trig || filters || frames || centred || measure != Measure::value; }
  // Whether the results are real before any power is taken. A real filter or a cosine transform has the kind r2c.
  [[nodiscard]] bool keeps_real(const Problem& problem) const {
    return problem.kind == Kind::c2r || (problem.kind == Kind::r2c && (trig || filters));
  }
};

}  // namespace clfft::client
