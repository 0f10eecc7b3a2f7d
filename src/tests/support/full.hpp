#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string_view>

namespace clfft::test {

// For a fixture's SetUp.
inline void skip_unless_full() {
  const char* const full = std::getenv("CLFFT_TEST_FULL");
  if (full == nullptr || std::string_view(full) != "1") GTEST_SKIP() << "set CLFFT_TEST_FULL=1 to run this";
}

// A long test, which `scripts/test --full` adds. It is instantiated under the name Full.
template <class Parameter>
class FullTest : public testing::TestWithParam<Parameter> {
 protected:
  void SetUp() override { skip_unless_full(); }
};

}  // namespace clfft::test
