// Measured choices in the store. The texts here are formats 1 and 2 as users have it on disk, so they must never
// change.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "fft/recipe.hpp"
#include "runtime/store.hpp"
#include "runtime/temporary_store.hpp"
#include "support/checker.hpp"

namespace clfft::test {
namespace {

using testing::HasSubstr;

std::string key_for(Count length, const char* device) {
  return fmt::format(
      "{0}\ndevice {2}\nproblem 0 0 0 0\nside 0 0 -1\nside 0 0 -1\naxis {1} 1 1 1 0 {1} 1 0 {1}\n"
      "rank 1 distances {1} {1}",
      info_of(Pose::real).identity, length, device);
}

TEST(StoredTuning, OfFormatOneIsFollowed) {
  const TemporaryStore store;
  runtime::store::keep("tuning", key_for(210, "0 256 49152 4"),
                       "recipe 1\nlanes 1\nsegment 0\nsweep 0 6\nsweep 0 35\ntiling 32 -1 0 1 1 35 1\nradices 2 3\n"
                       "tiling 64 -1 0 0 6 1 2\nradices 7 5\n");
  const Problem problem = c2c({210}).on(Pose::gpu);
  const TestPlan plan(problem);
  EXPECT_TRUE(solves(plan, problem));
  EXPECT_THAT(description(plan), HasSubstr("6 (2*3); 35 columns, 32 work-items, staged out"));
  EXPECT_THAT(description(plan), HasSubstr("35 (7*5); 12 columns, 64 work-items"));
}

TEST(StoredTuning, WithABrokenNumberIsNoRecipe) {
  EXPECT_TRUE(fft::recipe_from_text("recipe 1\nlanes 4 \n"));
  for (const std::string last : {"-", "99999999999999999999", "x"})
    EXPECT_FALSE(fft::recipe_from_text("recipe 1\nlanes 4 " + last + "\n")) << last;
}

TEST(StoredTuning, IsWrittenByAMeasuringBake) {
  const TemporaryStore store;
  require(bake(TestPlan(c2c({6}).on(Pose::serial_gpu).measured())));
  EXPECT_THAT(runtime::store::find("tuning", key_for(6, "0 1 49152 4") + "\nclass 0").value_or(""),
              testing::StartsWith("recipe 2\n"));
}

TEST(StoredTuning, OfFormatOneServesEachClassUntilThatIsTuned) {
  const TemporaryStore store;
  const std::string key = key_for(330, "0 256 49152 4");
  runtime::store::keep("tuning", key,
                       "recipe 1\nlanes 1\nsegment 0\nsweep 0 330\ntiling 32 -1 0 0 1 1\nradices 2 3 5 11\n");
  runtime::store::keep("tuning", key + "\nclass 4",
                       "recipe 2\nlanes 1\nlag 0\nsegment 0\nsweep 0 330\ntiling 32 -1 0 0 1 1\nradices 11 5 3 2\n");
  const auto described = [](Count batch) { return description(TestPlan(c2c({330}).times({batch}).on(Pose::gpu))); };
  for (const Count batch : {1, 50, 200, 1000}) EXPECT_THAT(described(batch), HasSubstr("(2*3*5*11)")) << batch;
  EXPECT_THAT(described(10000), HasSubstr("(11*5*3*2)"));
}

}  // namespace
}  // namespace clfft::test
