#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The part of CUDA's driver interface that we use. It is declared here and found at run time, so that the library
// builds without the toolkit and loads without the driver. Its objects are all pointers to us.
namespace clfft::runtime::cuda {

enum Result : int {  // NOLINT(performance-enum-size): as the driver returns it
  success = 0,
  out_of_memory = 2,
  no_device = 100,
  invalid_device = 101,
  invalid_ptx = 218,
  invalid_handle = 400,
  not_ready = 600,
  launch_out_of_resources = 701,
};

// Throws unless the result is a success.
void check(Result result, const char* function);

template <class... Parameters>
class Function {
 public:
  Function(const char* name);  // NOLINT(google-explicit-constructor)

  void operator()(Parameters... arguments) const { check(attempt(arguments...), name_); }
  // NOLINTNEXTLINE(modernize-use-nodiscard): a destructor can do nothing with the result
  Result attempt(Parameters... arguments) const {
    return reinterpret_cast<Result (*)(Parameters...)>(address_)(arguments...);
  }

 private:
  const char* name_;
  void* address_;
};

// Throws where the driver is missing, or too old to have the function.
[[nodiscard]] void* address_of(const char* function);

template <class... Parameters>
Function<Parameters...>::Function(const char* name) : name_(name), address_(address_of(name)) {}

using Uuid = std::array<unsigned char, 16>;

struct LaunchAttribute {
  static constexpr std::uint64_t programmatic_stream_serialization = 6;
  std::uint64_t id;
  std::array<int, 16> value;
};

struct LaunchShape {
  std::array<unsigned, 3> grid, group;
  unsigned dynamic_local_bytes;
  void* stream;
  const LaunchAttribute* attributes;
  unsigned attribute_count;
};

struct Functions {
  Functions();

  Function<unsigned> init = "cuInit";
  Function<int*> version = "cuDriverGetVersion";
  Function<int*> device_count = "cuDeviceGetCount";
  Function<int*, int> device = "cuDeviceGet";
  Function<Uuid*, int> device_uuid = "cuDeviceGetUuid_v2";

  Function<void**, int> retain_context = "cuDevicePrimaryCtxRetain";
  Function<int> release_context = "cuDevicePrimaryCtxRelease_v2";
  Function<void**> current_context = "cuCtxGetCurrent";
  Function<void*> push_context = "cuCtxPushCurrent_v2";
  Function<void**> pop_context = "cuCtxPopCurrent_v2";
  Function<> synchronize_context = "cuCtxSynchronize";

  Function<void**, std::size_t> allocate = "cuMemAlloc_v2";
  Function<void*> free = "cuMemFree_v2";
  Function<void*, const void*, std::size_t, void*> copy = "cuMemcpyAsync";
  Function<void*, unsigned char, std::size_t, void*> fill = "cuMemsetD8Async";
  Function<unsigned, const int*, void* const*, const void*> pointer_attributes = "cuPointerGetAttributes";

  Function<void**, const void*, unsigned, const int*, void**> load_module = "cuModuleLoadDataEx";
  Function<void*> unload_module = "cuModuleUnload";
  Function<void**, void*, const char*> find_kernel = "cuModuleGetFunction";
  Function<int*, int, void*> kernel_attribute = "cuFuncGetAttribute";
  // After the kernel come its arguments, in one of two forms.
  Function<const LaunchShape*, void*, void**, void**> launch = "cuLaunchKernelEx";

  Function<void**, unsigned> create_stream = "cuStreamCreate";
  Function<void*> destroy_stream = "cuStreamDestroy_v2";
  Function<void*> synchronize_stream = "cuStreamSynchronize";
  Function<void*, std::uint64_t*> stream_id = "cuStreamGetId";
  Function<void*, void*, unsigned> wait_for_event = "cuStreamWaitEvent";
  Function<void*, int*, std::uint64_t*, void*, void*, void*> capture_info = "cuStreamGetCaptureInfo_v2";
  Function<int*> exchange_capture_mode = "cuThreadExchangeStreamCaptureMode";

  Function<void**, unsigned> create_event = "cuEventCreate";
  Function<void*> destroy_event = "cuEventDestroy_v2";
  Function<void*, void*> record_event = "cuEventRecord";
  Function<void*> query_event = "cuEventQuery";
  Function<float*, void*, void*> milliseconds_between = "cuEventElapsedTime";
};

// Opens and initialises the driver at the first call that succeeds.
[[nodiscard]] const Functions& driver();

// Whether an OpenCL device is the CUDA device of that number.
[[nodiscard]] bool is_same_card(void* opencl_device, int number);

}  // namespace clfft::runtime::cuda
