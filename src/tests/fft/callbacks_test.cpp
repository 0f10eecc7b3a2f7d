// What callbacks may do and be. That each element is seen once is checked over the whole table of problems.

#include <gmock/gmock.h>

#include <algorithm>
#include <bit>

#include "support/checker.hpp"
#include "support/samples.hpp"

namespace clfft::test {
namespace {

clfftStatus set(clfftPlanHandle plan, clfftCallbackType type, const std::string& source,
                const cl::Buffer& userdata = {}, int local_bytes = 0) {
  cl_mem handle = userdata();
  return clfftSetPlanCallback(plan, type == PRECALLBACK ? "pre" : "post", source.c_str(), local_bytes, type,
                              handle == nullptr ? nullptr : &handle, handle == nullptr ? 0 : 1);
}

clfftCallback extended(clfftCallbackType type, const char* source) {
  auto callback = sized<clfftCallback>();
  callback.type = type;
  callback.name = type == PRECALLBACK ? "pre" : "post";
  callback.source = source;
  return callback;
}

// The plan gives the problem's transform of the input, once `gain(i)` has been applied to its element i.
template <class Gain>
testing::AssertionResult weighs_input(clfftPlanHandle plan, const Problem& problem, Gain gain) {
  Trial trial(problem);
  trial.enqueue(plan);
  Values weighted = trial.input();
  for (std::size_t i = 0; i < weighted.size(); ++i) weighted[i] *= gain(i);
  return is_right(problem, trial.direction(), weighted, trial.output());
}

testing::AssertionResult has_gain(clfftPlanHandle plan, const Problem& problem, double gain) {
  return weighs_input(plan, problem, [=](std::size_t) { return gain; });
}

constexpr const char* amplifier = R"(
float2 pre(__global void* in, uint offset, __global void* gain) {
  return ((__global float2*)in)[offset] * (gain ? *(__global float*)gain : 0.5f);
})";

TEST(Callbacks, AreChecked) {
  const TestPlan plan(one_pass());
  require(bake(plan));
  const cl::Buffer buffer = zeros(4);
  std::array<cl_mem, CLFFT_MAX_USERDATA + 1> buffers{};
  buffers.fill(buffer());
  const auto set_pre = [&](const char* name, const char* source, int count) {
    return clfftSetPlanCallback(plan, name, source, 0, PRECALLBACK, buffers.data(), count);
  };
  EXPECT_TRUE(refused(set_pre(nullptr, amplifier, 0), CLFFT_INVALID_ARG_VALUE));
  EXPECT_TRUE(refused(set_pre("pre", nullptr, 0), CLFFT_INVALID_ARG_VALUE));
  EXPECT_TRUE(refused(set_pre("pre", amplifier, -1), CLFFT_INVALID_ARG_VALUE));
  EXPECT_TRUE(refused(set_pre("pre", amplifier, 2), CLFFT_NOTIMPLEMENTED));
  EXPECT_TRUE(refused(set(plan, std::bit_cast<clfftCallbackType>(2), amplifier), CLFFT_INVALID_ARG_VALUE));
  clfftCallback callback = extended(PRECALLBACK, amplifier);
  callback.userdata = buffers.data();
  callback.userdataCount = buffers.size();
  EXPECT_TRUE(refused(clfftSetPlanCallbackEx(plan, &callback), CLFFT_INVALID_ARG_VALUE));
  EXPECT_TRUE(refused(clfftSetPlanCallbackEx(plan, nullptr), CLFFT_INVALID_HOST_PTR));
  EXPECT_TRUE(is_baked(plan));
}

TEST(Callbacks, ThePlanKeepsTextAndUserdataAndReadsThemLate) {
  const TestPlan plan(several_passes());
  ASSERT_TRUE(solves(plan, several_passes()));
  {
    std::string source = amplifier;
    require(set(plan, PRECALLBACK, source, upload(std::vector{2.0F})));
    std::ranges::fill(source, '#');
  }
  EXPECT_FALSE(is_baked(plan));
  EXPECT_TRUE(has_gain(plan, several_passes(), 2));

  const cl::Buffer gain = upload(std::vector{4.0F});
  const cl_uint references = gain.getInfo<CL_MEM_REFERENCE_COUNT>();
  require(set(plan, PRECALLBACK, amplifier, gain));
  EXPECT_GT(gain.getInfo<CL_MEM_REFERENCE_COUNT>(), references);
  EXPECT_TRUE(has_gain(plan, several_passes(), 4));
  machine().queue.enqueueFillBuffer(gain, 8.0F, 0, sizeof(float));
  EXPECT_TRUE(has_gain(plan, several_passes(), 8));

  require(set(plan, PRECALLBACK, amplifier));
  EXPECT_TRUE(has_gain(plan, several_passes(), 0.5)) << "no userdata is a null pointer";

  clfftPlanHandle copy = 0;
  require(clfftCopyPlan(&copy, machine().context(), plan));
  EXPECT_TRUE(has_gain(copy, several_passes(), 0.5));
  require(clfftDestroyPlan(&copy));
}

TEST(Callbacks, ShareHelpersAndMayBeLooselyTypedAndUseAnyName) {
  const std::string helpers = R"(
typedef struct { float re, im; } Pair;
#define TWICE(x) ((x) + (x))
__constant float scale = 1, twiddles = 1, table = 1;  // names that a generator might want
__attribute__((always_inline)) float2 mul(float2 x) { return TWICE(x) * scale * twiddles * table; }
)";
  const TestPlan plan(one_pass());
  require(set(plan, PRECALLBACK, helpers + R"(
float2 pre(__global void* in, size_t offset, __global void* userdata) {
  const Pair pair = ((__global Pair*)in)[offset];
  return mul((float2)(pair.re, pair.im));
}  // with no newline at the end)"));
  require(set(plan, POSTCALLBACK, helpers + R"(
float2 post(__global void* out, uint offset, __global void* userdata, float2 value) {
  ((__global float2*)out)[offset] = mul(value);
})"));
  EXPECT_TRUE(has_gain(plan, one_pass(), 4));

  require(set(plan, PRECALLBACK, amplifier));
  EXPECT_TRUE(has_gain(plan, one_pass(), 1)) << "another body under the same name is another program";
}

TEST(Callbacks, TheLogCountsLinesInTheUsersText) {
  const std::string helper = "float2 same(float2 x) {\n  return x;\n}\n";
  const TestPlan plan(one_pass());
  require(set(plan, PRECALLBACK, helper + amplifier));
  require(
      set(plan, POSTCALLBACK, helper + R"(void post(__global void* out, uint offset, __global void* u, float2 value) {

  ((__global float2*)out)[offset] = misspelt;
})"));
  EXPECT_TRUE(refused(bake(plan), CLFFT_BUILD_PROGRAM_FAILURE, {"misspelt", "post"}));
  EXPECT_THAT(clfftGetLastMessage(), testing::ContainsRegex("[:(]6[:)]"));
  EXPECT_FALSE(is_baked(plan));
  const cl::Buffer data = zeros(1 << 14);
  EXPECT_TRUE(refused(enqueue(plan, data, data), CLFFT_BUILD_PROGRAM_FAILURE, {"misspelt"}));
}

TEST(Callbacks, WorkItemsOfASmallPlanMeetAtABarrier) {
  const Problem problem = c2c({64}).times({1}).in_place();
  const TestPlan plan(problem);
  require(set(plan, PRECALLBACK, R"(
float2 pre(__global void* in, uint offset, __global void* userdata, __local void* memory) {
  __local float* gains = (__local float*)memory;
  if (offset < 16) gains[get_local_id(0)] = 1 << offset % 4;
  barrier(CLK_LOCAL_MEM_FENCE);
  return ((__global float2*)in)[offset] * (offset < 16 ? gains[15 - offset] : get_global_size(0) / 64.0f);
})",
              {}, 256));
  EXPECT_TRUE(weighs_input(plan, problem, [](std::size_t i) { return i < 16 ? 1 << ((15 - i) % 4) : 1; }));
}

TEST(Callbacks, BarriersAreSafeOnBothSidesOfAnyPlan) {
  // Each work-item gets its value back only if its neighbour reached the same barriers.
  const std::string relay = R"(
float relayed(float value, __local float* slots) {
  const uint me = get_local_id(0), size = get_local_size(0), next = (me + 1) % size;
  slots[me] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  const float theirs = slots[next];
  barrier(CLK_LOCAL_MEM_FENCE);
  slots[next] = 2 * theirs;
  barrier(CLK_LOCAL_MEM_FENCE);
  return slots[me];
}
)";
  const Problem problem = r2c({30, 11}).times({7});
  const TestPlan plan(problem);
  require(set(plan, PRECALLBACK, relay + R"(
float pre(__global void* in, uint offset, __global void* userdata, __local void* memory) {
  return relayed(((__global float*)in)[offset], (__local float*)memory);
})",
              {}, 4096));
  require(set(plan, POSTCALLBACK, relay + R"(
void post(__global void* out, uint offset, __global void* userdata, float2 value, __local void* memory) {
  ((__global float2*)out)[offset] = (float2)(relayed(value.x, (__local float*)memory), 2 * value.y);
})",
              {}, 4096));
  EXPECT_TRUE(has_gain(plan, problem, 4));
}

TEST(Callbacks, TooMuchLocalMemoryFailsTheBake) {
  const TestPlan plan(one_pass().on(Pose::gpu_16k));
  require(set(plan, PRECALLBACK, amplifier, {}, 16385));
  EXPECT_TRUE(refused(bake(plan), CLFFT_INVALID_ARG_VALUE, {"16385", "16384"}));
}

TEST(Callbacks, OffsetsBeyond32BitsMustBeAskedFor) {
  constexpr Count distance = Count{1} << 32;
  const Problem packed = c2c({64}).times({17});
  const TestPlan plan(packed.strided({1, distance}, {1, 64}));
  clfftCallback callback = extended(PRECALLBACK, R"(
float2 pre(__global void* in, ulong offset, __global void* userdata) {
  return ((__global float2*)in)[(offset >> 32) * 64 + (uint)offset];
})");
  require(clfftSetPlanCallbackEx(plan, &callback));
  EXPECT_TRUE(refused(bake(plan), CLFFT_INVALID_ARG_VALUE, {"wideOffsets"}));

  callback.wideOffsets = CL_TRUE;
  require(clfftSetPlanCallbackEx(plan, &callback));
  EXPECT_TRUE(solves(plan, packed));
}

TEST(Callbacks, TheLargest32BitOffsetIsAllowed) {
  constexpr Count distance = (Count{1} << 32) - 64;
  const Problem packed = c2c({64}).times({2});
  const TestPlan plan(packed.strided({1, 64}, {1, distance}));
  require(set(plan, POSTCALLBACK, R"(
void post(__global void* out, uint offset, __global void* userdata, float2 value) {
  ((__global float2*)out)[offset < 64 ? offset : 127 - (UINT_MAX - offset)] = value;
})"));
  EXPECT_TRUE(solves(plan, packed));
  require(clfftSetPlanDistance(plan, 64, distance + 1));
  EXPECT_TRUE(refused(bake(plan), CLFFT_INVALID_ARG_VALUE, {"wideOffsets"}));
}

TEST(Callbacks, TakeSeveralUserdataBuffersAndNeedNoInput) {
  const Problem problem = several_passes();
  Trial trial(problem);
  std::vector<float> re;
  std::vector<float> im;
  for (const auto& value : trial.input()) {
    re.push_back(static_cast<float>(value.real()) / 4);
    im.push_back(static_cast<float>(value.imag()) / 4);
  }
  const std::array buffers{upload(re), upload(im), upload(std::vector{4.0F})};
  const std::array handles{buffers[0](), buffers[1](), buffers[2]()};
  clfftCallback callback = extended(PRECALLBACK, R"(
float2 pre(__global void* in, uint offset, __global void* re, __global void* im, __global void* gain) {
  return (float2)(((__global float*)re)[offset], ((__global float*)im)[offset]) * *(__global float*)gain;
})");
  callback.userdataCount = handles.size();
  callback.userdata = handles.data();
  const TestPlan plan(problem);
  require(clfftSetPlanCallbackEx(plan, &callback));
  require(enqueue(plan, {}, cl::Buffer(trial.operands(plan).output[0].memory, true)));
  EXPECT_TRUE(is_right(trial));
}

// The output cannot serve as workspace, and the input's offset is no multiple of any element.
TEST(Callbacks, MayReadAndStoreSmallerTypes) {
  const Problem problem = c2c({12, 10, 9}).times({2}).on(Pose::cramped_gpu);
  Values input = random_values(product(problem.extents(CLFFT_INPUT)), true, false, 1);
  std::vector<cl_char> samples(3);
  for (auto& value : input) value = samples.emplace_back(static_cast<cl_char>(127 * value.real()));
  const TestPlan plan(problem);
  require(set(plan, PRECALLBACK, R"(
float2 pre(__global void* in, uint offset, __global void* userdata) {
  return (float2)(((__global char*)in)[offset], 0);
})"));
  const cl::Buffer imaginary = zeros(input.size() * sizeof(float));
  require(set(plan, POSTCALLBACK, R"(
void post(__global void* out, uint offset, __global void* imaginary, float2 value) {
  ((__global float*)out)[offset] = value.x;
  ((__global float*)imaginary)[offset] = value.y;
})",
              imaginary));

  // Room for complex numbers, of which only the first half may be touched.
  const cl::Buffer in = upload(samples);
  const cl::Buffer out = upload(std::vector(2 * input.size(), 7.0F));
  auto operands = sized<clfftOperands>();
  operands.direction = CLFFT_FORWARD;
  operands.input[0] = {in(), 3};
  operands.output[0] = {out(), 0};
  require(clfftEnqueueOperands(plan, machine().queue(), &operands, 0, nullptr, nullptr));

  const auto re = download<float>(out);
  const auto im = download<float>(imaginary);
  Values output(input.size());
  for (std::size_t i = 0; i < output.size(); ++i) output[i] = {re[i], im[i]};
  EXPECT_TRUE(is_right(problem, CLFFT_FORWARD, input, output));
  EXPECT_THAT(std::vector(re.begin() + std::ssize(im), re.end()), testing::Each(7.0F));
}

TEST(Callbacks, OverlappingFramesEachSeeTheirSamples) {
  EXPECT_TRUE(is_solved(r2c({256}).times({30}).strided({1, 37}, {1, 129}).counted()));
  EXPECT_TRUE(is_solved(c2c({400}).times({9}).strided({1, 100}, {1, 400}).counted(Sides::input).on(Pose::cramped_gpu)));
}

}  // namespace
}  // namespace clfft::test
