#pragma once

#include <clFFT.mpi.h>

#include "api/failure.hpp"
#include "base/error.hpp"

namespace clfft::mpi {

using api::Failure, base::Error;

// Each throws unless its library's call succeeded.
void check_clfft(clfftStatus status);
void check_mpi(int code);

}  // namespace clfft::mpi
