#include "runtime/opencl/device.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <utility>

#include "runtime/opencl/probe.hpp"
#include "runtime/settings.hpp"
#include "runtime/temporary_store.hpp"
#include "support/device.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

constexpr std::int64_t kib = 1024;

TEST(DeviceFacts, AreThoseOfTheQueuesDevice) {
  const auto [context, handle, info] = runtime::device_of(machine().queue);
  EXPECT_EQ(context(), machine().context());
  EXPECT_EQ(handle(), machine().device());
  EXPECT_EQ(info.is_cpu,
            (handle.getInfo<CL_DEVICE_TYPE>() & ~cl_device_type{CL_DEVICE_TYPE_DEFAULT}) == CL_DEVICE_TYPE_CPU);
  EXPECT_EQ(info.has_double, handle.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0);
  EXPECT_GE(info.local_bytes + info.local_reserve, handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>());
  EXPECT_EQ(info.allows_extras, !runtime::portable_only());
  EXPECT_THAT(info.identity, testing::HasSubstr(handle.getInfo<CL_DRIVER_VERSION>()));
}

TEST(DeviceFacts, AllowNoExtrasUnderThePortableSwitch) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // a new process, since the switch is read once
  const auto exit_with_verdict = [] {
    setenv("CLFFT_PORTABLE", "0", 1);
    const runtime::Device device = runtime::device_of(machine().queue);
    const bool as_reported = std::cmp_equal(device.info.local_bytes + device.info.local_reserve,
                                            device.handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>());
    std::_Exit(as_reported && !device.info.allows_extras ? 0 : 1);
  };
  EXPECT_EXIT(exit_with_verdict(), testing::ExitedWithCode(0), "");
}

TEST(Probe, TriesWhatEachGenerationHas) {
  EXPECT_EQ(runtime::local_bytes_to_probe(9, 0), 224 * kib);
  EXPECT_EQ(runtime::local_bytes_to_probe(8, 0), 160 * kib);
  EXPECT_EQ(runtime::local_bytes_to_probe(8, 9), 96 * kib);
  EXPECT_EQ(runtime::local_bytes_to_probe(7, 5), 64 * kib);
  EXPECT_EQ(runtime::local_bytes_to_probe(6, 1), 0);
}

TEST(Probe, RaisesOnlyWhatItSawWork) {
  runtime::Device device = runtime::device_of(machine().queue);
  device.info.local_bytes = kib;
  EXPECT_EQ(runtime::probed(device, 16 * kib).local_bytes, 16 * kib);
  device.info.max_group_size *= 2;  // which cannot be launched
  EXPECT_EQ(runtime::probed(device, 16 * kib).local_bytes, kib);
}

TEST(Probe, KeepsEachExtraThatWorksAndRemembersThem) {
  const TemporaryStore store;
  runtime::Device device = runtime::device_of(machine().queue);
  const bool has_ptx = device.info.has_ptx;
  device.info.local_bytes = kib;
  const runtime::DeviceInfo all = runtime::probed(device, 8 * kib, true);
  EXPECT_EQ(all.local_bytes, 8 * kib);
  EXPECT_EQ(all.has_ptx, has_ptx);

  const auto without_memory = [&] { return runtime::probed(device, 12 * kib, has_ptx); };
  {
    const Fault refusal(0, "clBuildProgram", CL_OUT_OF_RESOURCES);
    EXPECT_EQ(without_memory().has_ptx, has_ptx);
  }
  const int launches = usage().launches;
  EXPECT_EQ(without_memory().local_bytes, kib);
  EXPECT_EQ(usage().launches, launches);
}

}  // namespace
}  // namespace clfft::test
