#include "mpi/failure.hpp"

#include <new>

#include "runtime/opencl.hpp"

namespace clfft::mpi {
namespace {

template <class... Args>
Failure failure_of(clfftStatus status, fmt::format_string<Args...> message, Args&&... args) {
  Failure failure{status};
  fmt::format_to_n(failure.message.data(), failure.message.size() - 1, message, std::forward<Args>(args)...);
  return failure;
}

}  // namespace

Failure current_failure() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return failure_of(error.status(), "{}", error.what());
  } catch (const cl::Error& error) {
    const auto status = static_cast<clfftStatus>(error.err());
    return failure_of(status, "{} failed with {}", error.what(), clfftGetStatusName(status));
  } catch (const std::bad_alloc&) {
    return failure_of(CLFFT_OUT_OF_HOST_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return failure_of(CLFFT_BUGCHECK, "internal error: {}", error.what());
  }
}

void check_clfft(clfftStatus status) {
  if (status != CLFFT_SUCCESS) throw Error(status, "{}", clfftGetLastMessage());
}

void check_mpi(int code) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  throw Error(CLFFT_INVALID_OPERATION, "MPI failed with {}", text.data());
}

}  // namespace clfft::mpi
