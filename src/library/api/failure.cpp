#include "api/failure.hpp"

#include <clFFT.ext.h>

#include <new>

#include "base/error.hpp"
#include "runtime/opencl/bindings.hpp"

namespace clfft::api {

clfftStatus Failure::catch_current() noexcept {
  const auto keep = [&](clfftStatus code, fmt::string_view text, const auto&... arguments) {
    *fmt::vformat_to_n(message.data(), message.size() - 1, text, fmt::make_format_args(arguments...)).out = '\0';
    return status = code;
  };
  try {
    throw;
  } catch (const base::Error& error) {
    return keep(error.status(), "{}", error.what());
  } catch (const cl::Error& error) {
    const auto code = static_cast<clfftStatus>(error.err());
    return keep(code, "{} failed with {} ({})", error.what(), clfftGetStatusName(code), error.err());
  } catch (const std::bad_alloc&) {
    return keep(CLFFT_OUT_OF_HOST_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return keep(CLFFT_BUGCHECK, "internal error: {}", error.what());
  } catch (...) {
    return keep(CLFFT_BUGCHECK, "internal error of an unknown kind");
  }
}

}  // namespace clfft::api
