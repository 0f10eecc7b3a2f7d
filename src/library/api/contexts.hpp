#pragma once

#include "runtime/backend.hpp"

namespace clfft::api {

// What the context of a creating call stands for.
[[nodiscard]] runtime::ContextPointer context_of(cl_context context);

}  // namespace clfft::api
