// The tests themselves are with their operators.

#include "ops/drawn.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <sstream>

#include "runtime/opencl/program_cache.hpp"
#include "support/spy.hpp"

namespace clfft::test {

std::uint64_t DrawnDevice::seed() {
  const std::string_view name = testing::UnitTest::GetInstance()->current_test_info()->name();
  return std::accumulate(name.begin(), name.begin() + name.find('/'), std::uint64_t{}) * all + GetParam();
}

void DrawnDevice::expect_right_or_refused(const std::function<void()>& check) const {
  SCOPED_TRACE(name_of(pose));
  runtime::forget_programs();
  try {
    check();
  } catch (const std::runtime_error& refusal) {
    EXPECT_THAT(refusal.what(), testing::HasSubstr("the device's largest buffer holds"));
    return;
  }
  const runtime::DeviceInfo info = info_of(pose);
  const cl::Program program = runtime::built_program(runtime::device_of(machine().queue), usage().last_source);
  std::istringstream names(program.getInfo<CL_PROGRAM_KERNEL_NAMES>());
  for (std::string name; std::getline(names, name, ';');) {
    const cl::Kernel kernel(program, name.c_str());
    constexpr Count compilers_own = 64;
    EXPECT_LE(kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(machine().device), info.local_bytes + compilers_own)
        << name;
    EXPECT_LE(kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(machine().device)[0], info.max_group_size)
        << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Seed, DrawnDevice, testing::Range(0, 2));
INSTANTIATE_TEST_SUITE_P(Full, DrawnDevice, testing::Range(Seeded::quick, 40));

}  // namespace clfft::test
