// Frames, overlap-add, powers, centred sides, integers and banks of filters, against their definitions.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <span>

#include "support/full.hpp"
#include "support/signals/pipeline.hpp"

namespace clfft::test {
namespace {

using enum Pipeline::Kind;

// The jobs for which the stages were made, and the words that show that each is fused.
TEST(Pipelines, AreOnePassEach) {
  const Frames frames{.samples = 30'000, .hop = 100, .window = uneven_window(400), .padding = 200};
  const Frames taps{.samples = 20'000, .hop = 256, .window = uneven_window(2048), .taps = 8};
  for (const auto& [pipeline, words] : std::initializer_list<std::pair<Pipeline, const char*>>{
           {{.kind = real_forward, .lengths = {400}, .frames = frames, .power = Power{}}, "power"},
           {{.kind = real_forward, .lengths = {400}, .frames = frames, .power = Power{.group = 7}}, "summed over 7"},
           {{.kind = real_backward, .lengths = {400}, .frames = frames, .overlap_add = true}, "overlap-add"},
           {{.lengths = {256}, .frames = taps, .storage = CLFFT_STORAGE_INT8}, "sums of 8"},
           {{.kind = complex_filter, .lengths = {300'000}, .filter = {{}, {9}}}, "frames of"}}) {
    EXPECT_TRUE(follows_its_definition(pipeline, {words, "scratch: 0 bytes"}));
  }
}

// Tens of thousands of frames take several levels of partial sums, and lose no accuracy in them.
TEST(Pipelines, SumManyFrames) {
  EXPECT_TRUE(follows_its_definition({.kind = real_forward,
                                      .lengths = {8},
                                      .pose = Pose::gpu,
                                      .frames = Frames{.samples = 40'000, .hop = 1},
                                      .power = Power{.group = CLFFT_ALL_FRAMES}},
                                     {"pass 3"}));
  EXPECT_TRUE(follows_its_definition({.kind = real_forward,
                                      .lengths = {256},
                                      .pose = Pose::gpu,
                                      .frames = Frames{.samples = 300'000, .hop = 128, .remove_mean = true},
                                      .power = Power{.one_sided = true, .group = 1001}},
                                     {"in pairs"}));
}

// A work-item can update the carry in place only if the hop keeps its elements among themselves.
TEST(Pipelines, AddOverlapsAtAnyHop) {
  for (const cl_ulong hop : {20, 33})
    EXPECT_TRUE(follows_its_definition({.lengths = {100},
                                        .pose = Pose::gpu,
                                        .frames = Frames{.samples = 100 + 9 * hop, .hop = hop},
                                        .overlap_add = true}));
}

// Hann's window is zero at its first sample, of which no frame then knows anything.
TEST(Pipelines, InvertAHannWindowWithoutPadding) {
  constexpr cl_ulong length = 64, samples = 256;
  Frames frames{.samples = samples, .hop = length / 4, .window = std::vector<double>(length)};
  for (cl_ulong n = 0; n < length; ++n)
    frames.window[n] = std::pow(std::sin(std::numbers::pi * static_cast<double>(n) / length), 2);
  const Fft there = Fft::stft(machine().context(), length, frames),
            back = Fft::istft(machine().context(), length, frames);
  ASSERT_EQ(there.spectrum_count(), 13U);
  const cl::Buffer signal = upload(std::vector(samples, 1.0F)),
                   spectra = upload(std::vector<float>(std::size_t{13} * 33 * 2));
  there.forward(machine().queue(), signal(), spectra());
  back.backward(machine().queue(), spectra(), signal());
  const std::vector<float> result = download<float>(signal);
  EXPECT_EQ(result[0], 0);
  // The next sample was multiplied by 0.0024, and its error is divided by that.
  EXPECT_THAT(std::span(result).subspan(1), testing::Each(testing::FloatNear(1, 1e-4F)));
  EXPECT_THAT(std::span(result).subspan(16, samples - 32), testing::Each(testing::FloatNear(1, 1e-6F)));
}

class DrawnPipeline : public testing::TestWithParam<std::uint64_t> {};

TEST_P(DrawnPipeline, FollowsItsDefinition) { EXPECT_TRUE(follows_its_definition(random_pipeline(GetParam()))); }

INSTANTIATE_TEST_SUITE_P(Seed, DrawnPipeline, testing::Range<std::uint64_t>(0, 21));

class PipelineOnDrawnDevice : public testing::TestWithParam<std::uint64_t> {};

TEST_P(PipelineOnDrawnDevice, FollowsItsDefinition) {
  Pipeline pipeline = random_pipeline(1000 + GetParam());
  pipeline.pose = roomy_drawn_pose(GetParam());
  EXPECT_TRUE(follows_its_definition(pipeline));
}

INSTANTIATE_TEST_SUITE_P(Seed, PipelineOnDrawnDevice, testing::Range<std::uint64_t>(0, 6));

class ManyDrawnPipelines : public FullTest<std::uint64_t> {};

TEST_P(ManyDrawnPipelines, FollowTheirDefinitions) { EXPECT_TRUE(follows_its_definition(random_pipeline(GetParam()))); }

INSTANTIATE_TEST_SUITE_P(Full, ManyDrawnPipelines, testing::Range<std::uint64_t>(21, 700));

}  // namespace
}  // namespace clfft::test
