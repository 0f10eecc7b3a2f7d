// The floor: a kernel that reads the input and writes it out.
#include <fmt/format.h>

#include "bench/workers/call.hpp"
#include "bench/workers/opencl_backend.hpp"
#include "cuda/device.hpp"

namespace clfft::client::bench {
namespace {

class CopyBackend : public OpenclBackend {
 public:
  explicit CopyBackend(const Settings& settings)
      : OpenclBackend(settings.cuda ? cuda_device(settings.device) : device_of(settings)) {}

  [[nodiscard]] std::string version() const override {
    return fmt::format("a kernel that moves float{}{}", width_,
                       session().device.open_cuda != nullptr ? ", on CUDA" : "");
  }

  std::unique_ptr<Transform> plan(const Task& /*task*/, const Arrays& input, const Arrays& output) override {
    const cl_ulong count = input.bytes / (width_ * sizeof(float));
    const std::vector arrays{buffer_of(*input.planes[0]), buffer_of(*output.planes[0])};
    return std::make_unique<Call>(session().driver->kernel(source_, "copy", arrays, count));
  }

 private:
  std::size_t width_ = session().device.is(CL_DEVICE_TYPE_CPU) ? 16 : 4;
  std::string source_ = fmt::format(R"(
__kernel void copy(__global const float{0}* from, __global float{0}* to, ulong count) {{
  const size_t i = get_global_id(0);
  if (i < count) to[i] = from[i];
}})",
                                    width_);
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<CopyBackend>(settings); }

}  // namespace clfft::client::bench
