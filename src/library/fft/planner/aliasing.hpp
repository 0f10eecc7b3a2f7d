#pragma once

#include "fft/schedule.hpp"

namespace clfft::fft {

// How a schedule must run to read all input before it writes over it, should both sides start at one address.
enum class Sharing : std::uint8_t {
  as_usual,
  items_rising,  // one item at a time
  items_falling,
  impossible,
};
[[nodiscard]] Sharing sharing_of(const Problem& problem, const Schedule& schedule);

}  // namespace clfft::fft
