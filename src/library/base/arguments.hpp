#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "base/count.hpp"
#include "base/error.hpp"

// Checks of what a C caller passes. `what` names it in the message.
namespace clfft::base {

template <class T>
[[nodiscard]] T& pointee(T* pointer, std::string_view what) {
  if (pointer == nullptr) throw Error(CLFFT_INVALID_HOST_PTR, "the pointer to {} is NULL", what);
  return *pointer;
}

template <class T>
[[nodiscard]] std::span<T> array_at(T* pointer, std::size_t count, std::string_view what) {
  return {&pointee(pointer, what), count};
}

template <class Enum>
[[nodiscard]] Enum one_of(Enum value, Enum first, Enum last, std::string_view what) {
  if (value < first || value > last)
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} is not a valid {}", static_cast<int>(value), what);
  return value;
}

inline constexpr std::uint64_t max_count = std::uint64_t{1} << 60;

// A size as the signed number used inside, and small enough that a few can be added.
[[nodiscard]] inline Count count_of(std::uint64_t size, std::string_view what) {
  if (size > max_count) throw Error(CLFFT_INVALID_BUFFER_SIZE, "{} of {} is too large for any buffer", what, size);
  return static_cast<Count>(size);
}

}  // namespace clfft::base
