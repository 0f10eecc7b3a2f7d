#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

// The handles that stand for a CUDA device, stream or pointer where the interface takes OpenCL's. They hold its number
// or address, doubled and made odd, which the address of no OpenCL object is.
namespace clfft::runtime {

template <class Handle>
[[nodiscard]] Handle cuda_handle(std::uintptr_t value) {
  return reinterpret_cast<Handle>(2 * value + 1);  // NOLINT(performance-no-int-to-ptr)
}

// Nothing for a handle of OpenCL's.
[[nodiscard]] inline std::optional<std::uintptr_t> cuda_value(const void* handle) {
  const auto bits = reinterpret_cast<std::uintptr_t>(handle);
  return bits % 2 == 1 ? std::optional(bits / 2) : std::nullopt;
}

// Null for a handle of OpenCL's.
[[nodiscard]] inline std::byte* cuda_pointer(const void* handle) {
  return reinterpret_cast<std::byte*>(cuda_value(handle).value_or(0));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace clfft::runtime
