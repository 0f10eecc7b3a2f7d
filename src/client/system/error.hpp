#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace clfft::client {

// A failure, with its cause in words for the user.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

// The device lacks double precision. What to do about that depends on the flags, so run_program() adds it.
class NoDouble : public Error {
 public:
  using Error::Error;
};

}  // namespace clfft::client
