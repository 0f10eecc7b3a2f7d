#pragma once

#include "fft/planner/mapping.hpp"
#include "fft/schedule.hpp"

namespace clfft::fft {

// Completes every TwiddleTable in the sweep's steps.
void lay_out_twiddles(Sweep& sweep, const Mapping& mapping);

}  // namespace clfft::fft
