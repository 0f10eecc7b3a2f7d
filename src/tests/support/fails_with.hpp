#pragma once

#include <gmock/gmock.h>

#include <clFFT.plan.hpp>
#include <string>

namespace clfft::test {

// Matches a function in which the C++ interface throws this status, with these words.
[[nodiscard]] inline auto fails_with(clfftStatus status, const std::string& words) {
  return testing::Throws<Error>(testing::AllOf(testing::Property(&Error::status, status),
                                               testing::Property(&Error::what, testing::HasSubstr(words))));
}

}  // namespace clfft::test
