#pragma once

#include <optional>

#include "runtime/backend.hpp"

// The handles that stand for a CUDA device or stream where the interface takes OpenCL's. They hold its number or its
// pointer, doubled and made odd, which the address of no OpenCL object is.
namespace clfft::api {

template <class Handle>
[[nodiscard]] Handle cuda_handle(std::uintptr_t value) {
  return reinterpret_cast<Handle>(2 * value + 1);  // NOLINT(performance-no-int-to-ptr)
}

// Nothing for a handle of OpenCL's.
[[nodiscard]] inline std::optional<std::uintptr_t> cuda_value(const void* handle) {
  const auto bits = reinterpret_cast<std::uintptr_t>(handle);
  return bits % 2 == 1 ? std::optional(bits / 2) : std::nullopt;
}

// What the context of a creating call stands for.
[[nodiscard]] runtime::ContextPointer context_of(cl_context context);

}  // namespace clfft::api
