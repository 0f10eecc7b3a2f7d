#include "formats/checkpoint.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/temporary_folder.hpp"
#include "system/error.hpp"
#include "system/files.hpp"

namespace clfft::client {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

const std::string version_1 =
    "clFFT checkpoint 1 c01e55d80db836707b7f069cecf522d8 99836fdc12f79bceecf5a23b36e9a3ce\n1\n70\n3\n\0\n\xff"s;

class CheckpointFile : public testing::Test {
 protected:
  void expect_refusal(const std::string& content, const std::string& cause) const {
    std::ofstream("state", std::ios::binary) << content;
    EXPECT_THAT([&] { (void)checkpoint.load(); }, ThrowsMessage<Error>(HasSubstr(cause))) << content;
    EXPECT_EQ(read_file("state"), content);
  }

  test::TemporaryFolder folder;
  Checkpoint checkpoint{"state", {"task", "input"}};
};

TEST_F(CheckpointFile, ReadsAndWritesVersion1) {
  EXPECT_FALSE(checkpoint.load());
  checkpoint.save({"7", "", "\0\n\xff"s});
  EXPECT_EQ(read_file("state"), version_1);
  write_atomically("state", {version_1});
  EXPECT_THAT(checkpoint.load(), Optional(ElementsAre("7", "", "\0\n\xff"s)));
  checkpoint.remove();
  EXPECT_TRUE(std::filesystem::is_empty("."));
}

TEST_F(CheckpointFile, RefusesEveryChangedByteAndEveryTruncation) {
  for (std::size_t i = 0; i < version_1.size(); ++i) {
    std::string changed = version_1;
    changed[i] ^= 1;
    expect_refusal(changed, "damaged");
    expect_refusal(version_1.substr(0, i), "damaged");
  }
  expect_refusal(version_1 + '\n', "damaged");
  expect_refusal("clFFT checkpoint 2 and so on", "its version is \"2\"");
}

TEST_F(CheckpointFile, RefusesAnotherTask) {
  for (const Checkpoint::Parts& task : {Checkpoint::Parts{"task", "other"}, Checkpoint::Parts{"taski", "nput"}}) {
    Checkpoint("other", task).save({"1"});
    expect_refusal(read_file("other"), "another input");
  }
}

}  // namespace
}  // namespace clfft::client
