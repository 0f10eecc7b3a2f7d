// Every family of kernels at a small size, in both mappings, for Oclgrind to watch.

#include "support/checker.hpp"
#include "support/sample_plans.hpp"
#include "support/signals/pipeline.hpp"

namespace clfft::test {
namespace {

using enum Pose;

class SimulatedOperator : public testing::TestWithParam<SamplePlan> {};

// The two mappings have different kernels, so each is the other's reference.
TEST_P(SimulatedOperator, GivesTheSameInEachMapping) {
  const Arrays on_cpu = GetParam().outcome(narrow_cpu);
  for (const Pose pose : {gpu, cramped_gpu}) EXPECT_TRUE(agree(GetParam().outcome(pose), on_cpu)) << name_of(pose);
}

std::vector<SamplePlan> operator_sample_plans() {
  std::vector<SamplePlan> all = sample_plans();
  std::erase_if(all, std::mem_fn(&SamplePlan::is_transform));
  return all;
}

INSTANTIATE_TEST_SUITE_P(Quick, SimulatedOperator, testing::ValuesIn(operator_sample_plans()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Full, SimulatedOperator, testing::ValuesIn(rarer_sample_plans()),
                         testing::PrintToStringParamName());

std::vector<Problem> transforms_on(std::initializer_list<Pose> poses) {
  const std::vector problems{
      c2c({8}).times({70}),
      c2c({360}).times({3}).in_place().counted(),
      c2c({37}).times({9}).f64(),     // Rader
      c2c({83}).times({5}).planar(),  // Bluestein
      c2c({12, 10}).times({3}).in_place().transposed(),
      c2c({64}).times({5}).half().padded({3}, {50}).cropped({1}, {40}),
      r2c({300}).times({3}).in_place(),
      r2c({45}).times({9}),
      c2r({20, 6}).times({3}),
      trig({12, 9}, {CLFFT_DCT_II, CLFFT_DST_IV}).times({3}),
      trig({33}, {CLFFT_DCT_I}).times({9}),
      real_filter({100}, {7}, CLFFT_LINEAR_SAME).times({3}),
  };
  std::vector<Problem> posed;
  for (const Pose pose : poses)
    for (const Problem& problem : problems) posed.push_back(problem.on(pose));
  return posed;
}

class SimulatedTransform : public testing::TestWithParam<Problem> {};

TEST_P(SimulatedTransform, MatchesFftw) { EXPECT_TRUE(is_solved(GetParam())); }

INSTANTIATE_TEST_SUITE_P(Quick, SimulatedTransform, testing::ValuesIn(transforms_on({gpu, cramped_gpu})), test_name);
INSTANTIATE_TEST_SUITE_P(Full, SimulatedTransform,
                         testing::ValuesIn(transforms_on({narrow_cpu, cramped_cpu, serial_gpu})), test_name);

// Those that take turns share their carry among work-items.
std::vector<Pipeline> pipelines_on(Pose pose) {
  using enum Pipeline::Kind;
  const auto frames = [](cl_ulong hop) {
    return Frames{.samples = 900, .hop = hop, .window = uneven_window(128), .padding = 64, .ends = CLFFT_ENDS_ODD};
  };
  const Frames taps{.samples = 700, .hop = 64, .remove_mean = true, .taps = 3};
  return {{.kind = real_backward, .lengths = {128}, .pose = pose, .frames = frames(32), .overlap_add = true},
          {.kind = real_backward, .lengths = {128}, .pose = pose, .frames = frames(45), .overlap_add = true},
          {.kind = real_forward, .lengths = {128}, .pose = pose, .frames = frames(32), .power = Power{.group = 20}},
          {.lengths = {64}, .pose = pose, .frames = taps, .centred_output = true, .storage = CLFFT_STORAGE_INT8},
          {.kind = real_filter, .lengths = {1732}, .pose = pose, .filter = {{}, {47}, CLFFT_REAL, CLFFT_LINEAR_FULL}}};
}

class SimulatedPipeline : public testing::TestWithParam<Pipeline> {};

TEST_P(SimulatedPipeline, FollowsItsDefinition) { EXPECT_TRUE(follows_its_definition(GetParam())); }

INSTANTIATE_TEST_SUITE_P(Quick, SimulatedPipeline, testing::ValuesIn(pipelines_on(gpu)));
INSTANTIATE_TEST_SUITE_P(Full, SimulatedPipeline, testing::ValuesIn(pipelines_on(narrow_cpu)));

class SimulatedQuickPlan : public testing::TestWithParam<Pose> {};

// Sweeps with and without Bluestein, a move, and gathers.
TEST_P(SimulatedQuickPlan, MatchesItsReference) {
  EXPECT_TRUE(is_solved(r2c({34, 6}).times({2}).quick().on(GetParam())));
  EXPECT_TRUE(follows_its_definition({.kind = Pipeline::Kind::real_forward,
                                      .lengths = {16},
                                      .pose = GetParam(),
                                      .frames = Frames{.samples = 90, .hop = 8, .remove_mean = true},
                                      .power = Power{.group = 3},
                                      .is_quick = true}));
}

INSTANTIATE_TEST_SUITE_P(Quick, SimulatedQuickPlan, testing::Values(gpu));
INSTANTIATE_TEST_SUITE_P(Full, SimulatedQuickPlan, testing::Values(cramped_gpu, narrow_cpu));

// Oclgrind reports in its log and not in its status, so this shows that the log is heard.
TEST(Control, ARaceIsReported) {
  const cl::Program program(machine().context, "kernel void race(global int* n) { *n = get_global_id(0); }", true);
  cl::CommandQueue queue = machine().queue;
  const cl::Buffer word = upload(std::vector{7});
  cl::KernelFunctor<cl::Buffer>(program, "race")(cl::EnqueueArgs(queue, 2), word);
  EXPECT_LT(download<int>(word).front(), 2);
}

}  // namespace
}  // namespace clfft::test
