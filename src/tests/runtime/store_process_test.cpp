// The store as whole programs meet it: its variables, and other processes.
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/store.hpp"
#include "runtime/temporary_store.hpp"
#include "support/plan.hpp"

namespace clfft::test {
namespace {

namespace fs = std::filesystem;
namespace store = runtime::store;

TEST(Store, ReadsItsLimitAsPeopleWriteSizes) {
  const LimitedStore folder("");
  EXPECT_EQ(runtime::settings().cache_limit, 1U << 30U);
  for (const char* text : {"1572864", "1536k", "1.5M", " 1.5 MiB\r", "1536 KB"})
    EXPECT_EQ(LimitedStore::limit_to(text), 1572864U) << text;
  for (const char* text : {"-1", "much", "1,5G", "2 X", "1G 2M"}) {
    setenv("CLFFT_CACHE_LIMIT", text, 1);
    EXPECT_TRUE(refused(clfftSetup(nullptr), CLFFT_INVALID_VALUE, {"CLFFT_CACHE_LIMIT", text}));
  }
}

TEST(Store, StaysWholeAndWithinItsLimitAmongProcesses) {
  const LimitedStore folder("100K");
  const auto churn = [](char letter) {
    const std::string value(9000, letter);
    bool whole = true;
    for (int i = 0; i < 60; ++i) {
      store::keep("program", letter + std::to_string(i), value);
      whole = whole && store::find("program", letter + std::to_string(i / 2)).value_or(value) == value;
    }
    return whole;
  };
  const pid_t child = fork();
  if (child == 0) std::_Exit(churn('a') ? 0 : 1);
  EXPECT_TRUE(churn('b'));
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_THAT(folder.files().size(), testing::AllOf(testing::Ge(5U), testing::Le(11U)));
}

TEST(Store, NeedsNoSetup) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // a new process, in which nothing has read the environment
  const auto exit_with_verdict = [] {
    const TemporaryFolder folder;
    setenv("CLFFT_CACHE_PATH", "cache", 1);
    return bake(TestPlan{2}) == CLFFT_SUCCESS && fs::exists("cache/clfft-store/program");
  };
  EXPECT_EXIT(std::_Exit(exit_with_verdict() ? 0 : 1), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace clfft::test
