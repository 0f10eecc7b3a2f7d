#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "runtime/error.hpp"

// What a C caller's pointer leads to. `what` names it in the message for NULL.
namespace clfft::runtime {

template <class T>
[[nodiscard]] T& pointee(T* pointer, std::string_view what) {
  if (pointer == nullptr) throw Error(CLFFT_INVALID_HOST_PTR, "the pointer to {} is NULL", what);
  return *pointer;
}

template <class T>
[[nodiscard]] std::span<T> array_at(T* pointer, std::size_t count, std::string_view what) {
  return {&pointee(pointer, what), count};
}

}  // namespace clfft::runtime
