#pragma once

#include <cstdint>

#include "runtime/opencl/device.hpp"

// NVIDIA's driver reports 48 KiB of local memory on every GPU, yet on some it runs kernels that declare all that the
// hardware has.
namespace clfft::runtime {

// The local memory worth trying on a GPU of that compute capability; 0 where nothing is known.
[[nodiscard]] std::int64_t local_bytes_to_probe(int major, int minor);

// The device's facts, amended by each extra that a kernel is seen to use correctly: that much local memory, the hints
// in PTX if those are to be tried, and the largest work-group. The store remembers the verdict.
[[nodiscard]] DeviceInfo probed(const Device& device, std::int64_t local_bytes, bool try_ptx = false);

}  // namespace clfft::runtime
