#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace clfft::client {

// The periodic window that scipy.signal.get_window gives for the name. Kaiser's is written with its beta: kaiser:8.6.
[[nodiscard]] std::vector<double> named_window(std::string_view name, std::size_t length);

// For people.
[[nodiscard]] std::string window_names();

}  // namespace clfft::client
