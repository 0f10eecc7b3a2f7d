#pragma once

#include <memory>

#include "bench/workers/slot.hpp"

namespace clfft::client::bench {

// As make_operator_slot(), for spmv and bfs. Its facts tell the `entries` that a launch works on.
[[nodiscard]] std::unique_ptr<Slot> make_sparse_slot(Backend& backend, const Operation& operation);

}  // namespace clfft::client::bench
