#pragma once

#include <clFFT.ext.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "fft/problem.hpp"
#include "runtime/operator.hpp"

namespace clfft::api {

using Sizes = std::vector<std::uint64_t>;

struct Scale {
  double value = 1;
  bool rounded = false;  // it came as a float
};

// A clfftFrames that holds its own window.
struct FrameSettings {
  fft::Count samples = 0, length = 0, hop = 0, padding = 0, count = 0, distance = 0, taps = 1;
  fft::Ends ends = fft::Ends::zero;
  bool removes_mean = false, plain_sum = false;
  fft::Taper window;
};

struct SideSettings {
  clfftLayout layout = CLFFT_COMPLEX_INTERLEAVED;
  Sizes strides;
  std::uint64_t distance = 0;
  fft::Storage storage = fft::Storage::native;
  std::vector<fft::Window> windows;  // one for each axis, or none
  bool centred = false;
  std::optional<FrameSettings> frames;
  std::optional<clfftPower> power;
};

struct FilterSettings {
  clfftFilterMode mode = CLFFT_CIRCULAR;
  bool correlate = false;
  Sizes lengths;
  runtime::Buffer values;
  std::uint64_t bank_axes = 0;
  bool at_enqueue = false;
};

// What the caller has set, as it was set. Setters come in any order, so the fields need agree only at the bake.
struct FftSettings {
  Sizes lengths;
  SideSettings in, out;
  std::vector<clfftAxis> inner_batch_axes;
  std::uint64_t batch = 1;
  clfftPrecision precision = CLFFT_SINGLE;
  clfftResultLocation location = CLFFT_INPLACE;
  clfftResultTransposed transposed = CLFFT_NOTRANSPOSE;
  Scale forward_scale, backward_scale;
  std::vector<fft::TrigKind> trig_kinds;  // one for each axis, or none
  std::optional<FilterSettings> filter;
  clfftEffort effort = CLFFT_ESTIMATE;
  bool sides_coincide = false;  // see fft::Problem
};

[[nodiscard]] inline bool is_complex(clfftLayout layout) {
  return layout == CLFFT_COMPLEX_INTERLEAVED || layout == CLFFT_COMPLEX_PLANAR;
}

[[nodiscard]] inline bool is_hermitian(clfftLayout layout) {
  return layout == CLFFT_HERMITIAN_INTERLEAVED || layout == CLFFT_HERMITIAN_PLANAR;
}

[[nodiscard]] inline bool is_planar(clfftLayout layout) {
  return layout == CLFFT_COMPLEX_PLANAR || layout == CLFFT_HERMITIAN_PLANAR;
}

[[nodiscard]] inline int plane_count(const SideSettings& side) { return is_planar(side.layout) && !side.power ? 2 : 1; }

// Refuses settings that contradict each other.
template <class... Args>
void require(bool holds, fmt::format_string<Args...> message, Args&&... args) {
  if (!holds) throw base::Error(CLFFT_INVALID_PLAN, message, std::forward<Args>(args)...);
}

// Checks of arguments. Each throws the status that the interface has for that fault.
[[nodiscard]] std::size_t rank_of(clfftDim dim);
[[nodiscard]] bool is_backward(clfftDirection direction);
[[nodiscard]] Sizes sizes_at(const std::size_t* values, clfftDim dim, std::string_view what);
[[nodiscard]] Sizes positive(Sizes lengths);

[[nodiscard]] FftSettings default_settings(const Sizes& lengths);

// The factor on the results. A float cannot say 1 / P exactly, so the one nearest to it is taken to mean it.
[[nodiscard]] double scale_of(const FftSettings& settings, bool backward);

// How many items a run takes when its caller asks for `given`.
[[nodiscard]] fft::Count batch_of(std::uint64_t given, const fft::Problem& problem);

// Throws where the settings contradict each other.
[[nodiscard]] fft::Problem problem_of(const FftSettings& settings, const std::optional<base::Callback>& pre,
                                      const std::optional<base::Callback>& post);

}  // namespace clfft::api
