#pragma once

#include <string>

#include "base/count.hpp"

// What the elements of an array are, and the user's code that may read or write them in our place.
namespace clfft::base {

enum class Precision : std::uint8_t { f32, f64 };
enum class Layout : std::uint8_t { interleaved, planar, real };

[[nodiscard]] constexpr Count scalar_bytes(Precision precision) { return precision == Precision::f32 ? 4 : 8; }

struct Callback {
  std::string name;
  std::string source;
  Count local_bytes = 0;
  int userdata_count = 1;  // pointer parameters, at least one
  bool wide_offsets = false;
};

}  // namespace clfft::base
