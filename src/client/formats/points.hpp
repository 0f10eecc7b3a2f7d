#pragma once

#include <string>

#include "formats/matrix.hpp"

namespace clfft::client {

// The classic binary form: the numbers of points and of features as int32, and then each point's features as float32,
// all in this machine's byte order.
[[nodiscard]] Matrix read_binary_points(const std::string& path);

}  // namespace clfft::client
