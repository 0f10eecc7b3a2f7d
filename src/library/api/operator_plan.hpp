#pragma once

#include <clFFT.ops.h>

#include <functional>
#include <memory>

#include "ops/operator.hpp"

namespace clfft::api {

// The whole of an operator's creating call. `make` checks the descriptor, and throws what is wrong with it.
[[nodiscard]] clfftStatus create_operator_plan(
    clfftPlanHandle* plan, cl_context context,
    const std::function<std::shared_ptr<const ops::Operator>()>& make) noexcept;

}  // namespace clfft::api
