#pragma once

#include <array>
#include <string>

#include "base/elements.hpp"
#include "runtime/device_info.hpp"

namespace clfft::fft::quick {

using base::Count;

// The butterflies that the kernels have.
inline constexpr std::array<Count, 10> radices{2, 3, 4, 5, 7, 8, 9, 11, 13, 16};

// All that is fixed when the quick kernels are compiled. It depends on the device and the precision alone.
struct Geometry {
  Geometry(const runtime::DeviceInfo& device, base::Precision precision);

  Count lanes = 1, threads = 1;
  Count most_columns;  // of a tile
  Count tile_cells;    // without padding
};

// Few plans gather, so that kernel is compiled apart.
[[nodiscard]] std::string sweep_and_move_source(const runtime::DeviceInfo& device, base::Precision precision);
[[nodiscard]] std::string gather_source(const runtime::DeviceInfo& device, base::Precision precision);

}  // namespace clfft::fft::quick
