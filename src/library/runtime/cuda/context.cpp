#include "runtime/cuda/context.hpp"

#include <utility>

#include "base/arguments.hpp"
#include "runtime/cuda/handles.hpp"
#include "runtime/opencl/device.hpp"

namespace clfft::runtime::cuda {
namespace {

using base::Error;

// What the driver knows of an address. All is zero for memory that it has never seen.
struct Allocation {
  explicit Allocation(const void* pointer) {
    constexpr std::array attributes{2, 8, 9, 11, 12};  // the driver's numbers for the fields below
    const std::array<void*, attributes.size()> fields{&type, &is_managed, &device, static_cast<void*>(&start), &bytes};
    driver().pointer_attributes(attributes.size(), attributes.data(), fields.data(), pointer);
  }

  [[nodiscard]] bool is_on_a_device() const { return type == 2 || is_managed != 0; }

  unsigned type = 0, is_managed = 0;
  int device = 0;
  const std::byte* start = nullptr;
  std::size_t bytes = 0;
};

}  // namespace

cl::Device compiler_of(int device) {
  int count = 0;
  driver().device_count(&count);
  if (device < 0 || device >= count)
    throw Error(CLFFT_DEVICE_NOT_FOUND, "there is no CUDA device {}: the driver shows {}, numbered from 0", device,
                count);
  for (const cl::Device& candidate : all_devices())
    if (is_same_card(candidate(), device)) return candidate;
  throw Error(
      CLFFT_COMPILER_NOT_AVAILABLE,
      "CUDA device {} has no OpenCL driver, whose compiler makes clFFT's kernels. Install the OpenCL part of "
      "NVIDIA's driver. In a container, write the line libnvidia-opencl.so.1 to /etc/OpenCL/vendors/nvidia.icd. "
      "NVIDIA offers no such part for WSL2 or Jetson",
      device);
}

CudaContext::Current::Current(const CudaContext& context) {
  void* current = nullptr;
  driver().current_context(&current);
  if (current == context.primary_) return;
  driver().push_context(context.primary_);
  pushed_ = true;
}

CudaContext::Current::~Current() {
  if (void* popped = nullptr; pushed_) driver().pop_context.attempt(&popped);
}

constexpr int relaxed_capture = 2;

CudaContext::Aside::Aside(const CudaContext& context) : Current(context), mode_(relaxed_capture) {
  driver().exchange_capture_mode(&mode_);
}

CudaContext::Aside::~Aside() { driver().exchange_capture_mode.attempt(&mode_); }

CudaContext::CudaContext(int device, cl_context handle)
    : compiler_(compiler_of(device)), handle_(handle), ordinal_(device) {
  driver().device(&device_, device);
  driver().retain_context(&primary_, device_);
}

// Kernels judge an array's alignment by its offset, since an OpenCL buffer begins on a line. So a pointer is taken
// apart in the same way.
Buffer CudaContext::checked(const clfftBuffer& buffer, std::string_view what) const {
  if (buffer.memory == nullptr) return {};
  std::byte* const pointer = cuda_pointer(buffer.memory);
  if (pointer == nullptr)
    throw Error(CLFFT_INVALID_MEM_OBJECT,
                "{} is an OpenCL buffer, and a plan for CUDA takes what clfftCudaMemory() returns", what);
  const Allocation allocation(pointer);
  if (!allocation.is_on_a_device())
    throw Error(CLFFT_INVALID_MEM_OBJECT, "{} is not a pointer to CUDA device memory: it is host memory, or was freed",
                what);
  if (allocation.is_managed == 0 && allocation.device != ordinal_)
    throw Error(CLFFT_INVALID_CONTEXT, "{} is on CUDA device {}, and the plan on device {}", what, allocation.device,
                ordinal_);
  constexpr std::uintptr_t line_bytes = 256;
  const auto into_line = static_cast<Count>(reinterpret_cast<std::uintptr_t>(pointer) % line_bytes);
  std::byte* const line = pointer - into_line;
  return {line, into_line + base::count_of(buffer.offset, "an offset"), allocation.start + allocation.bytes - line};
}

Buffer CudaContext::allocate(Count bytes, const void* contents) const {
  const Aside aside(*this);
  void* memory = nullptr;
  const Result result = driver().allocate.attempt(&memory, bytes);
  if (result == out_of_memory)
    throw Error(CLFFT_MEM_OBJECT_ALLOCATION_FAILURE, "the device cannot allocate {} bytes of {}", bytes,
                contents != nullptr ? "tables" : "scratch");
  check(result, "cuMemAlloc");
  Buffer buffer{memory, 0, bytes, owned(memory, driver().free)};
  if (contents != nullptr) copy(memory, contents, bytes);
  return buffer;
}

// The array may have been written on any stream.
std::shared_ptr<const void> CudaContext::on_host(const void* array, std::size_t bytes, std::string_view what) const {
  const Current current(*this);
  const Allocation allocation(array);
  if (!allocation.is_on_a_device()) return Context::on_host(array, bytes, what);
  if (const Count left = allocation.start + allocation.bytes - static_cast<const std::byte*>(array);
      std::cmp_less(left, bytes))
    throw Error(CLFFT_INVALID_BUFFER_SIZE, "the device memory of {} holds {} bytes, and {} are needed", what, left,
                bytes);
  const auto held = std::make_shared<std::vector<std::byte>>(bytes);
  driver().synchronize_context();
  copy(held->data(), array, bytes);
  return {held, held->data()};
}

void CudaContext::copy(void* to, const void* from, std::size_t bytes) const {
  const Handle stream = new_stream();
  driver().copy(to, from, bytes, stream.get());
  driver().synchronize_stream(stream.get());
}

// The driver itself waits for the kernels that still use memory or a module. At the process's exit it may be gone.
Handle CudaContext::owned(void* object, const Function<void*>& destroy) const {
  return {object, [self = shared_from_this(), &destroy](void* doomed) {
            try {
              const Aside aside(*self);
              destroy(doomed);
            } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): nothing is left to release then
            }
          }};
}

Handle CudaContext::new_stream() const {
  constexpr unsigned non_blocking = 1;
  void* stream = nullptr;
  driver().create_stream(&stream, non_blocking);
  return owned(stream, driver().destroy_stream);
}

}  // namespace clfft::runtime::cuda
