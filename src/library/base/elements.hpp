#pragma once

#include <string>

#include "base/count.hpp"

// What the elements of an array are, and the user's code that may read or write them in our place.
namespace clfft::base {

enum class Precision : std::uint8_t { f32, f64 };
enum class Layout : std::uint8_t { interleaved, planar, real };
enum class Storage : std::uint8_t { native, half, int8, uint8, int16, uint16 };  // of each real number

[[nodiscard]] constexpr Count scalar_bytes(Precision precision) { return precision == Precision::f32 ? 4 : 8; }

[[nodiscard]] constexpr Count stored_bytes(Storage storage, Count native_bytes) {
  if (storage == Storage::native) return native_bytes;
  return storage == Storage::int8 || storage == Storage::uint8 ? 1 : 2;
}

[[nodiscard]] constexpr bool is_integer(Storage storage) { return storage >= Storage::int8; }

struct Callback {
  std::string name;
  std::string source;
  Count local_bytes = 0;
  int userdata_count = 1;  // pointer parameters, at least one
  bool wide_offsets = false;
};

}  // namespace clfft::base
