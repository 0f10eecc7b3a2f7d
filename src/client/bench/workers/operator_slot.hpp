#pragma once

#include <memory>

#include "bench/workers/slot.hpp"

namespace clfft::client::bench {

// The result is checked where it is, so all that it sends is its error.
[[nodiscard]] std::unique_ptr<Slot> make_operator_slot(Backend& backend, const Operation& operation, bool explain);

}  // namespace clfft::client::bench
