#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "command_line/program.hpp"
#include "problems/problem.hpp"

// The flags and output lines that clFFT-client and clFFT-callback-client have in common.
namespace clfft::client {

void add_profiling_options(po::options_description& options, std::size_t default_repeats);

// A length, batch or repeat count of 0 counts as 1.
[[nodiscard]] Problem problem_of(const Flags& flags, Kind kind);
[[nodiscard]] std::size_t repeats_of(const Flags& flags);

// The label, if any, is put in brackets.
[[nodiscard]] std::string timing_lines(const std::string& label, const Problem& problem, double seconds);
[[nodiscard]] std::string verdict_lines(const std::string& label, bool passed);

// Prints the record, with the format's version, the device and the problem added.
void print_json(nlohmann::json record, const Device& device, const Problem& problem);

}  // namespace clfft::client
