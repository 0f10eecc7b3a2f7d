#pragma once

#include <clFFT.cuda.h>

#include <string_view>

// With CLFFT_TEST_CUDA=1 the machine's context, queue and buffers are a CUDA device, a stream and device pointers. The
// tests still make, fill and read their buffers with OpenCL's calls, which the spy hands to the stand-ins here. So the
// same tests run through both executors.
namespace clfft::test {

[[nodiscard]] bool on_cuda();

// A stream that does not wait for the default one, and is never destroyed.
[[nodiscard]] clfftCudaStream new_stream();
[[nodiscard]] clfftCudaStream stream_of(cl_command_queue queue);

// What the spy is to call in place of the loader's function, or null.
[[nodiscard]] void* cuda_stand_in(std::string_view function);

}  // namespace clfft::test
