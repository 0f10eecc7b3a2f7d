// What setters change, what they refuse, and what a bake makes of the result.

#include <functional>

#include "support/checker.hpp"
#include "support/samples.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

using Sizes = std::vector<std::size_t>;

// All that the getters tell.
struct State {
  Sizes lengths, in_strides, out_strides;
  std::size_t in_distance = 0, out_distance = 0, batch = 1;
  clfftPrecision precision = CLFFT_SINGLE;
  clfftLayout in_layout = CLFFT_COMPLEX_INTERLEAVED, out_layout = CLFFT_COMPLEX_INTERLEAVED;
  clfftResultLocation location = CLFFT_INPLACE;
  clfftResultTransposed transposed = CLFFT_NOTRANSPOSE;
  float forward_scale = 1, backward_scale = 1;
  bool operator==(const State&) const = default;
};

State state_of(clfftPlanHandle plan) {
  clfftDim dim{};
  cl_uint rank = 0;
  require(clfftGetPlanDim(plan, &dim, &rank));
  State state{Sizes(rank), Sizes(rank), Sizes(rank)};
  require(clfftGetPlanLength(plan, dim, state.lengths.data()));
  require(clfftGetPlanInStride(plan, dim, state.in_strides.data()));
  require(clfftGetPlanOutStride(plan, dim, state.out_strides.data()));
  require(clfftGetPlanDistance(plan, &state.in_distance, &state.out_distance));
  require(clfftGetPlanBatchSize(plan, &state.batch));
  require(clfftGetPlanPrecision(plan, &state.precision));
  require(clfftGetLayout(plan, &state.in_layout, &state.out_layout));
  require(clfftGetResultLocation(plan, &state.location));
  require(clfftGetPlanTransposeResult(plan, &state.transposed));
  require(clfftGetPlanScale(plan, CLFFT_FORWARD, &state.forward_scale));
  require(clfftGetPlanScale(plan, CLFFT_BACKWARD, &state.backward_scale));
  return state;
}

TEST(PlanState, StartsPackedInPlaceAndUnbaked) {
  const TestPlan plan({17, 4, 3});
  State expected{{17, 4, 3}, {1, 17, 68}, {1, 17, 68}, 204, 204};
  expected.backward_scale = 1.0F / 204;
  EXPECT_EQ(state_of(plan), expected);
  std::size_t bytes = 0;
  EXPECT_TRUE(refused(clfftGetTmpBufSize(plan, &bytes), CLFFT_INVALID_OPERATION));
}

TEST(PlanState, NoSetterRecomputesAnotherField) {
  const TestPlan plan({16, 16});
  State expected = state_of(plan);
  expected.lengths = {149, 6};
  require(clfftSetPlanLength(plan, CLFFT_2D, expected.lengths.data()));
  require(clfftSetLayout(plan, expected.in_layout = CLFFT_REAL, expected.out_layout = CLFFT_HERMITIAN_PLANAR));
  require(clfftSetResultLocation(plan, expected.location = CLFFT_OUTOFPLACE));
  require(clfftSetPlanBatchSize(plan, expected.batch = 5));
  require(clfftSetPlanPrecision(plan, expected.precision = CLFFT_DOUBLE));
  require(clfftSetPlanTransposeResult(plan, expected.transposed = CLFFT_TRANSPOSED));
  require(clfftSetPlanScale(plan, CLFFT_FORWARD, expected.forward_scale = 3));
  EXPECT_EQ(state_of(plan), expected);

  clfftPlanHandle copy = 0;
  require(clfftCopyPlan(&copy, machine().context(), plan));
  EXPECT_EQ(state_of(copy), expected);
  require(clfftDestroyPlan(&copy));
}

TEST(PlanState, ChangingTheRankCutsOrExtendsTheLists) {
  const TestPlan plan({8, 4});
  require(clfftSetPlanDim(plan, CLFFT_3D));
  EXPECT_EQ(state_of(plan).lengths, (Sizes{8, 4, 0}));
  EXPECT_EQ(state_of(plan).in_strides, (Sizes{1, 8, 0}));
  EXPECT_TRUE(refused(bake(plan), CLFFT_INVALID_PLAN));

  require(clfftSetPlanDim(plan, CLFFT_1D));
  Sizes sizes{8, 4};
  require(clfftSetPlanLength(plan, CLFFT_2D, sizes.data()));
  EXPECT_TRUE(refused(clfftGetPlanInStride(plan, CLFFT_2D, sizes.data()), CLFFT_INVALID_ARG_INDEX));
  EXPECT_TRUE(refused(bake(plan), CLFFT_INVALID_PLAN));

  sizes = {0, 77};
  require(clfftGetPlanLength(plan, CLFFT_1D, sizes.data()));
  EXPECT_EQ(sizes, (Sizes{8, 77}));
}

TEST(PlanState, BakingKeepsAxesOfLengthOne) {
  const TestPlan plan({1, 64, 1});
  const State before = state_of(plan);
  require(bake(plan));
  EXPECT_EQ(state_of(plan), before);
}

TEST(PlanState, EverySetterUnbakesEvenWithTheSameValue) {
  const TestPlan plan({64});
  std::size_t length = 64;
  std::size_t stride = 1;
  const std::vector<std::function<clfftStatus()>> setters{
      [&] { return clfftSetPlanLength(plan, CLFFT_1D, &length); },
      [&] { return clfftSetPlanDim(plan, CLFFT_1D); },
      [&] { return clfftSetPlanInStride(plan, CLFFT_1D, &stride); },
      [&] { return clfftSetPlanOutStride(plan, CLFFT_1D, &stride); },
      [&] { return clfftSetPlanDistance(plan, 64, 64); },
      [&] { return clfftSetPlanBatchSize(plan, 1); },
      [&] { return clfftSetPlanScale(plan, CLFFT_FORWARD, 1); },
      [&] { return clfftSetPlanPrecision(plan, CLFFT_SINGLE); },
      [&] { return clfftSetLayout(plan, CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED); },
      [&] { return clfftSetResultLocation(plan, CLFFT_INPLACE); },
      [&] { return clfftSetPlanTransposeResult(plan, CLFFT_NOTRANSPOSE); },
      [&] { return clfftSetPlanScaleDouble(plan, CLFFT_FORWARD, 1); },
      [&] { return clfftSetPlanStorage(plan, CLFFT_INPUT, CLFFT_STORAGE_NATIVE); },
      [&] { return clfftSetPlanWindow(plan, CLFFT_INPUT, 0, nullptr, nullptr); },
      [&] { return clfftSetPlanEffort(plan, CLFFT_ESTIMATE); },
  };
  for (std::size_t i = 0; i < setters.size(); ++i) {
    require(bake(plan));
    require(setters[i]());
    EXPECT_FALSE(is_baked(plan)) << "setter " << i;
  }
}

TEST(PlanState, ARefusedCallChangesNothing) {
  const TestPlan plan({64});
  require(bake(plan));
  const State before = state_of(plan);
  Sizes sizes{4, 0, 4, 4};

  EXPECT_TRUE(refused(clfftSetPlanLength(plan, CLFFT_2D, sizes.data()), CLFFT_INVALID_ARG_VALUE));
  EXPECT_TRUE(refused(clfftSetPlanLength(plan, CLFFT_1D, nullptr), CLFFT_INVALID_HOST_PTR));
  EXPECT_TRUE(refused(clfftSetPlanInStride(plan, CLFFT_1D, nullptr), CLFFT_INVALID_HOST_PTR));
  for (const clfftDim dim : {clfftDim{}, ENDDIMENSION}) {
    EXPECT_TRUE(refused(clfftSetPlanDim(plan, dim), CLFFT_NOTIMPLEMENTED));
    EXPECT_TRUE(refused(clfftSetPlanLength(plan, dim, &sizes[2]), CLFFT_NOTIMPLEMENTED));
    EXPECT_TRUE(refused(clfftSetPlanInStride(plan, dim, sizes.data()), CLFFT_NOTIMPLEMENTED));
    EXPECT_TRUE(refused(clfftSetPlanOutStride(plan, dim, sizes.data()), CLFFT_NOTIMPLEMENTED));
  }
  EXPECT_TRUE(refused(clfftSetPlanPrecision(plan, CLFFT_SINGLE_FAST), CLFFT_NOTIMPLEMENTED));
  EXPECT_TRUE(refused(clfftSetPlanPrecision(plan, CLFFT_DOUBLE_FAST), CLFFT_NOTIMPLEMENTED));
  const std::vector<std::function<clfftStatus(bool)>> setters_of_enums{
      [&](bool zero) { return clfftSetPlanPrecision(plan, zero ? clfftPrecision{} : ENDPRECISION); },
      [&](bool zero) { return clfftSetResultLocation(plan, zero ? clfftResultLocation{} : ENDPLACE); },
      [&](bool zero) { return clfftSetPlanTransposeResult(plan, zero ? clfftResultTransposed{} : ENDTRANSPOSED); },
      [&](bool zero) { return clfftSetPlanScale(plan, zero ? clfftDirection{} : ENDDIRECTION, 2); },
  };
  for (const auto& set : setters_of_enums) {
    EXPECT_TRUE(refused(set(true), CLFFT_INVALID_ARG_VALUE));
    EXPECT_TRUE(refused(set(false), CLFFT_INVALID_ARG_VALUE));
  }
  EXPECT_TRUE(refused(clfftSetLayout(plan, CLFFT_REAL, ENDLAYOUT), CLFFT_INVALID_ARG_VALUE));

  EXPECT_EQ(state_of(plan), before);
  EXPECT_TRUE(is_baked(plan));
}

TEST(PlanState, EightPairsOfLayoutsExist) {
  const TestPlan plan({64});
  for (int in = CLFFT_COMPLEX_INTERLEAVED; in < ENDLAYOUT; ++in) {
    for (int out = CLFFT_COMPLEX_INTERLEAVED; out < ENDLAYOUT; ++out) {
      const auto [low, high] = std::minmax(in, out);
      const bool exists =
          high <= CLFFT_COMPLEX_PLANAR || (high == CLFFT_REAL && low > CLFFT_COMPLEX_PLANAR && low != CLFFT_REAL);
      EXPECT_EQ(clfftSetLayout(plan, static_cast<clfftLayout>(in), static_cast<clfftLayout>(out)),
                exists ? CLFFT_SUCCESS : CLFFT_NOTIMPLEMENTED)
          << in << " to " << out;
    }
  }
}

TEST(PlanState, BakingAgainEqualsBakingAfresh) {
  const TestPlan plan(several_passes().in_place());
  ASSERT_TRUE(solves(plan, several_passes().in_place()));
  const Problem larger = several_passes().in_place().times({40}).with_scratch();
  require(clfftSetPlanBatchSize(plan, 40));
  EXPECT_TRUE(solves(plan, larger));
  EXPECT_EQ(scratch_bytes(plan), scratch_bytes(TestPlan(larger)));

  require(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
  EXPECT_TRUE(solves(plan, several_passes().times({40})));
}

TEST(PlanState, AnotherBatchOfTheClassOrScaleOrAnEqualPlanCompilesNothing) {
  for (const Problem& problem : {one_pass().times({3}), several_passes().times({3})}) {
    const TestPlan plan(problem);
    require(bake(plan));
    const int before = usage().compiles;
    for (const Count batch : {2, 4}) {
      require(clfftSetPlanBatchSize(plan, static_cast<std::size_t>(batch)));
      EXPECT_TRUE(solves(plan, problem.times({batch})));
    }
    EXPECT_TRUE(is_solved(problem.scaled(7)));
    EXPECT_TRUE(is_solved(problem.offset(1, 2).with_spare_items(1)));
    EXPECT_EQ(usage().compiles, before) << problem;
  }
}

TEST(PlanState, ABatchOfZeroRunsAsOne) {
  const Problem problem = one_pass().times({1});
  const TestPlan plan(problem);
  require(clfftSetPlanBatchSize(plan, 0));
  EXPECT_TRUE(solves(plan, problem));
  EXPECT_EQ(state_of(plan).batch, 0U);
}

TEST(PlanState, DistancesMeanNothingInABatchOfOne) {
  const Problem problem = one_pass().times({1}).in_place();
  const TestPlan plan(problem);
  require(clfftSetPlanDistance(plan, 0, 3));
  EXPECT_TRUE(solves(plan, problem));
  require(clfftSetPlanBatchSize(plan, 2));
  EXPECT_TRUE(refused(bake(plan), CLFFT_INVALID_PLAN));
}

TEST(PlanState, TheFloatNearestToOneOverNMeansExactlyThat) {
  const Problem problem = c2c({1000}).f64();
  const TestPlan plan(problem);
  require(clfftSetPlanScale(plan, CLFFT_BACKWARD, 1.0F / 1000));
  EXPECT_TRUE(solves(plan, problem));

  double scale = 0;
  require(clfftSetPlanScale(plan, CLFFT_BACKWARD, 0.1F));
  require(clfftGetPlanScaleDouble(plan, CLFFT_BACKWARD, &scale));
  EXPECT_EQ(scale, static_cast<double>(0.1F));
  require(clfftSetPlanScaleDouble(plan, CLFFT_BACKWARD, 0.1));
  require(clfftGetPlanScaleDouble(plan, CLFFT_BACKWARD, &scale));
  EXPECT_EQ(scale, 0.1);
}

}  // namespace
}  // namespace clfft::test
