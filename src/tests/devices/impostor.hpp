#pragma once

#include <string>
#include <vector>

// Stands between a test and the OpenCL loader, and answers for the machine's device as some card's driver would.
// It compiles nothing and runs nothing: programs are only collected, and their kernels are empty.
namespace clfft::test {

// The library asks about a device only once, so a process can pose as only one card. Throws at a second.
void pose_as(const std::string& card);

// The sources of the programs that were created since the last call.
[[nodiscard]] std::vector<std::string> take_sources();

}  // namespace clfft::test
