#pragma once

#include "runtime/backend.hpp"
#include "runtime/cuda/handles.hpp"

namespace clfft::api {

using runtime::cuda_handle;
using runtime::cuda_value;

// What the context of a creating call stands for.
[[nodiscard]] runtime::ContextPointer context_of(cl_context context);

}  // namespace clfft::api
