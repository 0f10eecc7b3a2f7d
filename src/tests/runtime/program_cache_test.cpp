#include "runtime/opencl/program_cache.hpp"

#include <gmock/gmock.h>

#include <array>
#include <thread>

#include "base/error.hpp"
#include "runtime/store.hpp"
#include "runtime/temporary_store.hpp"
#include "support/device.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

using runtime::built_program;

// Two bodies under one name.
const char* const writes_one = "kernel void mark(global int* out) { *out = 1; }";
const char* const writes_two = "kernel void mark(global int* out) { *out = 2; }";

int result_of(const cl::Program& program) {
  const cl::Buffer out = upload(std::vector{0});
  cl::Kernel kernel(program, "mark");
  kernel.setArg(0, out);
  machine().queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1);
  return download<int>(out).at(0);
}

class ProgramCache : public testing::Test {
 protected:
  void SetUp() override { runtime::forget_programs(); }

  [[nodiscard]] int compiles() const { return usage().compiles - compiles_before; }

  [[nodiscard]] runtime::Device in_a_new_context() const {
    return {cl::Context(device.handle), device.handle, device.info};
  }

  runtime::Device device = runtime::device_of(machine().queue);
  int compiles_before = usage().compiles;
};

TEST_F(ProgramCache, RepeatsABuildThatFailsOnPoclOnce) {
  device.info.driver = runtime::Driver::pocl;
  EXPECT_THROW(static_cast<void>(built_program(device, "no program")), base::Error);
  EXPECT_EQ(compiles(), 2);
  const Fault race(0, "clBuildProgram", CL_BUILD_PROGRAM_FAILURE);
  EXPECT_EQ(result_of(built_program(device, writes_one)), 1);
  EXPECT_EQ(race.victim(), "clBuildProgram");
}

TEST_F(ProgramCache, CompilesEachSourceOnce) {
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(result_of(built_program(device, writes_one)), 1);
    EXPECT_EQ(result_of(built_program(device, writes_two)), 2);
  }
  EXPECT_EQ(compiles(), 2);
}

TEST_F(ProgramCache, CompilesOnceForManyThreads) {
  std::array<cl::Program, 6> programs;
  {
    std::vector<std::jthread> threads;
    threads.reserve(programs.size());
    for (cl::Program& program : programs) threads.emplace_back([&] { program = built_program(device, writes_one); });
  }
  for (const cl::Program& program : programs) EXPECT_EQ(program(), programs[0]());
  EXPECT_EQ(compiles(), 1);
}

TEST_F(ProgramCache, GivesEachContextItsOwnAndLetsOldOnesGo) {
  const runtime::Device oldest = in_a_new_context();
  const auto references = [&] { return oldest.context.getInfo<CL_CONTEXT_REFERENCE_COUNT>(); };
  const cl_uint unused = references();
  EXPECT_EQ(built_program(oldest, writes_one).getInfo<CL_PROGRAM_CONTEXT>()(), oldest.context());
  for (std::size_t i = 0; i < runtime::max_cached_contexts; ++i) {
    EXPECT_GT(references(), unused);
    const runtime::Device newer = in_a_new_context();
    EXPECT_EQ(built_program(newer, writes_one).getInfo<CL_PROGRAM_CONTEXT>()(), newer.context());
  }
  EXPECT_EQ(references(), unused);
}

TEST_F(ProgramCache, DropsTheProgramUsedLeastRecently) {
  const TemporaryFolder folder;
  const cl::Program used_again = built_program(device, writes_one);
  const cl::Program used_once = built_program(device, writes_two);
  (void)built_program(device, writes_one);
  // A request that fails at its dump takes a place like any other, and costs no compile.
  for (std::size_t i = 1; i < runtime::max_cached_programs; ++i)
    EXPECT_THROW((void)built_program(device, std::to_string(i), "no/such/folder"), base::Error);
  EXPECT_EQ(built_program(device, writes_one)(), used_again());
  EXPECT_NE(built_program(device, writes_two)(), used_once());
}

TEST_F(ProgramCache, ReportsTheLogEveryTimeABuildFails) {
  const auto build = [&] { (void)built_program(device, "kernel void k() { never_declared; }"); };
  const auto is_the_failure =
      testing::AllOf(testing::Property(&base::Error::status, CLFFT_BUILD_PROGRAM_FAILURE),
                     testing::Property(&base::Error::what, testing::HasSubstr("never_declared")));
  EXPECT_THAT(build, testing::Throws<base::Error>(is_the_failure));
  EXPECT_THAT(build, testing::Throws<base::Error>(is_the_failure));
}

TEST_F(ProgramCache, BuildsLooseCodeInSilence) {
  testing::internal::CaptureStderr();
  EXPECT_NO_THROW((void)built_program(device, "float2 post(int x) { x == 1; }\nkernel void k() { post(1); }"));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(ProgramCache, DumpsOnlyWhatItCompiles) {
  const TemporaryFolder folder;
  (void)built_program(device, writes_one, "first.cl");
  (void)built_program(device, writes_one, "second.cl");
  EXPECT_EQ(contents("first.cl"), writes_one);
  EXPECT_FALSE(std::filesystem::exists("second.cl"));
}

TEST_F(ProgramCache, LoadsWhatAnEarlierProcessStored) {
  const TemporaryStore store;
  (void)built_program(device, writes_one);
  (void)built_program(device, writes_two);
  runtime::forget_programs();
  EXPECT_EQ(result_of(built_program(device, writes_one)), 1);
  EXPECT_EQ(result_of(built_program(device, writes_two)), 2);
  EXPECT_EQ(compiles(), 2);
}

TEST_F(ProgramCache, StoresForTheLaterDeviceOfAContext) {
  if (device.handle.getInfo<CL_DEVICE_PARTITION_MAX_SUB_DEVICES>() < 2) GTEST_SKIP() << "the device cannot be split";
  const std::array<cl_device_partition_property, 3> singly{CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  std::vector<cl::Device> parts;
  device.handle.createSubDevices(singly.data(), &parts);
  const runtime::Device last{cl::Context(parts), parts.back(), device.info};
  const TemporaryStore store;
  (void)built_program(last, writes_one);
  runtime::forget_programs();
  (void)built_program(last, writes_one);
  EXPECT_EQ(compiles(), 1);
}

TEST_F(ProgramCache, ReplacesAnEntryThatIsDamagedOrThatTheDriverRefuses) {
  const TemporaryStore store;
  const auto result_in_a_new_process = [&] {
    runtime::forget_programs();
    return result_of(built_program(device, writes_one));
  };
  EXPECT_EQ(result_in_a_new_process(), 1);
  const std::filesystem::path entry = store.files().at(0);
  std::filesystem::resize_file(entry, std::filesystem::file_size(entry) / 2);
  EXPECT_EQ(result_in_a_new_process(), 1);
  EXPECT_EQ(compiles(), 2);

  if (device.info.driver == runtime::Driver::rusticl)
    GTEST_SKIP() << "rusticl ends the process on a binary that it does not know: see devices/unknown_binary.c";
  const char* const options = device.info.has_ptx ? "\n-w assembled\n" : "\n-w\n";
  runtime::store::keep("program", device.info.identity + options + writes_one, std::string(4096, '?'));
  EXPECT_EQ(result_in_a_new_process(), 1);
  EXPECT_EQ(result_in_a_new_process(), 1);
  EXPECT_EQ(compiles(), 3);
}

TEST(IncludedFiles, AreReadAgainAtEveryBuild) {
  const TemporaryStore store;
  const runtime::Device device = runtime::device_of(machine().queue);
  const std::string source = fmt::format("# include \"{}\"\n", std::filesystem::absolute("kernel.h").string());
  for (const char* name : {"before", "after"}) {
    std::ofstream("kernel.h") << "kernel void " << name << "() {}\n";
    EXPECT_EQ(runtime::built_program(device, source).getInfo<CL_PROGRAM_KERNEL_NAMES>(), name);
  }
}

}  // namespace
}  // namespace clfft::test
