#pragma once

#include <memory>

#include "bench/workers/slot.hpp"

namespace clfft::client::bench {

// Its error is the number of scores that it finds wrong.
[[nodiscard]] std::unique_ptr<Slot> make_swat_slot(Backend& backend, const Operation& operation);

}  // namespace clfft::client::bench
