// A libclFFT for the benchmark to catch out. By the length, it refuses (2), crashes (3), hangs (4) or computes nothing.
#include <clFFT.h>
#include <unistd.h>

#include <csignal>

#define ACCEPT(function, ...) \
  clfftStatus function(__VA_ARGS__) { return CLFFT_SUCCESS; }

// NOLINTBEGIN(readability-named-parameter, readability-non-const-parameter)
ACCEPT(clfftSetup, const clfftSetupData*)
ACCEPT(clfftGetVersion, cl_uint*, cl_uint*, cl_uint*)
ACCEPT(clfftDestroyPlan, clfftPlanHandle*)
ACCEPT(clfftSetPlanPrecision, clfftPlanHandle, clfftPrecision)
ACCEPT(clfftSetLayout, clfftPlanHandle, clfftLayout, clfftLayout)
ACCEPT(clfftSetResultLocation, clfftPlanHandle, clfftResultLocation)
ACCEPT(clfftSetPlanInStride, clfftPlanHandle, clfftDim, size_t*)
ACCEPT(clfftSetPlanOutStride, clfftPlanHandle, clfftDim, size_t*)
ACCEPT(clfftSetPlanDistance, clfftPlanHandle, size_t, size_t)
ACCEPT(clfftSetPlanBatchSize, clfftPlanHandle, size_t)
ACCEPT(clfftSetPlanScale, clfftPlanHandle, clfftDirection, cl_float)
ACCEPT(clfftBakePlan, clfftPlanHandle, cl_uint, cl_command_queue*, void (*)(clfftPlanHandle, void*), void*)
ACCEPT(clfftGetTmpBufSize, clfftPlanHandle, size_t*)
ACCEPT(clfftEnqueueTransform, clfftPlanHandle, clfftDirection, cl_uint, cl_command_queue*, cl_uint, const cl_event*,
       cl_event*, cl_mem*, cl_mem*, cl_mem)

clfftStatus clfftCreateDefaultPlan(clfftPlanHandle*, cl_context, clfftDim, const size_t* lengths) {
  if (lengths[0] == 3) std::raise(SIGKILL);
  if (lengths[0] == 4) pause();
  return lengths[0] == 2 ? CLFFT_NOTIMPLEMENTED : CLFFT_SUCCESS;
}
// NOLINTEND(readability-named-parameter, readability-non-const-parameter)
