#pragma once

#include <clFFT.h>

#include <array>

namespace clfft::api {

// What C is told of an exception. Programs call us from static destructors, when objects with destructors of their own
// are gone; keeping a message must not fail; and MPI sends it to other ranks. So it is plain bytes. A longer message,
// which can only be a compiler's log, loses its end.
struct Failure {
  clfftStatus status;
  std::array<char, 16384> message;

  // Becomes that of the exception being handled.
  clfftStatus catch_current() noexcept;

  // Runs `body`, and keeps what it throws.
  template <class Body>
  clfftStatus guard(const Body& body) noexcept {
    try {
      body();
      return CLFFT_SUCCESS;
    } catch (...) {
      return catch_current();
    }
  }
};

}  // namespace clfft::api
