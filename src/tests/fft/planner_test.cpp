// The planner is a pure function of a problem and a description of the device, so these tests open no device.
#include "fft/planner/planner.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "fft/kernel/program.hpp"

namespace clfft::fft {
namespace {

using runtime::DeviceInfo;
using testing::HasSubstr;
using testing::Not;

constexpr Count kib = 1024, mib = kib * kib, many = 10000;

DeviceInfo gpu(Count local_bytes = 224 * kib, Count group_size = 1024) {
  return {.compute_units = 100,
          .max_group_size = group_size,
          .local_bytes = local_bytes,
          .cache_bytes = 4 * mib,
          .max_buffer_bytes = Count{1} << 36};
}

DeviceInfo cpu(Count vector_bytes = 32) {
  DeviceInfo device = gpu(512 * kib, 4096);
  device.is_cpu = true;
  device.vector_bytes = vector_bytes;
  device.cache_bytes = 32 * mib;
  return device;
}

// Packed and out of place.
Problem packed(const std::vector<Count>& lengths, Count batch = 1, Kind kind = Kind::complex) {
  Problem problem;
  problem.kind = kind;
  if (kind == Kind::real_forward) problem.in.layout = Layout::real;
  if (kind == Kind::real_backward) problem.out.layout = Layout::real;
  Count in = 1;
  Count out = 1;
  for (const Count length : lengths) {
    const auto stored = [&](Kind halving) { return kind == halving && problem.axes.empty() ? length / 2 + 1 : length; };
    const Count read = stored(Kind::real_backward), written = stored(Kind::real_forward);
    problem.axes.push_back({length, {in, {0, read}}, {out, {0, written}}});
    in *= read;
    out *= written;
  }
  problem.batch_axes.push_back({batch, {in, {0, batch}}, {out, {0, batch}}});
  return normalised(problem);
}

std::size_t passes(const Problem& problem, const DeviceInfo& device) { return plan(problem, device).launch_count(); }

std::string source(const Problem& problem, const DeviceInfo& device) {
  return write_code(problem, plan(problem, device), device).source;
}

// Seeded, and uniform in the logarithm.
std::vector<Count> random_lengths(std::size_t count, double bits) {
  std::mt19937_64 generator(count);
  std::vector<Count> lengths(count);
  for (Count& length : lengths) length = std::lround(std::exp2(1 + (bits - 1) * std::ldexp(generator(), -64)));
  return lengths;
}

TEST(Planner, TakesOnePassAndNoScratchWhereATileFits) {
  for (const Problem& problem :
       {packed({16384}, many), packed({6000}, many), packed({1009}, many), packed({1019}, many), packed({64, 64}, many),
        packed({8192}, many, Kind::real_forward), packed({4096}, many, Kind::convolution)}) {
    const Schedule schedule = plan(problem, gpu());
    EXPECT_EQ(schedule.passes.size(), 1U) << describe(schedule, 1);
    EXPECT_EQ(schedule.scratch_bytes(1000), 0);
  }
}

TEST(Planner, SplitsAnAxisToSaveAPass) {
  EXPECT_EQ(passes(packed({256, 256, 256}), gpu()), 2U);
  EXPECT_EQ(passes(packed({1 << 20}), gpu()), 2U);
}

TEST(Planner, ChoosesTheMethodByTheLength) {
  const auto method = [](Count length) { return describe(plan(packed({length}, many), gpu()), 1); };
  EXPECT_THAT(method(17), HasSubstr("17 (17)"));
  EXPECT_THAT(method(1009), HasSubstr("Rader"));      // 1008 = 16 * 9 * 7
  EXPECT_THAT(method(1019), HasSubstr("Bluestein"));  // 1018 = 2 * 509
}

TEST(Planner, LeavesOutTwiddlesBetweenCoprimeRadicesOfRader) {
  const auto twiddled_steps = [](Count length, const std::vector<Count>& radices) {
    const Problem problem = packed({length}, many);
    Recipe recipe = plan(problem, gpu()).recipe;
    recipe.tilings.at(0).radices = {radices};
    const Schedule schedule = follow(recipe, problem, gpu());
    return std::ranges::count(schedule.passes.at(0).sweeps.at(0).steps, true, &Step::twiddled);
  };
  EXPECT_EQ(twiddled_steps(1009, {16, 9, 7}), 0);
  EXPECT_EQ(twiddled_steps(1009, {7, 12, 12}), 2);  // one there, and one back
  EXPECT_EQ(twiddled_steps(1009, {12, 12, 7}), 4);
  EXPECT_EQ(twiddled_steps(1008, {16, 9, 7}), 2);
}

// Each argument adds to the time of a launch.
TEST(Planner, GivesAKernelItsArraysItsTablesAndOneStruct) {
  for (const Kind kind : {Kind::real_forward, Kind::real_backward}) {
    const std::string text = source(packed({1024}, many, kind), gpu());
    const std::string kernel = text.substr(text.find("void clfft_pass1("));
    EXPECT_EQ(std::ranges::count(kernel.substr(0, kernel.find(')')), ','), 3) << kernel.substr(0, 300);
  }
}

TEST(Planner, TakesHalfVectorsWhereACoreSplitsWholeOnes) {
  DeviceInfo device = cpu(64);
  EXPECT_EQ(plan(packed({4096}, many), device).recipe.lanes, 16);
  device.splits_wide_vectors = true;
  EXPECT_EQ(plan(packed({4096}, many), device).recipe.lanes, 8);
}

TEST(Planner, TakesLargerTilesOnAmdsProcessors) {
  DeviceInfo device = cpu(64);
  device.compute_units = 2;
  device.local_bytes = 2048 * kib;
  const std::size_t usual = passes(packed({1 << 24}), device);
  device.is_amd_cpu = true;
  EXPECT_LT(passes(packed({1 << 24}), device), usual);
}

TEST(Planner, StaysWithinTheDevicesLimits) {
  for (const DeviceInfo& device : {gpu(), gpu(16 * kib, 64), gpu(kib, 1), cpu(16), cpu(64)}) {
    for (const Count length : random_lengths(25, 22)) {
      const Schedule schedule = plan(packed({length}), device);
      for (const Pass& pass : schedule.passes) {
        EXPECT_LE(pass.threads(), device.is_cpu ? 1 : device.max_group_size);
        for (const Sweep& sweep : pass.sweeps)
          EXPECT_LE(8 * (sweep.tile.size * schedule.recipe.lanes + pass.block_size), device.local_bytes) << length;
      }
    }
  }
}

TEST(Planner, KeepsScratchWithinItsBounds) {
  for (const DeviceInfo& device : {gpu(), gpu(16 * kib), cpu()}) {
    for (const Count least : random_lengths(15, 24)) {
      const Count smooth = smooth_numbers_from(least).front();
      for (const Kind kind : {Kind::complex, Kind::real_forward}) {
        EXPECT_LE(plan(packed({smooth}, 3, kind), device).scratch_bytes(3), smooth * 3 * 8) << smooth;
        EXPECT_LE(plan(packed({least}, 3, kind), device).scratch_bytes(3), least * 4 * 3 * 8) << least;
      }
      EXPECT_LE(plan(packed({30, smooth}, 1, Kind::real_forward), device).scratch_bytes(1), smooth * 30 * 8) << smooth;
    }
  }
}

TEST(Planner, PrefersScratchThatABufferCanHold) {
  Problem problem = packed({2048, 2048, 1120});
  problem.in_place = true;
  problem.in.layout = problem.out.layout = Layout::planar;
  DeviceInfo device = gpu();
  device.max_buffer_bytes = 20'000 * mib;
  EXPECT_EQ(plan(problem, device).scratch_bytes(1), 0);
}

DeviceInfo hopper() {
  DeviceInfo device = gpu();
  device.cache_bytes = 48 * mib;
  device.has_ptx = device.groups_can_wait = true;
  device.unit = {32, 4, 512, 255, 64, 32, 224 * kib};
  return device;
}

TEST(Planner, SpreadsASingleTransformOverTheDevice) {
  const auto groups = [](Count batch) { return plan(packed({128, 128}, batch), hopper()).passes.front().groups(1); };
  EXPECT_GE(groups(1), 8);
  EXPECT_EQ(groups(10000), 1);
}

TEST(Planner, JoinsPassesWhileAFewItemsFitTheCache) {
  const Schedule joined = plan(packed({384, 384}, 1000), hopper());
  EXPECT_EQ(joined.launch_count(), 1U);
  EXPECT_EQ(joined.passes.size(), 2U);
  EXPECT_LT(joined.scratch_bytes(1000), 48 * mib);
  EXPECT_FALSE(plan(packed({6000, 6000}, 4), hopper()).is_joined());

  DeviceInfo portable = hopper();
  portable.groups_can_wait = false;
  EXPECT_FALSE(plan(packed({384, 384}, 1000), portable).is_joined());
  EXPECT_FALSE(follow(joined.recipe, packed({384, 384}, 1000), portable).is_joined());
}

TEST(Planner, WritesTheSameKernelsForEveryBatchOfAClass) {
  for (const DeviceInfo& device : {gpu(), cpu()})
    for (const Count length : {12, 1000, 100000}) {
      std::map<int, std::string> by_class;
      for (Count batch = 1; batch < 10'000'000; batch *= 3) {
        const Problem problem = packed({length}, batch);
        const std::string text = source(problem, device);
        EXPECT_EQ(by_class.emplace(size_class(problem, device), text).first->second, text) << length << " " << batch;
      }
      EXPECT_LE(by_class.size(), 5U);
    }
}

TEST(Planner, UsesWideIndicesOnlyWhereTheyAreNeeded) {
  EXPECT_THAT(source(packed({1024}, 1 << 24), gpu()), Not(HasSubstr("(long)")));
  EXPECT_THAT(source(packed({2048, 2048, 2048}), gpu()), HasSubstr("(long)"));
}

TEST(Planner, WritesHintsOnlyWhereTheyAreAllowed) {
  DeviceInfo vector_device = cpu();
  DeviceInfo nvidia = gpu();
  EXPECT_THAT(source(packed({1000}), vector_device), Not(HasSubstr("__builtin")));
  EXPECT_THAT(source(packed({1000}), nvidia), Not(HasSubstr("asm")));
  vector_device.allows_extras = nvidia.allows_extras = nvidia.has_ptx = true;
  EXPECT_THAT(source(packed({1000}), vector_device), HasSubstr("__builtin"));
  EXPECT_THAT(source(packed({1000}), nvidia), HasSubstr("asm"));
}

TEST(Planner, OffersDistinctCandidatesThatSurviveBeingStored) {
  for (const DeviceInfo& device : {gpu(), hopper(), cpu()}) {
    const Problem problem = packed({360, 1000}, 1, Kind::real_forward);
    const std::vector<Recipe> recipes = candidates(problem, device, 8);
    ASSERT_EQ(recipes.size(), 8U);
    EXPECT_EQ(recipes.front(), plan(problem, device).recipe);
    for (const Recipe& recipe : recipes) {
      EXPECT_EQ(std::ranges::count(recipes, recipe), 1);
      EXPECT_EQ(recipe_from_text(to_text(recipe)), recipe);
    }
  }
}

TEST(Recipe, RefusesOtherVersionsAndMalformedText) {
  for (const char* text : {"", "recipe 3\n", "recipe 1\nsweep 0 8\n", "recipe 1\nsegment x\n", "recipe 1\nspice 1\n",
                           "recipe 1\nsegment 0\nsweep -1 2\n", "recipe 1\nlanes 4294967297\n"})
    EXPECT_EQ(recipe_from_text(text), std::nullopt) << text;
}

}  // namespace
}  // namespace clfft::fft
