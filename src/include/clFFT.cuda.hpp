/** @file
 * The C++ interface on CUDA pointers and streams, by the rules of clFFT.cuda.h. Programs include clFFT.hpp.
 *
 *     namespace cuda = clfft::cuda;
 *     clfft::Fft plan(cuda::context(0), {1024});
 *     plan.forward(cuda::queue(stream), cuda::memory(data));
 */
#ifndef CLFFT_CUDA_HPP
#define CLFFT_CUDA_HPP

#include "clFFT.cuda.h"
#include "clFFT.plan.hpp"

/** What stands for CUDA's objects where the classes take OpenCL's. */
namespace clfft::cuda {

/** See clfftCudaGetContext(). */
[[nodiscard]] inline cl_context context(int device = 0) {
  cl_context result = nullptr;
  check(clfftCudaGetContext(device, &result));
  return result;
}

/** See clfftCudaQueue(). */
[[nodiscard]] inline cl_command_queue queue(clfftCudaStream stream = nullptr) { return clfftCudaQueue(stream); }

/** See clfftCudaMemory(). It converts to a Buffer. */
[[nodiscard]] inline cl_mem memory(const void* pointer) { return clfftCudaMemory(pointer); }

/** See clfftCudaReleaseCompiler(). */
inline void release_compiler(int device = 0) { check(clfftCudaReleaseCompiler(device)); }

}  // namespace clfft::cuda

#endif
