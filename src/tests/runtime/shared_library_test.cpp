#include "runtime/shared_library.hpp"

#include <gtest/gtest.h>

namespace clfft::test {
namespace {

#if defined(_WIN32)
constexpr const char* c_library = "msvcrt.dll";
#elif defined(__APPLE__)
constexpr const char* c_library = "libSystem.dylib";
#else
constexpr const char* c_library = "libc.so.6";
#endif

TEST(SharedLibrary, FindsAFunctionByName) {
  const runtime::SharedLibrary library(c_library);
  EXPECT_TRUE(library.loaded());
  auto* const magnitude = library.find<int(int)>("abs");
  ASSERT_NE(magnitude, nullptr);
  EXPECT_EQ(magnitude(-7), 7);
  EXPECT_EQ(library.find<int(int)>("no_such_function"), nullptr);
}

// To dlsym, a null handle means the whole process.
TEST(SharedLibrary, FindsNothingInAMissingOne) {
  const runtime::SharedLibrary library("no-such-library");
  EXPECT_FALSE(library.loaded());
  EXPECT_EQ(library.find<int(int)>("abs"), nullptr);
}

}  // namespace
}  // namespace clfft::test
