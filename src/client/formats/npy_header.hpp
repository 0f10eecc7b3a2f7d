#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace clfft::client {

// The Python dictionary at the head of a .npy file.
struct NpyHeader {
  std::string descr;
  bool fortran_order = false;
  std::vector<std::size_t> shape;
};

[[nodiscard]] NpyHeader parse_npy_header(std::string_view text);
[[nodiscard]] std::string format_npy_header(const NpyHeader& header);

}  // namespace clfft::client
