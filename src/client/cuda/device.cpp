#include "cuda/device.hpp"

#include <clFFT.cuda.h>

#include <algorithm>
#include <climits>

#include "plans/plan.hpp"
#include "runtime/cuda/driver.hpp"
#include "runtime/cuda/handles.hpp"
#include "runtime/cuda/ptx.hpp"
#include "system/error.hpp"

namespace clfft::client {
namespace {

using runtime::cuda::driver;

// Everything runs on the default stream of the primary context, which stays current on the thread that opens this.
class CudaDriver : public Driver {
 public:
  explicit CudaDriver(const Device& device) : compiler_(device.handle) {
    int card = 0;
    void* primary = nullptr;
    check(clfftCudaGetContext(static_cast<int>(device.index), &context_));
    driver().device(&card, static_cast<int>(device.index));
    driver().retain_context(&primary, card);
    driver().push_context(primary);
  }

  [[nodiscard]] cl_context context() const override { return context_; }
  [[nodiscard]] cl_command_queue queue() const override { return clfftCudaQueue(nullptr); }

  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) const override {
    void* memory = nullptr;
    driver().allocate(&memory, bytes);
    return {clfftCudaMemory(memory), [memory](void*) { driver().free.attempt(memory); }};
  }
  void write(cl_mem to, std::size_t offset, std::span<const std::byte> bytes) const override {
    driver().copy(at(to, offset), bytes.data(), bytes.size(), nullptr);
    finish();
  }
  void read(cl_mem from, std::size_t offset, std::span<std::byte> bytes) const override {
    driver().copy(bytes.data(), at(from, offset), bytes.size(), nullptr);
    finish();
  }
  void copy(cl_mem to, std::size_t offset, cl_mem from, std::size_t bytes) const override {
    driver().copy(at(to, offset), at(from), bytes, nullptr);
  }
  void fill(cl_mem to, unsigned char byte, std::size_t bytes) const override {
    driver().fill(at(to), byte, bytes, nullptr);
  }
  void finish() const override { driver().synchronize_stream(nullptr); }

  // By the library's own way: NVIDIA's OpenCL compiler makes PTX, and CUDA loads it.
  [[nodiscard]] Launch kernel(const std::string& source, const char* name, std::vector<cl_mem> buffers,
                              cl_ulong count) const override {
    constexpr unsigned group = 256;
    const auto binary = built(source, cl::Context(compiler_), compiler_).getInfo<CL_PROGRAM_BINARIES>().at(0);
    const std::string ptx = runtime::cuda::ptx_for_cuda({binary.begin(), binary.end()});
    void *module = nullptr, *function = nullptr;
    driver().load_module(&module, ptx.c_str(), 0, nullptr, nullptr);
    driver().find_kernel(&function, module, name);
    std::vector<void*> pointers(buffers.size());
    std::ranges::transform(buffers, pointers.begin(), runtime::cuda_pointer);
    return [=]() mutable {
      std::vector<void*> arguments(pointers.size() + 1, &count);
      std::ranges::transform(pointers, arguments.begin(), [](void*& pointer) { return static_cast<void*>(&pointer); });
      const auto groups = static_cast<unsigned>((count + group - 1) / group);
      const runtime::cuda::LaunchShape shape{{groups, 1, 1}, {group, 1, 1}, 0, nullptr, nullptr, 0};
      driver().launch(&shape, function, arguments.data(), nullptr);
    };
  }

 private:
  static void* at(cl_mem memory, std::size_t offset = 0) { return runtime::cuda_pointer(memory) + offset; }

  cl::Device compiler_;
  cl_context context_ = nullptr;
};

}  // namespace

// A device has one number, which the benchmark gives to its workers on OpenCL too. So both must mean the same card.
Device cuda_device(std::size_t number) {
  const int ordinal = static_cast<int>(std::min<std::size_t>(number, INT_MAX));
  cl_context context = nullptr;
  check(clfftCudaGetContext(ordinal, &context));
  for (Device& device : choose_devices("all")) {
    if (device.index != number || !runtime::cuda::is_same_card(device.handle(), ordinal)) continue;
    device.open_cuda = [](const Device& card) -> std::shared_ptr<const Driver> {
      return std::make_shared<CudaDriver>(card);
    };
    return device;
  }
  throw Error("CUDA's device {} has another number in OpenCL; choose the card with CUDA_VISIBLE_DEVICES", number);
}

}  // namespace clfft::client
