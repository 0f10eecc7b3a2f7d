#pragma once

#include <clFFT.h>

#include "runtime/error.hpp"

// The boundary between the library, which throws, and C, which gets a status and can ask for a message.
namespace clfft::api {

using runtime::Error;

// The status of the exception being handled. Its message becomes the calling thread's last.
[[nodiscard]] clfftStatus status_of_current_exception() noexcept;

template <class Body>
[[nodiscard]] clfftStatus status_of(const Body& body) noexcept {
  try {
    body();
    return CLFFT_SUCCESS;
  } catch (...) {
    return status_of_current_exception();
  }
}

}  // namespace clfft::api
