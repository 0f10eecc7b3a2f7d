// The library on cards that the machine does not have. Each card needs a process of its own.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "api/testing.hpp"
#include "bench/shapes.hpp"
#include "impostor.hpp"
#include "problems/sequences.hpp"
#include "support/plan.hpp"
#include "support/sample_plans.hpp"
#include "support/signals/pipeline.hpp"

namespace clfft::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr Count kib = 1024;

struct Card {
  std::string name;
  Count warp_size, warps, local_bytes;  // of a compute unit

  friend std::ostream& operator<<(std::ostream& out, const Card& card) { return out << card.name; }
};

class Posing : public testing::TestWithParam<Card> {
 protected:
  void SetUp() override {
    pose_as(GetParam().name);
    info = info_of(Pose::real);
    // What the probe finds on the real cards. Only code for a data-centre chip may declare more than 48 KiB.
    info.has_ptx = GetParam().name == "rtx3060" || GetParam().name == "h100";
    info.has_packed_max = GetParam().name == "h100";
    info.groups_can_wait = info.has_ptx;
    if (GetParam().name == "h100") info.local_bytes = 224 * kib;
    static_cast<void>(take_sources());
  }

  // Leaves the plan's programs in the folder CLFFT_TEST_KERNELS, if that is set, for offline.py.
  void bake_and_keep(clfftPlanHandle plan, const std::string& name) const {
    api::assume_device(plan, info);
    ASSERT_EQ(bake(plan), CLFFT_SUCCESS) << name << ": " << clfftGetLastMessage();
    const char* const folder = std::getenv("CLFFT_TEST_KERNELS");
    int number = 0;
    for (const std::string& source : take_sources()) {
      if (folder == nullptr) continue;
      std::ofstream file(std::filesystem::path(folder) / fmt::format("{}.{}.cl", name, ++number));
      EXPECT_TRUE(file << source << std::flush) << folder;
    }
  }

  runtime::DeviceInfo info;
};

TEST_P(Posing, KnowsTheComputeUnit) {
  EXPECT_FALSE(info.is_cpu);
  EXPECT_EQ(info.unit.warp_size, GetParam().warp_size);
  EXPECT_EQ(info.unit.warps, GetParam().warps);
  EXPECT_EQ(info.unit.local_bytes, GetParam().local_bytes);
}

TEST_P(Posing, BakesTheBenchmarkSet) {
  for (const client::bench::Shape& shape : client::bench::shapes_of_group("all")) {
    const client::Problem full = client::bench::filling(shape.problem, std::size_t{512} << 20);
    if (full.is_double && !info.has_double) continue;
    Problem problem =
        problem_of(full.kind == client::Kind::c2c ? Kind::c2c : Kind::r2c, {full.lengths.begin(), full.lengths.end()});
    problem.is_double = full.is_double;
    std::string name = "fft." + client::shape_name(full);
    std::ranges::replace(name, ':', '-');
    bake_and_keep(TestPlan(problem.times({static_cast<Count>(full.batch)})), name);
  }
}

TEST_P(Posing, BakesPipelinesAndQuickPlans) {
  const cl_context context = machine().context();
  constexpr cl_ulong samples = 1 << 25;
  const auto frames = [](Count length, cl_ulong hop) {
    return Frames{.samples = samples, .hop = hop, .window = uneven_window(length)};
  };
  const auto keep = [&](const Fft& plan, const char* name) { bake_and_keep(plan.handle(), name); };
  keep(Fft::spectrogram(context, 400, frames(400, 100)), "signal.spectrogram");
  keep(Fft::spectrogram(context, 4096, frames(4096, 2048), {.group = CLFFT_ALL_FRAMES}), "signal.welch");
  keep(Fft::istft(context, 2048, frames(2048, 512)), "signal.istft");
  Frames taps = frames(8192, 1024);
  taps.taps = 8;
  keep(Fft::stft(context, 1024, taps, CLFFT_COMPLEX_INTERLEAVED).set_storage(CLFFT_INPUT, CLFFT_STORAGE_INT8),
       "signal.channeliser");
  keep(Fft::convolution(context, {samples}, {.values = {}, .lengths = {257}, .at_enqueue = true}), "signal.filter");
  Fft quick = Fft::spectrogram(context, 400, frames(400, 100));
  keep(quick.set_effort(CLFFT_QUICK), "quick.f32");
  if (info.has_double) keep(quick.set_precision(CLFFT_DOUBLE), "quick.f64");
}

template <class Descriptor>
SamplePlan sample_of(std::string name, clfftStatus (*create)(clfftPlanHandle*, cl_context, const Descriptor*),
                     const std::function<void(std::type_identity_t<Descriptor>&)>& fill) {
  auto descriptor = sized<Descriptor>();
  fill(descriptor);
  return {std::move(name), [=](clfftPlanHandle* plan) { return create(plan, machine().context(), &descriptor); }, {}};
}

// Large matrices have tiles of their own.
std::vector<SamplePlan> large_sample_plans(clfftPrecision precision) {
  constexpr cl_ulong side = 4096;
  const std::string suffix = precision == CLFFT_DOUBLE ? "_large_f64" : "_large_f32";
  const auto stencil = [&](const char* name, clfftStencilKind kind, cl_ulong radius) {
    return sample_of(name + suffix, clfftCreateStencilPlan, [&](clfftStencil& d) {
      std::tie(d.precision, d.kind) = std::tie(precision, kind);
      d.rows = d.columns = side;
      d.radiusY = d.radiusX = radius;
    });
  };
  return {
      sample_of("gemm" + suffix, clfftCreateGemmPlan,
                [&](clfftGemm& d) { std::tie(d.precision, d.m, d.n, d.k) = std::tie(precision, side, side, side); }),
      sample_of("lu" + suffix, clfftCreateLuPlan,
                [&](clfftLu& d) { std::tie(d.precision, d.rows, d.columns) = std::tie(precision, side, side); }),
      sample_of("solve" + suffix, clfftCreateSolvePlan,
                [&](clfftSolve& d) { std::tie(d.precision, d.order, d.columns) = std::tie(precision, side, side); }),
      sample_of("inverse" + suffix, clfftCreateInversePlan,
                [&](clfftInverse& d) { std::tie(d.precision, d.order) = std::tie(precision, side); }),
      sample_of("transpose" + suffix, clfftCreateTransposePlan,
                [&](clfftTranspose& d) {
                  d.elementBytes = precision == CLFFT_DOUBLE ? 8 : 4;
                  d.rows = d.columns = side;
                }),
      stencil("stencil", CLFFT_WEIGHTS, 2),
      stencil("box", CLFFT_BOX_MEAN, 30)};
}

// Enough pairs for a Hopper to pack them.
SamplePlan large_alignment() {
  static const client::Scheme scheme = client::blosum62();
  static const client::Sequences subjects = client::random_proteins(64, 1);
  return sample_of("swat_large", clfftCreateSwatPlan,
                   [](clfftSwat& d) { d = client::search_of(scheme, subjects, 100, 100); });
}

TEST_P(Posing, BakesTheOperators) {
  std::vector groups{sample_plans(), rarer_sample_plans(), large_sample_plans(CLFFT_SINGLE)};
  groups.push_back({large_alignment()});
  if (info.has_double) groups.push_back(large_sample_plans(CLFFT_DOUBLE));
  for (const std::vector<SamplePlan>& group : groups)
    for (const SamplePlan& sample : group) {
      if (sample.is_transform) continue;
      clfftPlanHandle plan = 0;
      require(sample.create(&plan));
      bake_and_keep(plan, "operator." + sample.name);
      require(clfftDestroyPlan(&plan));
    }
}

INSTANTIATE_TEST_SUITE_P(Card, Posing,
                         testing::Values(Card{"h100", 32, 64, 224 * kib}, Card{"rtx3060", 32, 48, 96 * kib},
                                         Card{"gcn", 64, 40, 64 * kib}, Card{"rdna", 32, 64, 128 * kib},
                                         Card{"xe", 8, 112, 128 * kib}),
                         testing::PrintToStringParamName());

TEST(Extensions, old_radeon) {
  pose_as("old_radeon");
  require(bake(TestPlan(c2c({16}).f64())));
  clfftPlanHandle plan = 0;
  require(large_sample_plans(CLFFT_DOUBLE).front().create(&plan));
  require(bake(plan));
  require(clfftDestroyPlan(&plan));
  const auto asks_for_amds = testing::AllOf(HasSubstr("cl_amd_fp64 : enable"), Not(HasSubstr("cl_khr_fp64")));
  EXPECT_THAT(take_sources(), testing::ElementsAre(asks_for_amds, asks_for_amds));
}

TEST(Extensions, embedded) {
  pose_as("embedded");
  EXPECT_TRUE(refused(bake(TestPlan(c2c({16}))), CLFFT_INVALID_DEVICE, {"embedded profile", "cles_khr_int64"}));
}

TEST(Extensions, embedded_int64) {
  pose_as("embedded_int64");
  EXPECT_EQ(bake(TestPlan(c2c({16}))), CLFFT_SUCCESS);
}

}  // namespace
}  // namespace clfft::test
