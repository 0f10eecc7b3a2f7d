#include "runtime/cuda/driver.hpp"

#include "base/error.hpp"
#include "runtime/shared_library.hpp"

namespace clfft::runtime::cuda {
namespace {

#ifdef _WIN32
constexpr const char* library_name = "nvcuda.dll";
#else
constexpr const char* library_name = "libcuda.so.1";
#endif

clfftStatus status_of(Result result) {
  switch (result) {
    case out_of_memory:
      return CLFFT_MEM_OBJECT_ALLOCATION_FAILURE;
    case no_device:
    case invalid_device:
      return CLFFT_DEVICE_NOT_FOUND;
    case invalid_handle:
      return CLFFT_INVALID_COMMAND_QUEUE;
    case launch_out_of_resources:
      return CLFFT_OUT_OF_RESOURCES;
    default:
      return CLFFT_INVALID_OPERATION;
  }
}

}  // namespace

void* address_of(const char* function) {
  const SharedLibrary library(library_name);
  if (!library.loaded())
    throw base::Error(
        CLFFT_DEVICE_NOT_AVAILABLE,
        "NVIDIA's driver is missing: {} cannot be loaded. Install the driver or, in a container, pass the "
        "GPU in (docker run --gpus all)",
        library_name);
  void* const address = reinterpret_cast<void*>(library.find<void()>(function));
  if (address == nullptr)
    throw base::Error(CLFFT_DEVICE_NOT_AVAILABLE,
                      "NVIDIA's driver is too old: it lacks {}. Install version 525 or later", function);
  return address;
}

void check(Result result, const char* function) {
  if (result == success) return;
  const char *name = "an unknown error", *meaning = "";
  Function<Result, const char**>("cuGetErrorName").attempt(result, &name);
  Function<Result, const char**>("cuGetErrorString").attempt(result, &meaning);
  throw base::Error(status_of(result), "{} failed with {}: {}", function, name != nullptr ? name : "an unknown error",
                    meaning != nullptr ? meaning : std::to_string(result));
}

Functions::Functions() { init(0); }

const Functions& driver() {
  static const Functions opened;
  return opened;
}

bool is_same_card(void* opencl_device, int number) {
  constexpr cl_device_info device_uuid = 0x106A;  // of cl_khr_device_uuid, which not every system's headers have
  int card = 0;
  Uuid wanted{}, uuid{};
  driver().device(&card, number);
  driver().device_uuid(&wanted, card);
  auto* const device = static_cast<cl_device_id>(opencl_device);
  return clGetDeviceInfo(device, device_uuid, sizeof uuid, &uuid, nullptr) == CL_SUCCESS && uuid == wanted;
}

}  // namespace clfft::runtime::cuda
