#pragma once

#include <clFFT.h>

#include "api/failure.hpp"
#include "base/error.hpp"

// The boundary between the library, which throws, and C, which gets a status and can ask for a message.
namespace clfft::api {

using base::Error;

// The calling thread's.
[[nodiscard]] Failure& last_failure();

template <class Body>
[[nodiscard]] clfftStatus status_of(const Body& body) noexcept {
  return last_failure().guard(body);
}

}  // namespace clfft::api
