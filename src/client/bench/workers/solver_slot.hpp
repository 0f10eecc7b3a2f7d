#pragma once

#include <memory>

#include "bench/workers/slot.hpp"

namespace clfft::client::bench {

// For nqueens and cfd, which start from nothing but their plan.
[[nodiscard]] std::unique_ptr<Slot> make_solver_slot(Backend& backend, const Operation& operation);

// What cfd solves. Its times are of one stage among those of all the iterations.
[[nodiscard]] clfftEuler benchmark_flow(const Mesh& mesh);

}  // namespace clfft::client::bench
