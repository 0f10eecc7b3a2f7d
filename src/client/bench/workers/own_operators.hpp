#pragma once

#include <memory>

#include "bench/workers/opencl_backend.hpp"

namespace clfft::client::bench {

[[nodiscard]] std::unique_ptr<Routine> plan_own_operation(const Session& session, const Operation& operation,
                                                          const Operands& operands, bool explain);

}  // namespace clfft::client::bench
