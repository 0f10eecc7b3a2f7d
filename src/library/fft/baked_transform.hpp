#pragma once

#include "fft/schedule.hpp"
#include "runtime/operator.hpp"

namespace clfft::fft {

// A schedule's program, and its launches: those of its passes, over one chunk of the batch after another.
[[nodiscard]] std::unique_ptr<runtime::Baked> baked_transform(Problem problem, Schedule schedule,
                                                              const runtime::DeviceInfo& device);

}  // namespace clfft::fft
