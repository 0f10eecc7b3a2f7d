#pragma once

#include "fft/schedule.hpp"

namespace clfft::fft {

// Joins untransformed dimensions where one counts on from the other in every array and table, so that tiles run
// across their ends. The slower of the two is left with an extent of 1.
void merge_dims(const Pass& pass, Sweep& sweep);

}  // namespace clfft::fft
