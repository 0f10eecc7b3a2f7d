// The floor: a kernel that reads the input and writes it out.
#include <fmt/format.h>

#include "bench/workers/call.hpp"
#include "bench/workers/opencl_backend.hpp"

namespace clfft::client::bench {
namespace {

class CopyBackend : public OpenclBackend {
 public:
  using OpenclBackend::OpenclBackend;

  [[nodiscard]] std::string version() const override { return fmt::format("a kernel that moves float{}", width_); }

  std::unique_ptr<Transform> plan(const Task& /*task*/, const Arrays& input, const Arrays& output) override {
    const cl_ulong count = input.bytes / (width_ * sizeof(float));
    cl::Kernel kernel(program_, "copy");
    kernel.setArg(0, cl::Buffer(buffer_of(*input.planes[0]), true));
    kernel.setArg(1, cl::Buffer(buffer_of(*output.planes[0]), true));
    kernel.setArg(2, count);
    return std::make_unique<Call>(Launch(session().queue, kernel, count));
  }

 private:
  std::size_t width_ = session().device.is(CL_DEVICE_TYPE_CPU) ? 16 : 4;
  cl::Program program_ = session().build(fmt::format(R"(
__kernel void copy(__global const float{0}* from, __global float{0}* to, ulong count) {{
  const size_t i = get_global_id(0);
  if (i < count) to[i] = from[i];
}})",
                                                     width_));
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<CopyBackend>(settings); }

}  // namespace clfft::client::bench
