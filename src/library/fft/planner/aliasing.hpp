#pragma once

#include "fft/schedule.hpp"

namespace clfft::fft {

// Whether the schedule reads all input before it writes over it, should both sides start at one address.
[[nodiscard]] bool sides_can_coincide(const Problem& problem, const Schedule& schedule);

}  // namespace clfft::fft
