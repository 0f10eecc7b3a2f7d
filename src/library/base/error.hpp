#pragma once

#include <clFFT.h>
#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace clfft::base {

// A failure with the status that the C interface reports for it.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  Error(clfftStatus status, fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)), status_(status) {}

  [[nodiscard]] clfftStatus status() const { return status_; }

 private:
  clfftStatus status_;
};

}  // namespace clfft::base
