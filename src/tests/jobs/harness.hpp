#pragma once

#include <clFFT.hpp>

#include "support/device.hpp"
#include "support/fails_with.hpp"

namespace clfft::test {

// A GPU and a CPU where the machine has both, and otherwise two of a kind.
class Jobs : public testing::Test {
 protected:
  void SetUp() override {
    static const auto* const pair = new std::vector(two_unlike_or_like_devices());
    if (pair->size() < 2) GTEST_SKIP() << "the machine has one device, which cannot be divided";
    devices = {(*pair)[0](), (*pair)[1]()};
  }

  std::vector<cl_device_id> devices;

 private:
  static std::vector<cl::Device> two_unlike_or_like_devices() {
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
      std::vector<cl::Device> cpus;
      platform.getDevices(CL_DEVICE_TYPE_CPU, &cpus);
      if (!cpus.empty() && cpus[0] != machine().device) return {machine().device, cpus[0]};
    }
    return two_devices();
  }
};

}  // namespace clfft::test
