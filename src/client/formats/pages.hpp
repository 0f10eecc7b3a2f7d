#pragma once

#include <string>

#include "problems/pages.hpp"

namespace clfft::client {

// The classic text: the number of pages, the bytes of each, and then all their words of 32 bits in decimal. A word may
// be signed, and its lowest byte comes first.
[[nodiscard]] Pages read_pages(const std::string& path);

}  // namespace clfft::client
