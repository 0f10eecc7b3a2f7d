/** @file
 * The names that the interface had before it was called clFFT. Each stands for its namesake in clFFT.h.
 */
#ifndef CLAMDFFT_H
#define CLAMDFFT_H

#include "clAmdFft.version.h"
#include "clFFT.h"

/** @name Types
 * @{ */

/** Its namesake in clFFT.h. */
typedef clfftStatus clAmdFftStatus;
typedef clfftDim clAmdFftDim;
typedef clfftLayout clAmdFftLayout;
typedef clfftPrecision clAmdFftPrecision;
typedef clfftDirection clAmdFftDirection;
typedef clfftResultLocation clAmdFftResultLocation;
typedef clfftResultTransposed clAmdFftResultTransposed;
typedef clfftSetupData clAmdFftSetupData;
typedef clfftPlanHandle clAmdFftPlanHandle;
/** @} */

/* Programs of that age may be C89, in which compilers know `inline` only as `__inline`. */

/** @name Functions
 * @{ */

/** Calls its namesake in clFFT.h. */
static __inline clAmdFftStatus clAmdFftInitSetupData(clAmdFftSetupData* data) { return clfftInitSetupData(data); }

static __inline clAmdFftStatus clAmdFftSetup(const clAmdFftSetupData* data) { return clfftSetup(data); }

static __inline clAmdFftStatus clAmdFftTeardown(void) { return clfftTeardown(); }

static __inline clAmdFftStatus clAmdFftGetVersion(cl_uint* major, cl_uint* minor, cl_uint* patch) {
  return clfftGetVersion(major, minor, patch);
}

static __inline clAmdFftStatus clAmdFftCreateDefaultPlan(clAmdFftPlanHandle* plan, cl_context context, clAmdFftDim dim,
                                                         const size_t* lengths) {
  return clfftCreateDefaultPlan(plan, context, dim, lengths);
}

static __inline clAmdFftStatus clAmdFftCopyPlan(clAmdFftPlanHandle* copy, cl_context context,
                                                clAmdFftPlanHandle source) {
  return clfftCopyPlan(copy, context, source);
}

static __inline clAmdFftStatus clAmdFftBakePlan(clAmdFftPlanHandle plan, cl_uint queueCount, cl_command_queue* queues,
                                                void(CL_CALLBACK* notify)(clAmdFftPlanHandle plan, void* userData),
                                                void* userData) {
  return clfftBakePlan(plan, queueCount, queues, notify, userData);
}

static __inline clAmdFftStatus clAmdFftGetTmpBufSize(clAmdFftPlanHandle plan, size_t* bytes) {
  return clfftGetTmpBufSize(plan, bytes);
}

static __inline clAmdFftStatus clAmdFftEnqueueTransform(clAmdFftPlanHandle plan, clAmdFftDirection direction,
                                                        cl_uint queueCount, cl_command_queue* queues, cl_uint waitCount,
                                                        const cl_event* waitList, cl_event* outEvents, cl_mem* inputs,
                                                        cl_mem* outputs, cl_mem scratch) {
  return clfftEnqueueTransform(plan, direction, queueCount, queues, waitCount, waitList, outEvents, inputs, outputs,
                               scratch);
}

static __inline clAmdFftStatus clAmdFftDestroyPlan(clAmdFftPlanHandle* plan) { return clfftDestroyPlan(plan); }

static __inline clAmdFftStatus clAmdFftGetPlanContext(clAmdFftPlanHandle plan, cl_context* context) {
  return clfftGetPlanContext(plan, context);
}

static __inline clAmdFftStatus clAmdFftGetPlanDim(clAmdFftPlanHandle plan, clAmdFftDim* dim, cl_uint* count) {
  return clfftGetPlanDim(plan, dim, count);
}

static __inline clAmdFftStatus clAmdFftSetPlanDim(clAmdFftPlanHandle plan, clAmdFftDim dim) {
  return clfftSetPlanDim(plan, dim);
}

static __inline clAmdFftStatus clAmdFftGetPlanLength(clAmdFftPlanHandle plan, clAmdFftDim dim, size_t* lengths) {
  return clfftGetPlanLength(plan, dim, lengths);
}

static __inline clAmdFftStatus clAmdFftSetPlanLength(clAmdFftPlanHandle plan, clAmdFftDim dim, const size_t* lengths) {
  return clfftSetPlanLength(plan, dim, lengths);
}

static __inline clAmdFftStatus clAmdFftGetPlanBatchSize(clAmdFftPlanHandle plan, size_t* batch) {
  return clfftGetPlanBatchSize(plan, batch);
}

static __inline clAmdFftStatus clAmdFftSetPlanBatchSize(clAmdFftPlanHandle plan, size_t batch) {
  return clfftSetPlanBatchSize(plan, batch);
}

static __inline clAmdFftStatus clAmdFftGetLayout(clAmdFftPlanHandle plan, clAmdFftLayout* input,
                                                 clAmdFftLayout* output) {
  return clfftGetLayout(plan, input, output);
}

static __inline clAmdFftStatus clAmdFftSetLayout(clAmdFftPlanHandle plan, clAmdFftLayout input, clAmdFftLayout output) {
  return clfftSetLayout(plan, input, output);
}

static __inline clAmdFftStatus clAmdFftGetPlanInStride(clAmdFftPlanHandle plan, clAmdFftDim dim, size_t* strides) {
  return clfftGetPlanInStride(plan, dim, strides);
}

static __inline clAmdFftStatus clAmdFftSetPlanInStride(clAmdFftPlanHandle plan, clAmdFftDim dim, size_t* strides) {
  return clfftSetPlanInStride(plan, dim, strides);
}

static __inline clAmdFftStatus clAmdFftGetPlanOutStride(clAmdFftPlanHandle plan, clAmdFftDim dim, size_t* strides) {
  return clfftGetPlanOutStride(plan, dim, strides);
}

static __inline clAmdFftStatus clAmdFftSetPlanOutStride(clAmdFftPlanHandle plan, clAmdFftDim dim, size_t* strides) {
  return clfftSetPlanOutStride(plan, dim, strides);
}

static __inline clAmdFftStatus clAmdFftGetPlanDistance(clAmdFftPlanHandle plan, size_t* input, size_t* output) {
  return clfftGetPlanDistance(plan, input, output);
}

static __inline clAmdFftStatus clAmdFftSetPlanDistance(clAmdFftPlanHandle plan, size_t input, size_t output) {
  return clfftSetPlanDistance(plan, input, output);
}

static __inline clAmdFftStatus clAmdFftGetResultLocation(clAmdFftPlanHandle plan, clAmdFftResultLocation* location) {
  return clfftGetResultLocation(plan, location);
}

static __inline clAmdFftStatus clAmdFftSetResultLocation(clAmdFftPlanHandle plan, clAmdFftResultLocation location) {
  return clfftSetResultLocation(plan, location);
}

static __inline clAmdFftStatus clAmdFftGetPlanTransposeResult(clAmdFftPlanHandle plan,
                                                              clAmdFftResultTransposed* transposed) {
  return clfftGetPlanTransposeResult(plan, transposed);
}

static __inline clAmdFftStatus clAmdFftSetPlanTransposeResult(clAmdFftPlanHandle plan,
                                                              clAmdFftResultTransposed transposed) {
  return clfftSetPlanTransposeResult(plan, transposed);
}

static __inline clAmdFftStatus clAmdFftGetPlanPrecision(clAmdFftPlanHandle plan, clAmdFftPrecision* precision) {
  return clfftGetPlanPrecision(plan, precision);
}

static __inline clAmdFftStatus clAmdFftSetPlanPrecision(clAmdFftPlanHandle plan, clAmdFftPrecision precision) {
  return clfftSetPlanPrecision(plan, precision);
}

static __inline clAmdFftStatus clAmdFftGetPlanScale(clAmdFftPlanHandle plan, clAmdFftDirection direction,
                                                    cl_float* scale) {
  return clfftGetPlanScale(plan, direction, scale);
}

static __inline clAmdFftStatus clAmdFftSetPlanScale(clAmdFftPlanHandle plan, clAmdFftDirection direction,
                                                    cl_float scale) {
  return clfftSetPlanScale(plan, direction, scale);
}
/** @} */

#endif
