#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>

#include "support/checker.hpp"
#include "support/on_cuda.hpp"

namespace {

constexpr int all_skipped = 77;  // CTest's SKIP_RETURN_CODE

class InputRestarter : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& /*test*/) override { clfft::test::restart_inputs(); }
};

}  // namespace

int main(int argc, char** argv) {
  unsetenv("CLFFT_CACHE_PATH");  // tests count compiles, and have no business in the user's cache
  testing::InitGoogleTest(&argc, argv);
  if (cl_context gpu = nullptr; clfft::test::on_cuda() && clfftCudaGetContext(0, &gpu) != CLFFT_SUCCESS) {
    std::cout << "Skipped: " << clfftGetLastMessage() << '\n';
    return all_skipped;
  }
  testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  tests.listeners().Append(new InputRestarter);
  const int status = RUN_ALL_TESTS();
  std::cout << clfft::test::worst_errors();
  return status == 0 && tests.skipped_test_count() > 0 && tests.successful_test_count() == 0 ? all_skipped : status;
}
