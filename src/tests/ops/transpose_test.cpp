#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <ostream>

#include "ops/drawn.hpp"
#include "ops/harness.hpp"

namespace clfft::test {
namespace {

struct TransposeCase {
  Pose pose;
  Count bytes, rows, columns;
  Count batch = 1;
  Count gap = 0;
  bool in_place = false;
};

std::ostream& operator<<(std::ostream& stream, const TransposeCase& c) {
  return stream << fmt::format("{{Pose::{}, {}, {}, {}, {}, {}, {}}}", name_of(c.pose), c.bytes, c.rows, c.columns,
                               c.batch, c.gap, c.in_place);
}

clfftTranspose descriptor_of(const TransposeCase& c) {
  auto transpose = sized<clfftTranspose>();
  transpose.elementBytes = c.bytes;
  transpose.inPlace = c.in_place ? CL_TRUE : CL_FALSE;
  transpose.rows = c.rows;
  transpose.columns = c.columns;
  transpose.batch = c.batch;
  transpose.a = Spread{c.rows, c.columns, c.batch, c.gap}.pitch();
  transpose.b = Spread{c.columns, c.rows, c.batch, c.gap}.pitch();
  return transpose;
}

// With both matrices `shift` elements further into their buffers.
void check_run(clfftPlanHandle plan, const TransposeCase& c, Count shift) {
  const Spread from{c.rows, c.columns, c.batch, c.gap};
  const Spread to{c.columns, c.rows, c.batch, c.gap};
  const auto byte_of = [&](Count element) { return (element + shift) * c.bytes; };
  GuardedBuffer a(byte_of(from.end()), GuardedBuffer::Role::input);
  GuardedBuffer b(byte_of(to.end()), GuardedBuffer::Role::output);
  GuardedBuffer& result = c.in_place ? a : b;
  std::minstd_rand random(1);
  std::ranges::generate(a.bytes(), [&] { return static_cast<std::byte>(random() >> 8); });
  const std::vector original(a.bytes().begin(), a.bytes().end());
  a.send();
  b.send();

  std::vector<clfftBuffer> buffers{{a.handle(), static_cast<cl_ulong>(byte_of(c.gap))}};
  if (!c.in_place) buffers.push_back({b.handle(), buffers[0].offset});
  require(run_operator(plan, buffers));
  a.fetch();
  b.fetch();

  Count wrong = 0;
  from.for_each([&](Count matrix, Count i, Count j) {
    const Count place = byte_of(to.at(matrix, j, i));
    wrong += std::memcmp(&result.bytes()[place], &original[byte_of(from.at(matrix, i, j))], c.bytes) == 0 ? 0 : 1;
    result.excuse(place, c.bytes);
  });
  EXPECT_EQ(wrong, 0) << c << '\n' << description(plan);
  a.check_untouched("first");
  b.check_untouched("second");
}

void check(const TransposeCase& c) {
  SCOPED_TRACE(c);
  const OwnedPlan plan(clfftCreateTransposePlan, descriptor_of(c), c.pose);
  for (const Count shift : {0, 3}) check_run(plan, c, shift);
}

class TransposeTable : public testing::TestWithParam<TransposeCase> {};

TEST_P(TransposeTable, MovesEveryBitAndNothingElse) { check(GetParam()); }

INSTANTIATE_TEST_SUITE_P(Cases, TransposeTable,
                         testing::ValuesIn(std::vector<TransposeCase>{
                             {Pose::gpu, 4, 127, 65, 2, 2},   // skewed
                             {Pose::gpu, 1, 132, 260},        // packed, unless the offset is odd
                             {Pose::gpu, 3, 257, 321, 2, 1},  // as runs of bytes
                             {Pose::gpu, 1, 515, 640},
                             {Pose::gpu, 14, 130, 129},
                             {Pose::gpu, 12, 3, 5, 100, 1},            // many matrices in a tile
                             {Pose::cramped_gpu, 16, 300, 7},          // several bands
                             {Pose::gpu, 8, 127, 127, 2, 1, true},     // an even number of tiles
                             {Pose::serial_gpu, 3, 9, 9, 1, 0, true},  // an odd number
                             {Pose::wide_cpu, 4, 131, 67, 2, 3},
                             {Pose::cramped_cpu, 2, 37, 37, 2, 1, true},
                             {Pose::real, 7, 1, 1},
                         }));

TransposeCase random_transpose(Dice& dice) {
  const Count multiple = Count{1} << dice.between(0, 2);
  TransposeCase c{dice.pose(),
                  dice.size(4),
                  multiple * dice.size(8),
                  multiple * dice.size(8),
                  1,
                  multiple * dice.between(0, 2),
                  dice.between(0, 2) == 0};
  if (c.in_place) c.columns = c.rows;
  c.batch = dice.size(c.rows * c.columns < 1000 ? 8 : 1);
  return c;
}

TEST_P(DrawnDevice, Transposes) {
  TransposeCase c = random_transpose(dice);
  c.pose = pose;
  expect_right_or_refused([&] { check(c); });
}

class RandomTranspose : public Seeded {};

TEST_P(RandomTranspose, MovesEveryBitAndNothingElse) {
  Dice dice(GetParam());
  check(random_transpose(dice));
}

INSTANTIATE_TEST_SUITE_P(Seed, RandomTranspose, testing::Range(0, Seeded::quick));
INSTANTIATE_TEST_SUITE_P(Full, RandomTranspose, testing::Range(Seeded::quick, Seeded::all));

TEST(Transpose, CallbacksConvertEachElementOnce) {
  constexpr const char* widen = R"(
    float widen(__global void* a, uint i, __global void* calls) {
      atomic_inc((__global int*)calls + i);
      return ((__global uchar*)a)[i];
    })";
  constexpr const char* halve =
      "void halve(__global void* b, uint i, __global void* d, float x) { ((__global float*)b)[i] = x / 2; }";
  constexpr Count rows = 131;
  constexpr Count columns = 70;
  std::vector<cl_uchar> bytes(rows * columns);
  std::iota(bytes.begin(), bytes.end(), 0);
  std::vector<float> expected(bytes.size());
  for (Count i = 0; i < rows * columns; ++i)
    expected[i % columns * rows + i / columns] = static_cast<float>(bytes[i]) / 2;

  for (const Pose pose : {Pose::gpu, Pose::narrow_cpu}) {
    clfftTranspose transpose = descriptor_of({pose, 4, rows, columns});
    transpose.callbackType = "float";
    const OwnedPlan plan(clfftCreateTransposePlan, transpose, pose);
    const cl::Buffer a = upload(bytes);
    const cl::Buffer b = upload(std::vector<float>(bytes.size()));
    cl::Buffer calls = upload(std::vector<cl_int>(bytes.size()));
    require(clfftSetPlanCallback(plan, "widen", widen, 0, PRECALLBACK, &calls(), 1));
    require(clfftSetPlanCallback(plan, "halve", halve, 0, POSTCALLBACK, nullptr, 0));
    require(run_operator(plan, {{a(), 0}, {b(), 0}}));
    EXPECT_EQ(download<float>(b), expected) << name_of(pose);
    EXPECT_EQ(download<cl_int>(calls), std::vector<cl_int>(bytes.size(), 1)) << name_of(pose);
  }
}

TEST(Transpose, RefusesBadDescriptors) {
  const auto created = [](const clfftTranspose& transpose) {
    clfftPlanHandle plan = 0;
    return clfftCreateTransposePlan(&plan, machine().context(), &transpose);
  };
  EXPECT_TRUE(refused(created(descriptor_of({Pose::real, 0, 2, 3})), CLFFT_INVALID_ARG_VALUE, {"element size"}));
  EXPECT_TRUE(refused(created(descriptor_of({Pose::real, 17, 2, 3})), CLFFT_INVALID_ARG_VALUE, {"17"}));
  EXPECT_TRUE(refused(created(descriptor_of({Pose::real, 4, 0, 3})), CLFFT_INVALID_ARG_VALUE, {"rows"}));
  EXPECT_TRUE(refused(created(descriptor_of({Pose::real, 4, 2, 3, 1, 0, true})), CLFFT_INVALID_ARG_VALUE, {"square"}));
  EXPECT_TRUE(refused(created(descriptor_of({Pose::real, 4, 1 << 30, 1 << 30})), CLFFT_INVALID_BUFFER_SIZE));

  clfftTranspose transpose = descriptor_of({Pose::real, 4, 5, 3});
  for (const char* type : {"double", "float3", "", "struct x"}) {
    transpose.callbackType = type;
    EXPECT_TRUE(refused(created(transpose), CLFFT_INVALID_ARG_VALUE, {"4 bytes"})) << type;
  }
  transpose.callbackType = nullptr;
  const OwnedPlan untyped(clfftCreateTransposePlan, transpose);
  require(clfftSetPlanCallback(untyped, "f", "", 0, PRECALLBACK, nullptr, 0));
  EXPECT_TRUE(refused(bake(untyped), CLFFT_INVALID_PLAN, {"callbackType"}));

  transpose.b.leading = 4;
  EXPECT_TRUE(refused(created(transpose), CLFFT_INVALID_ARG_VALUE, {"leading dimension of B"}));
}

}  // namespace
}  // namespace clfft::test
