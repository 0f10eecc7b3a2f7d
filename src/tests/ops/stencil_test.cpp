#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <ostream>

#include "ops/drawn.hpp"
#include "ops/harness.hpp"
#include "support/samples.hpp"

namespace clfft::test {
namespace {

using Pixels = std::vector<double>;

struct StencilCase {
  Pose pose;
  clfftStencilKind kind;
  clfftEdge edge;
  Count rows, columns, radius_y, radius_x;
  Count steps = 1, batch = 1, gap = 0;
  bool is_double = false;
};

std::ostream& operator<<(std::ostream& stream, const StencilCase& c) {
  return stream << fmt::format("{}, kind {}, edge {}, {} x {}, radii {} and {}, steps {}, batch {}, gap {}, double {}",
                               name_of(c.pose), int{c.kind}, int{c.edge}, c.rows, c.columns, c.radius_y, c.radius_x,
                               c.steps, c.batch, c.gap, c.is_double);
}

Spread input_of(const StencilCase& c) { return {c.rows, c.columns, c.batch, c.gap}; }
Spread output_of(const StencilCase& c) { return {c.rows, c.columns, c.batch, 2 * c.gap}; }

clfftStencil descriptor_of(const StencilCase& c) {
  auto stencil = sized<clfftStencil>();
  stencil.precision = c.is_double ? CLFFT_DOUBLE : CLFFT_SINGLE;
  stencil.kind = c.kind;
  stencil.edge = c.edge;
  stencil.rows = c.rows;
  stencil.columns = c.columns;
  stencil.radiusY = c.radius_y;
  stencil.radiusX = c.radius_x;
  stencil.steps = c.steps;
  stencil.batch = c.batch;
  stencil.in = input_of(c).pitch();
  stencil.out = output_of(c).pitch();
  return stencil;
}

// Which pixel of a line stands at place i, or -1 for none.
Count pixel_at(Count i, Count size, clfftEdge edge) {
  if (i >= 0 && i < size) return i;
  if (edge == CLFFT_EDGE_WRAP) return (i % size + size) % size;
  return edge == CLFFT_EDGE_ZERO ? -1 : std::clamp<Count>(i, 0, size - 1);
}

// The definition, on packed images.
Pixels correlated(const StencilCase& c, const Pixels& in, const Pixels& weights, Count radius_y, Count radius_x) {
  Pixels out;
  input_of(c).for_each([&](Count image, Count y, Count x) {
    double sum = 0;
    const double* weight = weights.data();
    for (Count dy = -radius_y; dy <= radius_y; ++dy) {
      const Count row = pixel_at(y + dy, c.rows, c.edge);
      for (Count dx = -radius_x; dx <= radius_x; ++dx, ++weight) {
        const Count column = pixel_at(x + dx, c.columns, c.edge);
        if (row >= 0 && column >= 0) sum += *weight * in[(image * c.rows + row) * c.columns + column];
      }
    }
    out.push_back(sum);
  });
  return out;
}

Pixels expected_of(const StencilCase& c, Pixels pixels, const Pixels& weights = {}) {
  const auto box = [&](Count radius) {
    return Pixels(2 * radius + 1, c.kind == CLFFT_BOX_MEAN ? 1 / static_cast<double>(2 * radius + 1) : 1);
  };
  for (Count step = 0; step < c.steps; ++step) {
    pixels = c.kind == CLFFT_WEIGHTS
                 ? correlated(c, pixels, weights, c.radius_y, c.radius_x)
                 : correlated(c, correlated(c, pixels, box(c.radius_y), c.radius_y, 0), box(c.radius_x), 0, c.radius_x);
  }
  return pixels;
}

// Runs the plan between guards, with scratch that holds NaNs.
template <class Real>
Pixels computed(const StencilCase& c, const Pixels& pixels, const Pixels& weights = {}) {
  constexpr Count bytes = sizeof(Real);
  constexpr Count scratch_offset = 16;
  const OwnedPlan plan(clfftCreateStencilPlan, descriptor_of(c), c.pose);
  const Spread from = input_of(c);
  const Spread to = output_of(c);
  const auto scratch_size = static_cast<Count>(scratch_bytes(plan));
  GuardedBuffer in(from.end() * bytes, GuardedBuffer::Role::input);
  GuardedBuffer out(to.end() * bytes, GuardedBuffer::Role::output);
  GuardedBuffer scratch(scratch_offset + scratch_size, GuardedBuffer::Role::scratch);
  auto next = pixels.begin();
  from.for_each([&](Count image, Count y, Count x) {
    reinterpret_cast<Real*>(in.bytes().data())[from.at(image, y, x)] = static_cast<Real>(*next++);
  });
  for (GuardedBuffer* buffer : {&in, &out, &scratch}) buffer->send();

  std::vector<clfftBuffer> buffers{{in.handle(), static_cast<cl_ulong>(from.gap * bytes)},
                                   {out.handle(), static_cast<cl_ulong>(to.gap * bytes)}};
  const cl::Buffer taps = weights.empty() ? cl::Buffer() : upload(std::vector<Real>(weights.begin(), weights.end()));
  if (!weights.empty()) buffers.push_back({taps(), 0});
  require(run_operator(plan, buffers, {scratch.handle(), scratch_offset}));
  for (GuardedBuffer* buffer : {&in, &out, &scratch}) buffer->fetch();

  Pixels result;
  to.for_each([&](Count image, Count y, Count x) {
    result.push_back(reinterpret_cast<Real*>(out.bytes().data())[to.at(image, y, x)]);
    out.excuse(to.at(image, y, x) * bytes, bytes);
  });
  scratch.excuse(scratch_offset, scratch_size);
  in.check_untouched("input");
  out.check_untouched("output");
  scratch.check_untouched("scratch");
  return result;
}

Pixels integers(Count count, Count least, Count most) {
  Dice dice(count);
  Pixels values(count);
  std::ranges::generate(values, [&] { return static_cast<double>(dice.between(least, most)); });
  return values;
}

// Each pixel is near its own value, or NaN where it should be.
testing::AssertionResult agree(const Pixels& actual, const Pixels& expected, double relative_error) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const bool both_nan = std::isnan(actual[i]) && std::isnan(expected[i]);
    const bool near = std::abs(actual[i] - expected[i]) <= relative_error * expected[i];
    if (!both_nan && !near)
      return testing::AssertionFailure() << fmt::format("pixel {} is {}, and should be {}", i, actual[i], expected[i]);
  }
  return testing::AssertionSuccess();
}

// Sums of small integers are exact until they outgrow the precision, so the least slip of an index shows.
void check(const StencilCase& c) {
  SCOPED_TRACE(c);
  const Pixels pixels = integers(c.batch * c.rows * c.columns, 0, 9);
  const Pixels weights = integers(c.kind == CLFFT_WEIGHTS ? (2 * c.radius_y + 1) * (2 * c.radius_x + 1) : 0, 0, 5);
  const Pixels expected = expected_of(c, pixels, weights);
  const double epsilon = c.is_double ? std::numeric_limits<double>::epsilon() : std::numeric_limits<float>::epsilon();
  const bool exact = c.kind != CLFFT_BOX_MEAN && std::ranges::max(expected) * epsilon < 1;
  const double roundings = exact ? 0 : static_cast<double>(c.steps * (c.is_double ? 8 + c.radius_y + c.radius_x : 32));
  EXPECT_TRUE(
      agree((c.is_double ? computed<double> : computed<float>)(c, pixels, weights), expected, roundings * epsilon));
}

class StencilTable : public testing::TestWithParam<StencilCase> {};

TEST_P(StencilTable, MatchesTheDefinition) { check(GetParam()); }

INSTANTIATE_TEST_SUITE_P(
    Cases, StencilTable,
    testing::ValuesIn(std::vector<StencilCase>{
        {Pose::gpu, CLFFT_WEIGHTS, CLFFT_EDGE_CLAMP, 99, 300, 2, 1, 3, 1, 1},              // has an inner tile
        {Pose::gpu, CLFFT_WEIGHTS, CLFFT_EDGE_WRAP, 43, 140, 2, 2, 2, 2, 4},               // in patches
        {Pose::gpu, CLFFT_WEIGHTS, CLFFT_EDGE_CLAMP, 18, 10, 2, 1, 1, 1, 0, true},         // of doubles
        {Pose::cramped_gpu, CLFFT_WEIGHTS, CLFFT_EDGE_WRAP, 5, 19, 6, 21, 1, 2, 0, true},  // in uneven pieces
        {Pose::wide_cpu, CLFFT_BOX_MEAN, CLFFT_EDGE_ZERO, 70, 1100, 1, 2, 2},
        {Pose::cramped_cpu, CLFFT_WEIGHTS, CLFFT_EDGE_CLAMP, 11, 37, 3, 20, 1, 2, 3},
        {Pose::gpu, CLFFT_BOX_SUM, CLFFT_EDGE_ZERO, 100, 41, 3, 5, 2, 2, 1},  // two walks; rows share a group
        {Pose::gpu, CLFFT_BOX_SUM, CLFFT_EDGE_CLAMP, 700, 3, 300, 1},         // many chunks
        {Pose::gpu, CLFFT_BOX_SUM, CLFFT_EDGE_WRAP, 2, 5000, 0, 450},         // many runs in a window
        {Pose::gpu, CLFFT_BOX_SUM, CLFFT_EDGE_WRAP, 23, 70, 41, 200},         // past the image
        {Pose::serial_gpu, CLFFT_BOX_SUM, CLFFT_EDGE_CLAMP, 3, 90, 0, 30, 1, 1, 1, true},  // transposed
        {Pose::wide_cpu, CLFFT_BOX_SUM, CLFFT_EDGE_CLAMP, 20, 45, 50, 60, 1, 2, 1},
        {Pose::cramped_cpu, CLFFT_BOX_MEAN, CLFFT_EDGE_WRAP, 9, 200, 3, 9, 2, 1, 0, true},  // in segments
    }));

StencilCase random_stencil(Dice& dice) {
  const auto kind = static_cast<clfftStencilKind>(dice.between(0, 2));
  const Count radius_bits = kind == CLFFT_WEIGHTS ? 5 : 9;
  StencilCase c{dice.pose(),
                kind,
                static_cast<clfftEdge>(dice.between(0, 2)),
                dice.size(8),
                dice.size(10),
                dice.size(radius_bits) - 1,
                dice.size(radius_bits) - 1,
                dice.size(2),
                dice.size(2),
                dice.between(0, 2),
                dice.between(0, 2) == 0};
  c.rows = std::min(c.rows, 20000 / c.columns);
  return c;
}

TEST_P(DrawnDevice, AppliesAStencil) {
  StencilCase c = random_stencil(dice);
  c.pose = pose;
  c.is_double = drawn_precision() == CLFFT_DOUBLE;
  expect_right_or_refused([&] { check(c); });
}

class RandomStencil : public Seeded {};

TEST_P(RandomStencil, MatchesTheDefinition) {
  Dice dice(GetParam());
  check(random_stencil(dice));
}

INSTANTIATE_TEST_SUITE_P(Seed, RandomStencil, testing::Range(0, Seeded::quick));
INSTANTIATE_TEST_SUITE_P(Full, RandomStencil, testing::Range(Seeded::quick, Seeded::all));

// Running sums would carry the rounding of the huge pixel, and the NaN, to the end of the row and the column.
// The other sums are exact in any order, so that only the mean's factor and its product are rounded.
TEST(Stencil, APixelAffectsOnlyTheBoxesThatItIsIn) {
  StencilCase c{Pose::gpu, CLFFT_BOX_MEAN, CLFFT_EDGE_CLAMP, 45, 4100, 17, 20};
  Pixels pixels = integers(c.rows * c.columns, 0, 1 << 13);
  for (double& pixel : pixels) pixel = std::ldexp(pixel, -13);
  pixels[2 * c.columns + 30] = std::ldexp(1, 100);
  pixels[5 * c.columns + 2040] = std::numeric_limits<double>::quiet_NaN();
  const Pixels expected = expected_of(c, pixels);
  for (const Pose pose : {Pose::gpu, Pose::narrow_cpu}) {
    c.pose = pose;
    EXPECT_TRUE(agree(computed<float>(c, pixels), expected, std::numeric_limits<float>::epsilon())) << c;
  }
}

// The weights are a cross without its centre, and NaN and infinity reach only the four neighbours.
TEST(Stencil, AZeroWeightLeavesItsPixelOut) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN(), inf = std::numeric_limits<double>::infinity();
  for (const Pose pose : {Pose::gpu, Pose::narrow_cpu}) {
    const Pixels result = computed<float>({pose, CLFFT_WEIGHTS, CLFFT_EDGE_ZERO, 3, 4, 1, 1},
                                          {1, 1, 1, 1, 1, nan, 1, 1, 1, 1, 1, inf}, {0, 1, 0, 1, 0, 1, 0, 1, 0});
    EXPECT_EQ(fmt::format("{}", fmt::join(result, " ")), "2 nan 3 2 nan 4 nan inf 2 nan inf 2") << name_of(pose);
  }
}

// Far enough out, a clamped image is its four corners, and a wrapped one is all its pixels alike.
TEST(Stencil, AVastBoxAveragesTheCornersOrEverything) {
  constexpr Count radius = (Count{1} << 30) - 1;
  const Pixels pixels{1, 50, 3, 20, 20, 20, 5, 70, 7, 9, 0, 11};
  constexpr double error = 4 * std::numeric_limits<float>::epsilon();
  EXPECT_TRUE(agree(computed<float>({Pose::gpu, CLFFT_BOX_MEAN, CLFFT_EDGE_CLAMP, 4, 3, radius, radius}, pixels),
                    Pixels(12, 6), error));
  EXPECT_TRUE(agree(computed<float>({Pose::narrow_cpu, CLFFT_BOX_MEAN, CLFFT_EDGE_WRAP, 4, 3, radius, radius}, pixels),
                    Pixels(12, 18), error));
}

TEST(Stencil, CallbacksMeetOnlyTheFirstInputAndTheLastOutput) {
  constexpr const char* widen =
      "float widen(__global void* in, uint i, __global void* d) { return ((__global uchar*)in)[i]; }";
  constexpr const char* add = R"(
    void add(__global void* out, uint i, __global void* sums, float x) { atomic_add((__global int*)sums + i, (int)x); })";
  for (const StencilCase& c : {StencilCase{Pose::gpu, CLFFT_BOX_SUM, CLFFT_EDGE_ZERO, 9, 40, 1, 1, 4},
                               StencilCase{Pose::narrow_cpu, CLFFT_BOX_SUM, CLFFT_EDGE_WRAP, 9, 40, 1, 7, 3}}) {
    const Pixels pixels = integers(c.rows * c.columns, 0, 9);
    const Pixels expected = expected_of(c, pixels);
    const OwnedPlan plan(clfftCreateStencilPlan, descriptor_of(c), c.pose);
    const cl::Buffer in = upload(std::vector<cl_uchar>(pixels.begin(), pixels.end()));
    cl::Buffer sums = zeros(pixels.size() * sizeof(cl_int));
    require(clfftSetPlanCallback(plan, "widen", widen, 0, PRECALLBACK, nullptr, 0));
    require(clfftSetPlanCallback(plan, "add", add, 0, POSTCALLBACK, &sums(), 1));
    require(run_operator(plan, {{in(), 0}, {nullptr, 0}}));
    EXPECT_EQ(download<cl_int>(sums), std::vector<cl_int>(expected.begin(), expected.end())) << c;
  }
}

TEST(Stencil, RefusesBadDescriptorsAndBuffers) {
  const StencilCase good{Pose::real, CLFFT_WEIGHTS, CLFFT_EDGE_CLAMP, 4, 4, 1, 2};
  const auto created = [&](const auto& change) {
    clfftStencil stencil = descriptor_of(good);
    change(stencil);
    clfftPlanHandle plan = 0;
    return clfftCreateStencilPlan(&plan, machine().context(), &stencil);
  };
  EXPECT_TRUE(refused(created([](auto& s) { s.columns = 0; }), CLFFT_INVALID_ARG_VALUE, {"columns"}));
  EXPECT_TRUE(
      refused(created([](auto& s) { s.radiusX = ~cl_ulong{}; }), CLFFT_INVALID_ARG_VALUE, {"horizontal radius"}));
  EXPECT_TRUE(refused(created([](auto& s) { s.kind = clfftStencilKind{3}; }), CLFFT_INVALID_ARG_VALUE, {"kind"}));
  EXPECT_TRUE(refused(created([](auto& s) { s.edge = clfftEdge{-1}; }), CLFFT_INVALID_ARG_VALUE, {"edge"}));
  EXPECT_TRUE(refused(created([](auto& s) { s.out.leading = 3; }), CLFFT_INVALID_ARG_VALUE, {"the output"}));

  const OwnedPlan plan(clfftCreateStencilPlan, descriptor_of(good));
  const cl::Buffer in = zeros(64);
  const cl::Buffer out = zeros(64);
  const cl::Buffer weights = zeros(56);
  EXPECT_TRUE(refused(run_operator(plan, {{in(), 0}, {out(), 0}}), CLFFT_INVALID_ARG_VALUE, {"weights"}));
  EXPECT_TRUE(refused(run_operator(plan, {{in(), 0}, {out(), 0}, {weights(), 0}}), CLFFT_INVALID_BUFFER_SIZE,
                      {"weights", "60"}));
  EXPECT_TRUE(
      refused(run_operator(plan, {{in(), 0}, {in(), 0}, {out(), 0}}), CLFFT_INVALID_ARG_VALUE, {"is also the input"}));
}

}  // namespace
}  // namespace clfft::test
