#include "runtime/cuda/ptx.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"

namespace clfft::runtime::cuda {
namespace {

// OpenCL's driver tells a kernel about its launch in the registers %envreg0, %envreg1 and so on, which CUDA's leaves
// unset. They hold the first group's id and the global offset along each of three dimensions, the numbers of groups,
// and the number of dimensions.
constexpr std::string_view environment = "%envreg";
constexpr std::array<std::string_view, 10> environment_values{"0", "0", "0", "0", "0", "0", "%nctaid.x", "1", "1", "1"};

}  // namespace

std::string ptx_for_cuda(std::string ptx, std::string_view chip) {
  ptx.resize(std::min(ptx.find('\0'), ptx.size()));
  constexpr std::string_view directive = "\n.target ";
  const std::size_t line = ptx.find(directive), old_chip = line + directive.size();
  if (line == std::string::npos)
    throw base::Error(CLFFT_INVALID_BINARY, "NVIDIA's OpenCL compiler gave a program that is not PTX");
  if (!chip.empty()) ptx.replace(old_chip, ptx.find_first_of(", \r\n", old_chip) - old_chip, chip);

  for (std::size_t at = 0; (at = ptx.find(environment, at)) != std::string::npos;) {
    const std::size_t digits = at + environment.size(), end = ptx.find_first_not_of("0123456789", digits);
    if (end != digits + 1)
      throw base::Error(CLFFT_NOTIMPLEMENTED, "a kernel reads the register {}, which only OpenCL's driver sets",
                        ptx.substr(at, end - at));
    ptx.replace(at, end - at, environment_values.at(ptx[digits] - '0'));
  }
  return ptx;
}

}  // namespace clfft::runtime::cuda
