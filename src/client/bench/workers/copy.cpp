// The floor: a kernel that reads the input and writes it out.
#include <fmt/format.h>

#include "bench/workers/opencl_backend.hpp"

namespace clfft::client::bench {
namespace {

class Copy : public Transform {
 public:
  Copy(const Session& session, const cl::Program& program, std::size_t width, const Arrays& input, const Arrays& output)
      : queue_(session.queue), kernel_(program, "copy") {
    const cl_ulong count = input.bytes / (width * sizeof(float));
    kernel_.setArg(0, cl::Buffer(buffer_of(*input.planes[0]), true));
    kernel_.setArg(1, cl::Buffer(buffer_of(*output.planes[0]), true));
    kernel_.setArg(2, count);
    group_ = std::min<std::size_t>(256, kernel_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(session.device.handle));
    items_ = (count + group_ - 1) / group_ * group_;
  }

  void launch() override { queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, items_, group_); }

 private:
  cl::CommandQueue queue_;
  cl::Kernel kernel_;
  std::size_t group_ = 0;
  std::size_t items_ = 0;
};

class CopyBackend : public OpenclBackend {
 public:
  using OpenclBackend::OpenclBackend;

  [[nodiscard]] std::string version() const override { return fmt::format("a kernel that moves float{}", width_); }

  std::unique_ptr<Transform> plan(const Task& /*task*/, const Arrays& input, const Arrays& output) override {
    return std::make_unique<Copy>(session(), program_, width_, input, output);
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
