/** @file
 * Plans of every kind on CUDA pointers and streams.
 *
 * Three calls put a CUDA device, a stream and a device pointer in the places where the other headers take a context, a
 * queue and a buffer. All their calls then work as described there:
 *
 *     cl_context gpu;
 *     clfftCudaGetContext(0, &gpu);
 *     clfftCreateDefaultPlan(&plan, gpu, CLFFT_1D, &length);
 *     clfftCudaEnqueueTransform(plan, CLFFT_FORWARD, stream, data, NULL);
 *
 * What these calls give is for this library alone, and must not be passed to OpenCL. The program needs no OpenCL call,
 * and this header no CUDA header.
 *
 * - A plan uses its device's primary context, as CUDA's runtime does. The thread's current context is left as it was.
 * - A pointer may lie anywhere in device or managed memory, and must be aligned to its element.
 * - A plan cannot retain memory. Keep userdata until the last run has ended. Keep a filter until the first run outside
 *   a capture has ended, and as long as you replay a graph that was captured before that.
 * - The arrays of an operator's descriptor, such as a graph's offsets, may be on the host or on the device. Creating
 *   the plan copies them, and in the second case first waits for the device.
 * - The stream orders the work, so there are no events: wait lists must be empty, and no event can be asked for.
 * - An enqueue of a baked plan can be captured in a CUDA graph, except that of the breadth-first search. The plan
 *   must outlive the graph, unchanged.
 * - The job queue and MPI take no such plans.
 */
#ifndef CLFFT_CUDA_H
#define CLFFT_CUDA_H

#include "clFFT.ops.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The same type as `cudaStream_t` and `CUstream`. NULL is the legacy default stream. */
typedef struct CUstream_st* clfftCudaStream;

/** Gives the context in which to create plans for a CUDA device, numbered as by `cudaSetDevice`. It needs no release.
 *
 * Fails with CLFFT_DEVICE_NOT_AVAILABLE without NVIDIA's driver, and with CLFFT_COMPILER_NOT_AVAILABLE without that
 * driver's OpenCL part, whose compiler makes the kernels.
 */
CLFFTAPI clfftStatus clfftCudaGetContext(int device, cl_context* context);

/** The queue that stands for a stream of the plan's device. It needs no release. */
CLFFTAPI cl_command_queue clfftCudaQueue(clfftCudaStream stream);

/** The buffer that stands for a device pointer: as data, scratch, userdata or a filter. */
CLFFTAPI cl_mem clfftCudaMemory(const void* pointer);

/** Bakes a plan of any kind now, and not at its first run. */
CLFFTAPI clfftStatus clfftCudaBakePlan(clfftPlanHandle plan);

/** Enqueues a transform with one array on each side, and the plan's own scratch. `output` is ignored in place.
 * clfftEnqueueOperands() also takes planes, scratch and a smaller batch.
 */
CLFFTAPI clfftStatus clfftCudaEnqueueTransform(clfftPlanHandle plan, clfftDirection direction, clfftCudaStream stream,
                                               const void* input, void* output);

/** Frees the OpenCL context in which kernels are compiled for a device, which takes about 0.5 GB of it. Baked plans do
 * not need it, and the next bake that compiles makes it again. The last clfftTeardown() frees those of all devices.
 */
CLFFTAPI clfftStatus clfftCudaReleaseCompiler(int device);

#ifdef __cplusplus
}
#endif

#endif
