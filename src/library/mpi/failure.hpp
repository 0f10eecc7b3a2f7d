#pragma once

#include <clFFT.mpi.h>

#include <array>

#include "runtime/error.hpp"

namespace clfft::mpi {

using runtime::Error;

// Plain bytes, which can be kept without allocating and sent to another rank.
struct Failure {
  clfftStatus status = CLFFT_SUCCESS;
  std::array<char, 16384> message{};
};

// That of the exception being handled.
[[nodiscard]] Failure current_failure() noexcept;

// Each throws unless its library's call succeeded.
void check_clfft(clfftStatus status);
void check_mpi(int code);

}  // namespace clfft::mpi
