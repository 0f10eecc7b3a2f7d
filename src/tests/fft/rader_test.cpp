#include <gmock/gmock.h>

#include "support/checker.hpp"
#include "support/recipes.hpp"

namespace clfft::test {
namespace {

// The order of the elements and of the diagonal depends on how many of the first radices are coprime to the others.
TEST(Rader, IsRightWithAnyNumberOfCoprimeRadices) {
  for (const Problem& form : {c2c({1009}).f64(), r2c({1009}), c2r({2018})})
    for (const std::vector<Count>& radices : {std::vector<Count>{12, 12, 7}, {7, 12, 12}, {16, 9, 7}, {9, 7, 4, 4}}) {
      const Problem problem = form.on(Pose::gpu);
      const TestPlan plan(problem);
      choose_recipe(plan, info_of(problem.pose), [&](fft::Recipe& recipe) {
        recipe.tilings.front().radices = {radices};
        return recipe.tilings.size() == 1;
      });
      EXPECT_TRUE(solves(plan, problem, plan.callbacks())) << testing::PrintToString(radices);
    }
}

}  // namespace
}  // namespace clfft::test
