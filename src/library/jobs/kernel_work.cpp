#include "jobs/kernel_work.hpp"

#include <fmt/ranges.h>

#include <utility>

#include "base/error.hpp"
#include "runtime/opencl/program_cache.hpp"

namespace clfft::jobs {
namespace {

class KernelWork : public Work {
 public:
  explicit KernelWork(Launch launch) : launch_(std::move(launch)) {}

  void set_up(Station& station) override {
    if (station.program() == nullptr || station.source != launch_.source) {
      std::string source = launch_.source;
      station.program = runtime::built_program(runtime::device_of(station.queue), source);
      station.source = std::move(source);
    }
    attempt([&] { kernel_ = cl::Kernel(station.program, launch_.name.c_str()); }, "it cannot be made of its source");
    if (const cl_uint count = kernel_.getInfo<CL_KERNEL_NUM_ARGS>(); count != launch_.parameters.size())
      throw base::Error(CLFFT_INVALID_KERNEL_ARGS, "the kernel {} takes {} arguments, and {} were given", launch_.name,
                        count, launch_.parameters.size());
  }

  void enqueue(const Station& station, std::span<const cl::Buffer> buffers) override {
    auto next_buffer = buffers.begin();
    for (cl_uint i = 0; i < launch_.parameters.size(); ++i) {
      const auto set = [&] {
        const Launch::Parameter& parameter = launch_.parameters[i];
        if (const auto* value = std::get_if<Launch::Value>(&parameter))
          kernel_.setArg(i, value->size(), value->data());
        else if (const auto* local = std::get_if<cl::LocalSpaceArg>(&parameter))
          kernel_.setArg(i, *local);
        else
          kernel_.setArg(i, *next_buffer++);
      };
      attempt(set, "argument {} does not suit its parameter", i);
    }
    const cl_int status = clEnqueueNDRangeKernel(
        station.queue(), kernel_(), static_cast<cl_uint>(launch_.global.size()), nullptr, launch_.global.data(),
        launch_.local.empty() ? nullptr : launch_.local.data(), 0, nullptr, nullptr);
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE)
      throw base::Error(CLFFT_MEM_OBJECT_ALLOCATION_FAILURE, "the device cannot allocate the arrays of the kernel {}",
                        launch_.name);
    if (status != CL_SUCCESS)
      throw base::Error(static_cast<clfftStatus>(status), "the kernel {} cannot run as [{}] in groups of [{}]",
                        launch_.name, fmt::join(launch_.global, ", "), fmt::join(launch_.local, ", "));
  }

 private:
  template <class Step, class... Args>
  void attempt(const Step& step, fmt::format_string<Args...> otherwise, Args&&... args) const {
    try {
      step();
    } catch (const cl::Error& error) {
      throw base::Error(static_cast<clfftStatus>(error.err()), "the kernel {}: {}", launch_.name,
                        fmt::format(otherwise, std::forward<Args>(args)...));
    }
  }

  Launch launch_;
  cl::Kernel kernel_;
};

}  // namespace

std::unique_ptr<Work> kernel_work(Launch launch) { return std::make_unique<KernelWork>(std::move(launch)); }

}  // namespace clfft::jobs
