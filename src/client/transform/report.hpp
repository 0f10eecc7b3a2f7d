#pragma once

#include "transform/streamer.hpp"

namespace clfft::client::transform {

// The heading comes before the work, so that it is there to read if the work fails.
void print_heading(const std::vector<Device>& devices, const Job& job);
void print_outcome(const Job& job, const Outcome& outcome);

void print_outcome_json(const Device& device, const Job& job, const Outcome& outcome);

void print_outcome(const Job& job, const StreamOutcome& outcome);
void print_outcome_json(const std::vector<Device>& devices, const Job& job, const StreamOutcome& outcome);

}  // namespace clfft::client::transform
