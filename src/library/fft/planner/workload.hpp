#pragma once

#include "fft/schedule.hpp"
#include "runtime/device_info.hpp"

// A single transform must be spread over the device, and data in the cache has other costs than data that streams. So
// plans depend on the amount of work. They depend only on its class, so that few batch sizes need new kernels.
namespace clfft::fft {

inline constexpr int streaming_class = 4;

// From 0 to that. On a GPU the limits between them are 1/64, 1/16 and 1/4 of its cache, and all of it. On a CPU they
// are batches of 1, 8, 64 and 512.
[[nodiscard]] int size_class(const Problem& problem, const runtime::DeviceInfo& device);

// The batch count that stands for the problem's class.
[[nodiscard]] Count typical_items(const Problem& problem, const runtime::DeviceInfo& device);

// What a run works on.
struct Workload {
  Count items;
  double bytes;  // of all the arrays that it touches
  bool uses_scratch;
};
[[nodiscard]] Workload workload_of(const Problem& problem, const Schedule& schedule, Count items);

}  // namespace clfft::fft
