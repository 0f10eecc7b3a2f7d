#pragma once

#include <clFFT.h>

#include "runtime/device_info.hpp"

// For tests that link the library's objects. The shared library does not export this.
namespace clfft::api {

// Un-bakes the plan, and makes its later bakes plan for `info` in place of the real device's. Copies inherit it.
void assume_device(clfftPlanHandle plan, const runtime::DeviceInfo& info);

}  // namespace clfft::api
