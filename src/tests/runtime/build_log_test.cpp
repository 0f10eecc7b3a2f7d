#include "runtime/opencl/build_log.hpp"

#include <gtest/gtest.h>

namespace clfft::runtime {
namespace {

TEST(BuildLog, FollowsTheDirectivesThatTheCompilerIgnored) {
  const std::string source = "ours\n#line 1 \"pre-callback\"\na\nb\n#line 1 \"post-callback\"\nc\n#line 40\nd\n";
  EXPECT_EQ(with_lines_renumbered("<kernel>:1:2: w\n<kernel>:4:1: x\n<kernel>:6:9: y\n<kernel>:8:1: z", source),
            "<kernel>:1:2: w\npre-callback:2:1: x\npost-callback:1:9: y\npost-callback:40:1: z");
  EXPECT_EQ(with_lines_renumbered("pre-callback:4:1: x <kernel>:", source), "pre-callback:4:1: x <kernel>:");
}

TEST(BuildLog, TakesAnyNameAndNumberThatADirectiveGives) {
  EXPECT_EQ(with_lines_renumbered("<kernel>:2: x", "#line 2 \"my<kernel>\"\na\n"), "my<kernel>:2: x");
  EXPECT_EQ(with_lines_renumbered("<kernel>:3", "#line 9223372036854775807\na\nb\n"), "<kernel>:9223372036854775808");
}

}  // namespace
}  // namespace clfft::runtime
