#include <gmock/gmock.h>

#include "support/checker.hpp"
#include "support/recipes.hpp"

namespace clfft::test {
namespace {

// A long first factor takes several butterflies.
void expect_right_when_split(const Problem& form, bool long_first) {
  const Problem problem = form.on(Pose::gpu_16k);
  const TestPlan plan(problem);
  choose_recipe(plan, info_of(problem.pose), [&](const fft::Recipe& recipe) {
    const auto& sweeps = recipe.decomposition.front().sweeps;
    return sweeps.size() == 1 && sweeps[0].size() == 2 && sweeps[0][1].axis == 0 &&
           (sweeps[0][0].length > 31) == long_first;
  });
  EXPECT_TRUE(solves(plan, problem, plan.callbacks()));
  EXPECT_EQ(scratch_bytes(plan), 0U) << problem;
}

TEST(OddReals, MayBeSplitWithinOneSweep) {
  for (const Problem& form :
       {r2c({315}).counted(), c2r({315}).planar(Sides::input), r2c({99}).in_place(), c2r({165}).in_place().f64(),
        real_filter({105}, {9}, CLFFT_CIRCULAR), r2c({135}).padded({3}, {60}).cropped({2}, {30})})
    for (const bool long_first : {false, true}) expect_right_when_split(form, long_first);
  expect_right_when_split(r2c({75}).padded({3}, {60}).cropped({2}, {30}), false);
}

}  // namespace
}  // namespace clfft::test
