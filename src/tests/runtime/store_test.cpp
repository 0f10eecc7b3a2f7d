#include "runtime/store.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "runtime/temporary_store.hpp"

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
