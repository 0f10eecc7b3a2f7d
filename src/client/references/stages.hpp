#pragma once

#include <vector>

#include "problems/problem.hpp"
#include "problems/stages.hpp"

namespace clfft::client {

// The packed output of a problem with its stages, from their definitions and FFTW, in the precision of Wide. For
// decibels it gives the power. Of the kinds of frames and filters it knows those that clFFT-client makes.
template <class Wide>
[[nodiscard]] std::vector<Wide> reference(const Problem& problem, const Stages& stages, double scale,
                                          std::vector<Wide> input);

// By how much overlap-add magnifies a relative error that is spread evenly over the frames.
[[nodiscard]] double overlap_add_condition(const Problem& problem, const Framing& frames);

// The lengths of a linear convolution's result.
[[nodiscard]] std::vector<std::size_t> filtered_lengths(const std::vector<std::size_t>& lengths,
                                                        const Filters& filters);

}  // namespace clfft::client
