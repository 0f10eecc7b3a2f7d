#pragma once

#include "fft/planner/gpu_cost.hpp"

// What frames, sums and turns change in the cost of a sweep.
namespace clfft::fft {

// How many elements of the array make one that is read.
[[nodiscard]] inline Count addends(const View& view) { return view.array.sum ? view.array.sum->count : 1; }

// Whether a work-item that holds neighbouring frames finds the same samples in their taps.
[[nodiscard]] bool taps_are_shared(const Sweep& sweep);

// From the profile of the same sweep between plain arrays.
[[nodiscard]] GpuProfile with_frames(GpuProfile profile, const Pass& pass, const Sweep& sweep, const Mapping& mapping);

}  // namespace clfft::fft
