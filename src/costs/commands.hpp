#pragma once

#include <string>

namespace clfft::costs {

// Prints the heading and the device. Then, for each shape on standard input, times some recipes that the planner
// thinks fair and prints their records. The device is "cuda", or a place in the list of all OpenCL devices.
// Processes that name the same lock file compile at once, and time in turns.
void measure(const std::string& device_name, const std::string& lock_path);

// For each line of weights on standard input, prints a line with the estimate in clocks of every time in the file.
void estimate(const std::string& path);

}  // namespace clfft::costs
