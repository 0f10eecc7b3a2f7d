#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <string>

#include "bench/request.hpp"

namespace clfft::client::bench {

// An optional last field of a request: the threads of the peer "loops", in place of all that the device or host has.
class LoopThreads {
 public:
  LoopThreads(const Request& request, std::size_t field)
      : count_(field < request.fields.size() ? number_in(request.fields[field], 1, 1024, "the number of threads") : 0) {
  }

  [[nodiscard]] unsigned instead_of(unsigned all) const { return count_ > 0 ? static_cast<unsigned>(count_) : all; }
  // Of the operation's name.
  [[nodiscard]] std::string suffix() const { return count_ > 0 ? fmt::format(":{}", count_) : ""; }

 private:
  std::size_t count_;
};

}  // namespace clfft::client::bench
