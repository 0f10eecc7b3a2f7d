#include "runtime/store.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "runtime/temporary_store.hpp"
#include "support/plan.hpp"

namespace clfft::test {
namespace {

namespace fs = std::filesystem;
namespace store = runtime::store;
using namespace std::string_literals;

TEST(Store, GivesBackAnyBytesByShelfAndKey) {
  const TemporaryStore folder;
  for (const std::string& value : {"plain"s, ""s, "\n\r\n\0\xFF"s, std::string(100000, 'x')}) {
    store::keep("tuning", "../a key/\n", value);
    EXPECT_EQ(store::find("tuning", "../a key/\n"), value);
  }
  EXPECT_EQ(store::find("tuning", "another key"), std::nullopt);
  EXPECT_EQ(store::find("program", "../a key/\n"), std::nullopt);
  EXPECT_EQ(folder.files().size(), 1U);
}

TEST(Store, OpensAnEntryOfFormatOne) {
  const TemporaryStore folder;
  fs::create_directories("cache/clfft-store/tuning");
  overwrite("cache/clfft-store/tuning/a4bdf4e564564cf8bbea0d63a05165e3",
            "clFFT store 1 a4bdf4e564564cf8bbea0d63a05165e3 d7ab8cce59abd5050d59506fb013961a\nvalue");
  EXPECT_EQ(store::find("tuning", "key"), "value");
}

TEST(Store, DoesNothingWithoutAPath) {
  const TemporaryStore folder;
  TemporaryStore::move_to("");
  EXPECT_FALSE(store::enabled());
  store::keep("tuning", "key", "value");
  EXPECT_EQ(store::find("tuning", "key"), std::nullopt);
  EXPECT_THAT(folder.files(), testing::IsEmpty());
}

TEST(Store, StaysWhereItWasWhenTheWorkingDirectoryChanges) {
  const TemporaryStore folder;
  store::keep("tuning", "key", "value");
  const TemporaryFolder elsewhere;
  EXPECT_EQ(store::find("tuning", "key"), "value");
}

TEST(Store, NoticesEveryChangedOrMissingByteAndRecovers) {
  const TemporaryStore folder;
  store::keep("tuning", "key", "value");
  const fs::path path = folder.files().at(0);
  const std::string whole = contents(path);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    std::string changed = whole;
    ++changed[i];
    for (const std::string& damaged : {changed, whole.substr(0, i), whole + whole[i]}) {
      overwrite(path, damaged);
      EXPECT_EQ(store::find("tuning", "key"), std::nullopt) << damaged;
    }
  }
  store::keep("tuning", "key", "value");
  EXPECT_EQ(store::find("tuning", "key"), "value");
}

TEST(Store, IgnoresAnEntryPastTheLimit) {
  const TemporaryStore folder;
  store::keep("tuning", "key", std::string(std::size_t{256} << 20U, 'x'));
  EXPECT_FALSE(store::find("tuning", "key").has_value());
}

// A store whose limit is set as users set it.
class LimitedStore : public TemporaryStore {
 public:
  explicit LimitedStore(const char* limit) { limit_to(limit); }
  LimitedStore(const LimitedStore&) = delete;
  LimitedStore& operator=(const LimitedStore&) = delete;
  ~LimitedStore() { unsetenv("CLFFT_CACHE_LIMIT"); }

  static std::uintmax_t limit_to(const char* limit) {
    setenv("CLFFT_CACHE_LIMIT", limit, 1);
    runtime::read_settings();
    return runtime::settings().cache_limit;
  }

  // Makes all that has happened so far an hour older, since a file's time may be as coarse as a second.
  void age() const {
    for (const fs::path& file : files()) fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
  }
};

TEST(Store, DropsWhatWasUsedLongestAgoAndNeverATuningResult) {
  const LimitedStore folder("45K");
  const std::string value(10000, 'x');
  for (const auto& [shelf, key] : {std::pair{"tuning", "1"}, {"program", "2"}, {"table", "3"}, {"program", "4"}}) {
    store::keep(shelf, key, value);
    folder.age();
  }
  EXPECT_EQ(store::find("program", "2"), value);
  store::keep("program", "5", value);
  EXPECT_EQ(store::find("table", "3"), std::nullopt);
  EXPECT_EQ(folder.files().size(), 4U);

  store::keep("table", "larger than the limit", std::string(50000, 'x'));
  EXPECT_EQ(folder.files().size(), 4U);
  LimitedStore::limit_to("0");
  store::keep("tuning", "6", value);
  EXPECT_EQ(folder.files().size(), 2U);
  EXPECT_EQ(store::find("tuning", "1"), value);
  EXPECT_EQ(store::find("tuning", "6"), value);
}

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

TEST(Store, IgnoresTheEntryOfAnotherKey) {
  const TemporaryStore folder;
  store::keep("tuning", "one", "1");
  store::keep("tuning", "two", "2");
  const auto files = folder.files();
  const std::string first = contents(files.at(0));
  overwrite(files.at(0), contents(files.at(1)));
  overwrite(files.at(1), first);
  EXPECT_EQ(store::find("tuning", "one"), std::nullopt);
  EXPECT_EQ(store::find("tuning", "two"), std::nullopt);
}

TEST(Store, LeavesNothingBehindWhereItCannotWrite) {
  const TemporaryStore folder;
  store::keep("tuning", "key", "value");
  const fs::path path = folder.files().at(0);
  fs::remove(path);
  fs::create_directory(path);
  store::keep("tuning", "key", "value");
  EXPECT_EQ(store::find("tuning", "key"), std::nullopt);
  EXPECT_THAT(folder.files(), testing::IsEmpty());

  fs::remove_all("cache");
  overwrite("cache", "a file in the folder's place");
  store::keep("tuning", "key", "value");
  EXPECT_EQ(store::find("tuning", "key"), std::nullopt);
  EXPECT_EQ(contents("cache"), "a file in the folder's place");
}

TEST(Store, ShowsReadersAWholeEntryWhileOthersWrite) {
  const TemporaryStore folder;
  const std::string a(200000, 'a');
  const std::string b(100000, 'b');
  const auto write_and_read = [&](const std::string& value) {
    for (int round = 0; round < 30; ++round) {
      store::keep("program", "key", value);
      const auto found = store::find("program", "key");
      EXPECT_TRUE(found == a || found == b);
    }
  };
  std::thread other(write_and_read, a);
  write_and_read(b);
  other.join();
  EXPECT_EQ(folder.files().size(), 1U);
}

}  // namespace
}  // namespace clfft::test
