// The calls of clFFT.cuda.h.
#include <clFFT.cuda.h>

#include "api/arguments.hpp"
#include "api/contexts.hpp"
#include "runtime/cuda/context.hpp"
#include "runtime/opencl/own_context.hpp"

using namespace clfft;
using namespace clfft::api;

clfftStatus clfftCudaGetContext(int device, cl_context* context) {
  return status_of([&] {
    cl_context& result = pointee(context, "the context");
    static_cast<void>(runtime::cuda::compiler_of(device));
    result = cuda_handle<cl_context>(device);
  });
}

cl_command_queue clfftCudaQueue(clfftCudaStream stream) {
  return cuda_handle<cl_command_queue>(reinterpret_cast<std::uintptr_t>(stream));
}

cl_mem clfftCudaMemory(const void* pointer) {
  return pointer != nullptr ? cuda_handle<cl_mem>(reinterpret_cast<std::uintptr_t>(pointer)) : nullptr;
}

clfftStatus clfftCudaBakePlan(clfftPlanHandle plan) {
  cl_command_queue any = clfftCudaQueue(nullptr);
  return clfftBakePlan(plan, 1, &any, nullptr, nullptr);
}

clfftStatus clfftCudaEnqueueTransform(clfftPlanHandle plan, clfftDirection direction, clfftCudaStream stream,
                                      const void* input, void* output) {
  const clfftOperands operands{
      sizeof operands, direction, {{clfftCudaMemory(input), 0}, {}}, {{clfftCudaMemory(output), 0}, {}}, {}, 0, {}};
  return clfftEnqueueOperands(plan, clfftCudaQueue(stream), &operands, 0, nullptr, nullptr);
}

clfftStatus clfftCudaReleaseCompiler(int device) {
  return status_of([&] { runtime::release_own_contexts(runtime::cuda::compiler_of(device)()); });
}
