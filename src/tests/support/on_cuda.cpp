#include "support/on_cuda.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

#include "base/immortal.hpp"
#include "runtime/cuda/context.hpp"
#include "runtime/cuda/handles.hpp"

namespace clfft::test {
namespace {

using runtime::cuda_pointer;
using runtime::cuda_value;
using runtime::cuda::CudaContext;
using runtime::cuda::driver;

// Every array lies in the middle of its allocation, and off the cache's lines.
constexpr std::size_t skew = 48;

// They live until the process ends, because the tests count on a plan to retain its filter and its userdata.
struct DeviceArrays {
  struct Array {
    runtime::Handle allocation;
    std::size_t bytes;
  };
  std::shared_ptr<CudaContext> context = std::make_shared<CudaContext>(0, nullptr);
  std::mutex mutex;
  std::map<cl_mem, Array> by_pointer;

  cl_mem add(const runtime::Handle& allocation, void* pointer, std::size_t bytes) {
    const std::scoped_lock lock(mutex);
    return by_pointer.emplace(clfftCudaMemory(pointer), Array{allocation, bytes}).first->first;
  }

  const Array& at(cl_mem pointer) {
    const std::scoped_lock lock(mutex);
    return by_pointer.at(pointer);
  }
};

DeviceArrays& cuda_arrays() { return base::immortal<DeviceArrays>(); }

std::byte* address(cl_mem array, std::size_t offset) { return cuda_pointer(array) + offset; }

cl_int wait_for_stream(cl_command_queue queue) {
  const CudaContext::Current current(*cuda_arrays().context);
  driver().synchronize_stream(stream_of(queue));
  return CL_SUCCESS;
}

cl_int copy_on(cl_command_queue queue, void* to, const void* from, std::size_t bytes) {
  const CudaContext::Current current(*cuda_arrays().context);
  driver().copy(to, from, bytes, stream_of(queue));
  return wait_for_stream(queue);
}

cl_mem create_array(cl_context, cl_mem_flags, std::size_t bytes, void* contents, cl_int* status) {
  const runtime::Buffer whole = cuda_arrays().context->allocate(static_cast<base::Count>(skew + bytes), nullptr);
  cl_mem array = cuda_arrays().add(whole.owner, static_cast<std::byte*>(whole.memory) + skew, bytes);
  *status = contents != nullptr ? copy_on(clfftCudaQueue(nullptr), address(array, 0), contents, bytes) : CL_SUCCESS;
  return array;
}

cl_mem create_part(cl_mem whole, cl_mem_flags, cl_buffer_create_type, const void* info, cl_int* status) {
  const auto& region = *static_cast<const cl_buffer_region*>(info);
  *status = CL_SUCCESS;
  return cuda_arrays().add(cuda_arrays().at(whole).allocation, address(whole, region.origin), region.size);
}

cl_int array_size(cl_mem array, cl_mem_info query, std::size_t, void* answer, std::size_t*) {
  if (query != CL_MEM_SIZE) return CL_INVALID_VALUE;
  *static_cast<std::size_t*>(answer) = cuda_arrays().at(array).bytes;
  return CL_SUCCESS;
}

cl_int read_array(cl_command_queue queue, cl_mem array, cl_bool, std::size_t offset, std::size_t bytes, void* to,
                  cl_uint, const cl_event*, cl_event*) {
  return copy_on(queue, to, address(array, offset), bytes);
}

cl_int write_array(cl_command_queue queue, cl_mem array, cl_bool, std::size_t offset, std::size_t bytes,
                   const void* from, cl_uint, const cl_event*, cl_event*) {
  return copy_on(queue, address(array, offset), from, bytes);
}

cl_int fill_array(cl_command_queue queue, cl_mem array, const void* pattern, std::size_t period, std::size_t offset,
                  std::size_t bytes, cl_uint, const cl_event*, cl_event*) {
  std::vector<std::byte> image(bytes);
  for (std::size_t at = 0; at < bytes; at += period) std::memcpy(&image[at], pattern, period);
  return copy_on(queue, address(array, offset), image.data(), bytes);
}

template <class Handle>
cl_int do_nothing(Handle) {
  return CL_SUCCESS;
}

bool is_cudas(const void* handle) { return cuda_value(handle).has_value(); }

// The library itself still calls OpenCL, to compile. So the first argument decides who serves a call. The line keeps
// apart the functions that share a stand-in.
template <int Line, auto StandIn, class Result, class First, class... Others>
void* shared_with_loader(const char* name, Result (*)(First, Others...)) {
  static auto* const loaders = reinterpret_cast<Result (*)(First, Others...)>(dlsym(RTLD_NEXT, name));
  return reinterpret_cast<void*>(
      +[](First first, Others... others) { return (is_cudas(first) ? StandIn : loaders)(first, others...); });
}

}  // namespace

bool on_cuda() { return std::getenv("CLFFT_TEST_CUDA") != nullptr; }

clfftCudaStream new_stream() {
  const CudaContext::Current current(*cuda_arrays().context);
  return static_cast<clfftCudaStream>((new runtime::Handle(cuda_arrays().context->new_stream()))->get());
}

clfftCudaStream stream_of(cl_command_queue queue) { return reinterpret_cast<clfftCudaStream>(cuda_pointer(queue)); }

void* cuda_stand_in(std::string_view function) {
#define STAND_IN(name, by) \
  if (on_cuda() && function == #name) return shared_with_loader<__LINE__, by>(#name, by)
  STAND_IN(clCreateBuffer, create_array);
  STAND_IN(clCreateSubBuffer, create_part);
  STAND_IN(clRetainMemObject, do_nothing<cl_mem>);
  STAND_IN(clReleaseMemObject, do_nothing<cl_mem>);
  STAND_IN(clGetMemObjectInfo, array_size);
  STAND_IN(clEnqueueReadBuffer, read_array);
  STAND_IN(clEnqueueWriteBuffer, write_array);
  STAND_IN(clEnqueueFillBuffer, fill_array);
  STAND_IN(clFinish, wait_for_stream);
  STAND_IN(clFlush, do_nothing<cl_command_queue>);
  STAND_IN(clRetainContext, do_nothing<cl_context>);
  STAND_IN(clReleaseContext, do_nothing<cl_context>);
  STAND_IN(clRetainCommandQueue, do_nothing<cl_command_queue>);
  STAND_IN(clReleaseCommandQueue, do_nothing<cl_command_queue>);
#undef STAND_IN
  return nullptr;
}

}  // namespace clfft::test
