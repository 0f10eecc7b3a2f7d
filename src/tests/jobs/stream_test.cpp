// Batches on the host, streamed through two devices.

#include "jobs/harness.hpp"
#include "support/checker.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

constexpr float untouched = 77;

// One side of a problem in single precision, with `untouched` wherever it has no element.
struct HostSide {
  HostSide(const Problem& problem, clfftSide side)
      : offsets(offsets_of(problem.extents(side), problem.strides(side))),
        width(problem.is_real(side) || problem.side(side).planar ? 1 : 2),
        real(width * (std::ranges::max(offsets) + 1), untouched),
        imaginary(problem.side(side).planar ? real.size() : 0, untouched) {}

  void store(const Values& values) {
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      real[width * offsets[i]] = static_cast<float>(values[i].real());
      if (float* const part = imaginary_part(i)) *part = static_cast<float>(values[i].imag());
    }
  }

  [[nodiscard]] Values load() {
    Values values(offsets.size());
    for (std::size_t i = 0; i < offsets.size(); ++i)
      values[i] = {real[width * offsets[i]], imaginary_part(i) ? *imaginary_part(i) : 0};
    return values;
  }

  [[nodiscard]] float* imaginary_part(std::size_t i) {
    if (!imaginary.empty()) return &imaginary[offsets[i]];
    return width == 2 ? &real[2 * offsets[i] + 1] : nullptr;
  }

  Counts offsets;
  std::size_t width;
  std::vector<float> real, imaginary;
};

class StreamedBatch : public Jobs, public testing::WithParamInterface<Problem> {};

TEST_P(StreamedBatch, MatchesFftwAndKeepsTheGaps) {
  const Problem& problem = GetParam();
  const clfftDirection direction = problem.directions().back();
  HostSide in(problem, CLFFT_INPUT), out(problem, CLFFT_OUTPUT);
  in.store(random_values(std::ssize(in.offsets), problem.is_real(CLFFT_INPUT), false, 1));
  const Values input = in.load();  // inputs may overlap
  const bool in_place = problem.placement == Placement::in_place;
  if (in_place) std::ranges::copy(in.real, out.real.begin());

  std::vector<cl_ulong> told;
  Stream stream{.input = {}, .output = out.real, .direction = direction, .output_imaginary = out.imaginary};
  if (!in_place) std::tie(stream.input, stream.input_imaginary) = std::tie(in.real, in.imaginary);
  stream.progress = [&](cl_ulong done, cl_ulong) { told.push_back(done); };
  stream.chunk_bytes = 1000;
  JobQueue(devices).stream(TestPlan(problem), stream);

  EXPECT_TRUE(is_right(problem, direction, input, out.load()));
  HostSide without_gaps(problem, CLFFT_OUTPUT);
  without_gaps.store(out.load());
  EXPECT_TRUE(out.real == without_gaps.real);
  EXPECT_GT(told.size(), 2U);
  EXPECT_TRUE(std::ranges::is_sorted(told));
  EXPECT_EQ(told.back(), problem.batch.back());
}

INSTANTIATE_TEST_SUITE_P(Jobs, StreamedBatch,
                         testing::Values(c2c({16}).times({103}).in_place(), r2c({30}).times({50}).in_place(),
                                         c2c({6, 5}).times({41}).planar().strided({1, 6, 11}, {2, 13, 70}),
                                         real_filter({20}, {5}, CLFFT_LINEAR_FULL).times({64})),
                         test_name);

class Streams : public Jobs {
 protected:
  Fft plan = std::move(Fft(machine().context(), {16}).set_batch(100));
  std::vector<std::complex<float>> batch = std::vector<std::complex<float>>(1600, 1);
};

TEST_F(Streams, RefuseWhatCannotBeCutAndChangeNothing) {
  const JobQueue jobs(devices);
  const auto streaming = [&](const Stream& stream) { return [&, stream] { jobs.stream(plan, stream); }; };
  EXPECT_THAT(streaming({{}, {batch.data(), 1599}}), fails_with(CLFFT_INVALID_BUFFER_SIZE, "holds 12792 bytes"));
  plan.set_placement(CLFFT_OUTOFPLACE);
  EXPECT_THAT(streaming({batch, batch}), fails_with(CLFFT_INVALID_ARG_VALUE, "overlaps"));
  plan.set_placement(CLFFT_INPLACE)
      .set_strides(CLFFT_INPUT, {100})
      .set_strides(CLFFT_OUTPUT, {100})
      .set_distances(1, 1);
  EXPECT_THAT(streaming({{}, batch}), fails_with(CLFFT_INVALID_PLAN, "the next begins 8 bytes on"));
  plan.set_callback(PRECALLBACK, {"f", ""});
  EXPECT_THAT(streaming({{}, batch}), fails_with(CLFFT_NOTIMPLEMENTED, "callbacks"));
  EXPECT_THAT(batch, testing::Each(std::complex<float>(1)));
}

TEST_F(Streams, ReportAFailedChunkAndCanBeRunAgain) {
  const JobQueue jobs(devices);
  const Stream stream{.input = {}, .output = batch, .chunk_bytes = 1};
  {
    const Fault fault(10, "clEnqueueNDRangeKernel");
    EXPECT_THAT([&] { jobs.stream(plan, stream); }, fails_with(CLFFT_OUT_OF_HOST_MEMORY, "launching"));
  }
  std::ranges::fill(batch, 1);
  jobs.stream(plan, stream);
  EXPECT_EQ(std::ranges::count(batch, std::complex<float>(16)), 100);
  EXPECT_FALSE(jobs.take_within(0)) << "a stream's chunks are not the caller's jobs";
}

TEST_F(Streams, NeedNoMoreDeviceMemoryForALongerBatch) {
  constexpr std::size_t items = 1 << 20, pinned_bytes = 8 << 20;
  batch.assign(16 * items, 1);
  const std::size_t before = usage().buffer_bytes;
  JobQueue(devices, 0, 1).stream(plan.set_batch(items), {.input = {}, .output = batch, .chunk_bytes = 1 << 20});
  EXPECT_LT(usage().buffer_bytes - before, 2 * (pinned_bytes + (2 << 20)));
  EXPECT_EQ(std::ranges::count(batch, std::complex<float>(16)), items);
}

}  // namespace
}  // namespace clfft::test
