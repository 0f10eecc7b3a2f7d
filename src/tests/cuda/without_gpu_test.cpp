// What can be seen of the CUDA executor on any machine.
#include <clFFT.cuda.h>
#include <gmock/gmock.h>

#include "base/error.hpp"
#include "runtime/cuda/ptx.hpp"
#include "runtime/hints.hpp"
#include "runtime/shared_library.hpp"
#include "support/memory.hpp"
#include "support/plan.hpp"

namespace clfft::test {
namespace {

using runtime::cuda::ptx_for_cuda;

TEST(Ptx, TakesLaunchBoundsFromTheHintsInItsKernels) {
  const std::string hint = runtime::resident_groups_hint(12);
  EXPECT_TRUE(runtime::hints_at_resident_groups(hint));
  const std::string comment = hint.substr(hint.find('"') + 1, hint.rfind('"') - hint.find('"') - 1);
  const std::string first = ".entry a()\n.reqntid 32, 1, 1\n{\n}\n.entry b()\n";
  const std::string second = ".reqntid 64, 1, 1\n{\n" + comment + "\n}\n";
  EXPECT_EQ(runtime::with_launch_bounds(first + second), first + ".minnctapersm 12\n" + second);
}
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(PtxForCuda, NamesTheChipAndReplacesOpenClsRegisters) {
  using namespace std::string_literals;
  EXPECT_EQ(ptx_for_cuda(".version 8.5\n.target sm_90, texmode_independent\n\tmov.b32 \t%r1, %envreg0;\n"
                         "\tmov.b32 \t%r2, %envreg3;\n\tmov.b32 \t%r3, %envreg6;\n\tmov.b32 \t%r4, %envreg7;\n\0\0"s,
                         "sm_90a"),
            ".version 8.5\n.target sm_90a, texmode_independent\n\tmov.b32 \t%r1, 0;\n"
            "\tmov.b32 \t%r2, 0;\n\tmov.b32 \t%r3, %nctaid.x;\n\tmov.b32 \t%r4, 1;\n");
  EXPECT_EQ(ptx_for_cuda("//\r\n.target sm_86\r\n", "sm_89"), "//\r\n.target sm_89\r\n");
}

TEST(PtxForCuda, RefusesWhatItCannotVouchFor) {
  EXPECT_THAT([] { return ptx_for_cuda("\n.target sm_90\nmov.b32 %r1, %envreg12;", "sm_90a"); },
              ThrowsMessage<base::Error>(HasSubstr("%envreg12")));
  EXPECT_THAT([] { return ptx_for_cuda("\177ELF", "sm_90a"); }, ThrowsMessage<base::Error>(HasSubstr("not PTX")));
}

TEST(WithoutCuda, TheMessageNamesTheDriver) {
  if (runtime::SharedLibrary("libcuda.so.1").loaded()) GTEST_SKIP() << "NVIDIA's driver is installed";
  cl_context context = nullptr;
  EXPECT_TRUE(refused(clfftCudaGetContext(0, &context), CLFFT_DEVICE_NOT_AVAILABLE, {"libcuda.so.1", "Install"}));
  EXPECT_EQ(context, nullptr);
  EXPECT_EQ(clfftCudaReleaseCompiler(0), CLFFT_DEVICE_NOT_AVAILABLE);
}

TEST(WithoutCuda, AnOpenClPlanRefusesAStream) {
  const TestPlan plan{8};
  std::array<float, 16> host{};
  EXPECT_TRUE(refused(clfftCudaBakePlan(plan), CLFFT_INVALID_COMMAND_QUEUE, {"OpenCL queue", "CUDA stream"}));
  EXPECT_TRUE(refused(clfftCudaEnqueueTransform(plan, CLFFT_FORWARD, nullptr, host.data(), nullptr),
                      CLFFT_INVALID_COMMAND_QUEUE, {"CUDA stream"}));
  EXPECT_FALSE(is_baked(plan));
  EXPECT_EQ(clfftCudaGetContext(0, nullptr), CLFFT_INVALID_HOST_PTR);
}

TEST(WithoutCuda, AnOpenClPlanRefusesCudaMemory) {
  const TestPlan plan{8};
  std::array<float, 16> host{};
  const clfftOperands operands{sizeof operands, CLFFT_FORWARD, {{clfftCudaMemory(host.data()), 0}, {}}, {}, {}, 0, {}};
  EXPECT_TRUE(refused(clfftEnqueueOperands(plan, machine().queue(), &operands, 0, nullptr, nullptr),
                      CLFFT_INVALID_MEM_OBJECT, {"CUDA memory", "OpenCL"}));
  EXPECT_EQ(clfftCudaMemory(nullptr), nullptr);
}

}  // namespace
}  // namespace clfft::test
