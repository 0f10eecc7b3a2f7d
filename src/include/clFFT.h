/** @file
 * Fast Fourier transforms on OpenCL devices: the interface of clFFT 2.12.2. Extensions are in clFFT.ext.h.
 *
 * Create a plan, change its settings, bake it, enqueue it any number of times, destroy it. Index 0 of every array is
 * the X axis, and element (x, y, z) of batch item b lies at x * stride[0] + y * stride[1] + z * stride[2] +
 * b * distance, counted in the elements of its own side.
 *
 * A setter leaves the other settings as they are, unless its comment says otherwise: new lengths do not bring new
 * strides, for example. A successful setter un-bakes the plan; a refused call changes nothing. Any function may be
 * called from any thread.
 */
#ifndef CLFFT_H
#define CLFFT_H

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include "clFFT.version.h"

#if !defined(_WIN32) || defined(CLFFT_STATIC)
#define CLFFTAPI
#elif defined(CLFFT_EXPORTS)
#define CLFFTAPI __declspec(dllexport)
#else
#define CLFFTAPI __declspec(dllimport)
#endif

/* C lets an enumeration hold any int. C++ does so only when told, and the library must be able to refuse a bad one. */
#if defined(__cplusplus) && __cplusplus >= 201103L
#define CLFFT_INT_ENUM(tag) enum tag : int
#else
#define CLFFT_INT_ENUM(tag) enum tag
#endif

/** A debug flag: write the source of each compiled program to `clfft.kernel.NAME.cl` in the current directory. */
#define CLFFT_DUMP_PROGRAMS 0x1

#ifdef __cplusplus
extern "C" {
#endif

/** The result of every call. A failed OpenCL call gives its own code, listed here or not. */
typedef CLFFT_INT_ENUM(clfftStatus_) {
  CLFFT_SUCCESS = CL_SUCCESS,
  CLFFT_DEVICE_NOT_FOUND = CL_DEVICE_NOT_FOUND,
  CLFFT_DEVICE_NOT_AVAILABLE = CL_DEVICE_NOT_AVAILABLE,
  CLFFT_COMPILER_NOT_AVAILABLE = CL_COMPILER_NOT_AVAILABLE,
  CLFFT_MEM_OBJECT_ALLOCATION_FAILURE = CL_MEM_OBJECT_ALLOCATION_FAILURE,
  CLFFT_OUT_OF_RESOURCES = CL_OUT_OF_RESOURCES,
  CLFFT_OUT_OF_HOST_MEMORY = CL_OUT_OF_HOST_MEMORY,
  CLFFT_PROFILING_INFO_NOT_AVAILABLE = CL_PROFILING_INFO_NOT_AVAILABLE,
  CLFFT_MEM_COPY_OVERLAP = CL_MEM_COPY_OVERLAP,
  CLFFT_IMAGE_FORMAT_MISMATCH = CL_IMAGE_FORMAT_MISMATCH,
  CLFFT_IMAGE_FORMAT_NOT_SUPPORTED = CL_IMAGE_FORMAT_NOT_SUPPORTED,
  CLFFT_BUILD_PROGRAM_FAILURE = CL_BUILD_PROGRAM_FAILURE,
  CLFFT_MAP_FAILURE = CL_MAP_FAILURE,
  CLFFT_INVALID_VALUE = CL_INVALID_VALUE,
  CLFFT_INVALID_DEVICE_TYPE = CL_INVALID_DEVICE_TYPE,
  CLFFT_INVALID_PLATFORM = CL_INVALID_PLATFORM,
  CLFFT_INVALID_DEVICE = CL_INVALID_DEVICE,
  CLFFT_INVALID_CONTEXT = CL_INVALID_CONTEXT,
  CLFFT_INVALID_QUEUE_PROPERTIES = CL_INVALID_QUEUE_PROPERTIES,
  CLFFT_INVALID_COMMAND_QUEUE = CL_INVALID_COMMAND_QUEUE,
  CLFFT_INVALID_HOST_PTR = CL_INVALID_HOST_PTR,
  CLFFT_INVALID_MEM_OBJECT = CL_INVALID_MEM_OBJECT,
  CLFFT_INVALID_IMAGE_FORMAT_DESCRIPTOR = CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
  CLFFT_INVALID_IMAGE_SIZE = CL_INVALID_IMAGE_SIZE,
  CLFFT_INVALID_SAMPLER = CL_INVALID_SAMPLER,
  CLFFT_INVALID_BINARY = CL_INVALID_BINARY,
  CLFFT_INVALID_BUILD_OPTIONS = CL_INVALID_BUILD_OPTIONS,
  CLFFT_INVALID_PROGRAM = CL_INVALID_PROGRAM,
  CLFFT_INVALID_PROGRAM_EXECUTABLE = CL_INVALID_PROGRAM_EXECUTABLE,
  CLFFT_INVALID_KERNEL_NAME = CL_INVALID_KERNEL_NAME,
  CLFFT_INVALID_KERNEL_DEFINITION = CL_INVALID_KERNEL_DEFINITION,
  CLFFT_INVALID_KERNEL = CL_INVALID_KERNEL,
  CLFFT_INVALID_ARG_INDEX = CL_INVALID_ARG_INDEX,
  CLFFT_INVALID_ARG_VALUE = CL_INVALID_ARG_VALUE,
  CLFFT_INVALID_ARG_SIZE = CL_INVALID_ARG_SIZE,
  CLFFT_INVALID_KERNEL_ARGS = CL_INVALID_KERNEL_ARGS,
  CLFFT_INVALID_WORK_DIMENSION = CL_INVALID_WORK_DIMENSION,
  CLFFT_INVALID_WORK_GROUP_SIZE = CL_INVALID_WORK_GROUP_SIZE,
  CLFFT_INVALID_WORK_ITEM_SIZE = CL_INVALID_WORK_ITEM_SIZE,
  CLFFT_INVALID_GLOBAL_OFFSET = CL_INVALID_GLOBAL_OFFSET,
  CLFFT_INVALID_EVENT_WAIT_LIST = CL_INVALID_EVENT_WAIT_LIST,
  CLFFT_INVALID_EVENT = CL_INVALID_EVENT,
  CLFFT_INVALID_OPERATION = CL_INVALID_OPERATION,
  CLFFT_INVALID_GL_OBJECT = CL_INVALID_GL_OBJECT,
  CLFFT_INVALID_BUFFER_SIZE = CL_INVALID_BUFFER_SIZE,
  CLFFT_INVALID_MIP_LEVEL = CL_INVALID_MIP_LEVEL,
  CLFFT_INVALID_GLOBAL_WORK_SIZE = CL_INVALID_GLOBAL_WORK_SIZE,

  CLFFT_BUGCHECK = 4096,           /**< A fault in the library. */
  CLFFT_NOTIMPLEMENTED,            /**< The request is outside the interface. */
  CLFFT_TRANSPOSED_NOTIMPLEMENTED, /**< This plan has no transposed result. */
  CLFFT_FILE_NOT_FOUND,            /**< Never returned. */
  CLFFT_FILE_CREATE_FAILURE,       /**< A program could not be dumped. */
  CLFFT_VERSION_MISMATCH,          /**< Never returned. */
  CLFFT_INVALID_PLAN,              /**< The handle names no plan, or the plan's settings contradict each other. */
  CLFFT_DEVICE_NO_DOUBLE,          /**< The device lacks double precision. */
  CLFFT_DEVICE_MISMATCH,           /**< The plan was baked for another device. */
  CLFFT_ENDSTATUS
} clfftStatus;

/** The number of transformed axes. */
typedef CLFFT_INT_ENUM(clfftDim_) { CLFFT_1D = 1, CLFFT_2D, CLFFT_3D, ENDDIMENSION } clfftDim;

/** How one side of a transform is stored. A Hermitian side holds elements 0 to X / 2 of the X axis. */
typedef CLFFT_INT_ENUM(clfftLayout_) {
  CLFFT_COMPLEX_INTERLEAVED = 1, /**< One buffer of (real, imaginary) pairs. */
  CLFFT_COMPLEX_PLANAR,          /**< A buffer of real parts, and one of imaginary parts. */
  CLFFT_HERMITIAN_INTERLEAVED,   /**< The spectrum of real data, as pairs. */
  CLFFT_HERMITIAN_PLANAR,        /**< The spectrum of real data, in two buffers. */
  CLFFT_REAL,                    /**< One buffer of real numbers. */
  ENDLAYOUT
} clfftLayout;

/** The precision of data and arithmetic. */
typedef CLFFT_INT_ENUM(clfftPrecision_) {
  CLFFT_SINGLE = 1,
  CLFFT_DOUBLE,
  CLFFT_SINGLE_FAST, /**< Refused with CLFFT_NOTIMPLEMENTED. */
  CLFFT_DOUBLE_FAST, /**< Refused with CLFFT_NOTIMPLEMENTED. */
  ENDPRECISION
} clfftPrecision;

/** The sign s in y[k] = scale * sum of x[j] exp(s 2 pi i j k / N). */
typedef CLFFT_INT_ENUM(clfftDirection_) {
  CLFFT_FORWARD = -1,
  CLFFT_BACKWARD = 1,
  CLFFT_MINUS = -1,
  CLFFT_PLUS = 1,
  ENDDIRECTION
} clfftDirection;

/** Where the result goes. */
typedef CLFFT_INT_ENUM(clfftResultLocation_) {
  CLFFT_INPLACE = 1, /**< Over the input. */
  CLFFT_OUTOFPLACE,  /**< To other buffers; the input is never changed. */
  ENDPLACE
} clfftResultLocation;

/** The order of a 2D result. */
typedef CLFFT_INT_ENUM(clfftResultTransposed_) {
  CLFFT_NOTRANSPOSE = 1, /**< As the output strides say. */
  CLFFT_TRANSPOSED,      /**< Bin (kx, ky) at offset kx * Y + ky. */
  ENDTRANSPOSED
} clfftResultTransposed;

/** The side on which a callback works. */
typedef CLFFT_INT_ENUM(clfftCallbackType_) {
  PRECALLBACK, /**< Supplies each input element. */
  POSTCALLBACK /**< Stores each output element. */
} clfftCallbackType;

/** Names a plan. Handles are never 0 and never reused. */
typedef size_t clfftPlanHandle;

/** Options for clfftSetup(). Any version is accepted. */
typedef struct clfftSetupData_ {
  cl_uint major;       /**< Of the caller's headers. */
  cl_uint minor;       /**< Of the caller's headers. */
  cl_uint patch;       /**< Of the caller's headers. */
  cl_ulong debugFlags; /**< CLFFT_DUMP_PROGRAMS or 0. Other bits are ignored. */
} clfftSetupData;

/** @name The library
 * @{ */

/** Fills in the version and clears the flags. */
CLFFTAPI clfftStatus clfftInitSetupData(clfftSetupData* data);

/** Registers a user of the library, and sets the debug flags; NULL keeps the current ones. Each call reads
 * CLFFT_CACHE_PATH, CLFFT_CACHE_LIMIT and CLFFT_REQUEST_LIB_NOMEMALLOC from the environment. Everything else works
 * without this call, and the first bake then reads them.
 */
CLFFTAPI clfftStatus clfftSetup(const clfftSetupData* data);

/** Undoes one clfftSetup(). When none is left, frees all plans and cached programs; the library stays usable. */
CLFFTAPI clfftStatus clfftTeardown(void);

/** The version of the loaded library. */
CLFFTAPI clfftStatus clfftGetVersion(cl_uint* major, cl_uint* minor, cl_uint* patch);

/** @}
 * @name The life of a plan
 * @{ */

/** Creates a plan of any positive lengths: single precision, complex interleaved, in place, batch 1, strides
 * (1, X, X * Y) and distance X * Y * Z on both sides, forward scale 1, backward scale 1 / (X * Y * Z).
 * The plan retains the context.
 */
CLFFTAPI clfftStatus clfftCreateDefaultPlan(clfftPlanHandle* plan, cl_context context, clfftDim dim,
                                            const size_t* lengths);

/** Creates an unbaked plan with the settings of `source`. Callbacks are copied when the context is the same. A plan
 * with a filter cannot be copied to another context.
 */
CLFFTAPI clfftStatus clfftCopyPlan(clfftPlanHandle* copy, cl_context context, clfftPlanHandle source);

/** Builds the plan's kernels for the queue's device, unless it is baked. They serve both directions and every queue of
 * that device and context. `queueCount` is at most 1; `notify` and `userData` must be NULL.
 */
CLFFTAPI clfftStatus clfftBakePlan(clfftPlanHandle plan, cl_uint queueCount, cl_command_queue* queues,
                                   void(CL_CALLBACK* notify)(clfftPlanHandle plan, void* userData), void* userData);

/** The bytes of scratch memory that a baked plan needs, which may be 0. */
CLFFTAPI clfftStatus clfftGetTmpBufSize(clfftPlanHandle plan, size_t* bytes);

/** Enqueues one transform, baking the plan first if need be. It does not wait for the device or flush the queue, except
 * that a run of more than 1024 kernel launches, which takes a very large batch, may do both to limit those pending.
 * @param plan       The plan.
 * @param direction  Ignored by real plans, whose layouts decide.
 * @param queueCount At most 1.
 * @param queues     The queue, in order or out of order.
 * @param waitCount  The length of `waitList`.
 * @param waitList   Nothing is read or written before these complete.
 * @param outEvents  NULL, or receives an event for the caller to release. It completes with the whole transform, but
 *                   its profiling times cover only the last kernel: see clfftProfileTransform().
 * @param inputs     One buffer, or the real and the imaginary plane.
 * @param outputs    Likewise; ignored in place.
 * @param scratch    At least clfftGetTmpBufSize() bytes, or NULL for the plan to keep its own.
 */
CLFFTAPI clfftStatus clfftEnqueueTransform(clfftPlanHandle plan, clfftDirection direction, cl_uint queueCount,
                                           cl_command_queue* queues, cl_uint waitCount, const cl_event* waitList,
                                           cl_event* outEvents, cl_mem* inputs, cl_mem* outputs, cl_mem scratch);

/** Frees the plan and sets the handle to 0. Transforms already enqueued still complete. */
CLFFTAPI clfftStatus clfftDestroyPlan(clfftPlanHandle* plan);

/** @}
 * @name Shape
 * @{ */

/** The plan's context, with no reference added. */
CLFFTAPI clfftStatus clfftGetPlanContext(clfftPlanHandle plan, cl_context* context);

/** The number of axes, in both results. */
CLFFTAPI clfftStatus clfftGetPlanDim(clfftPlanHandle plan, clfftDim* dim, cl_uint* count);

/** Cuts the lengths and strides to `dim` axes, or extends them with zeros that must be replaced before baking. */
CLFFTAPI clfftStatus clfftSetPlanDim(clfftPlanHandle plan, clfftDim dim);

/** The first `dim` lengths. */
CLFFTAPI clfftStatus clfftGetPlanLength(clfftPlanHandle plan, clfftDim dim, size_t* lengths);

/** Sets the dimension and the lengths, on a real plan those of the real data. Strides, distances and scales stay. */
CLFFTAPI clfftStatus clfftSetPlanLength(clfftPlanHandle plan, clfftDim dim, const size_t* lengths);

/** The number of transforms in one call. */
CLFFTAPI clfftStatus clfftGetPlanBatchSize(clfftPlanHandle plan, size_t* batch);

/** Sets the number of transforms in one call; 0 runs as 1. */
CLFFTAPI clfftStatus clfftSetPlanBatchSize(clfftPlanHandle plan, size_t batch);

/** @}
 * @name Storage
 * @{ */

/** The layouts of the two sides. */
CLFFTAPI clfftStatus clfftGetLayout(clfftPlanHandle plan, clfftLayout* input, clfftLayout* output);

/** Chooses complex to complex, real to Hermitian (forward) or Hermitian to real (backward). Strides and distances are
 * not repacked. In place, a planar side needs the other side to be complex planar too. It undoes
 * clfftSetPlanTrigKinds(), and also clfftSetPlanFilter() unless the layouts were complex and remain so.
 */
CLFFTAPI clfftStatus clfftSetLayout(clfftPlanHandle plan, clfftLayout input, clfftLayout output);

/** The first `dim` input strides. */
CLFFTAPI clfftStatus clfftGetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t* strides);

/** Replaces the input strides, which may come in any order. */
CLFFTAPI clfftStatus clfftSetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t* strides);

/** The first `dim` output strides. */
CLFFTAPI clfftStatus clfftGetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t* strides);

/** Replaces the output strides. Gaps between elements are never written. */
CLFFTAPI clfftStatus clfftSetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t* strides);

/** The distances between batch items. */
CLFFTAPI clfftStatus clfftGetPlanDistance(clfftPlanHandle plan, size_t* input, size_t* output);

/** Sets the distances between batch items. They mean nothing at batch 1. */
CLFFTAPI clfftStatus clfftSetPlanDistance(clfftPlanHandle plan, size_t input, size_t output);

/** Whether the plan works in place. */
CLFFTAPI clfftStatus clfftGetResultLocation(clfftPlanHandle plan, clfftResultLocation* location);

/** In place, a complex plan needs the same strides and distance on both sides. On a real plan those of the real side,
 * X's stride aside, are twice the Hermitian side's.
 */
CLFFTAPI clfftStatus clfftSetResultLocation(clfftPlanHandle plan, clfftResultLocation location);

/** Whether the result is transposed. */
CLFFTAPI clfftStatus clfftGetPlanTransposeResult(clfftPlanHandle plan, clfftResultTransposed* transposed);

/** A transposed result needs a complex 2D plan with strides (1, X) on both sides. */
CLFFTAPI clfftStatus clfftSetPlanTransposeResult(clfftPlanHandle plan, clfftResultTransposed transposed);

/** @}
 * @name Arithmetic
 * @{ */

/** The precision. */
CLFFTAPI clfftStatus clfftGetPlanPrecision(clfftPlanHandle plan, clfftPrecision* precision);

/** Sets the precision. Whether the device has it shows at the bake. */
CLFFTAPI clfftStatus clfftSetPlanPrecision(clfftPlanHandle plan, clfftPrecision precision);

/** The factor on the results of one direction. */
CLFFTAPI clfftStatus clfftGetPlanScale(clfftPlanHandle plan, clfftDirection direction, cl_float* scale);

/** Sets that factor. The float nearest to 1 / (X * Y * Z) stands for the exact quotient. */
CLFFTAPI clfftStatus clfftSetPlanScale(clfftPlanHandle plan, clfftDirection direction, cl_float scale);

/** Builds an OpenCL C function into the plan's kernels, replacing the earlier one of that type. It is called once for
 * each element of its side, in no set order, with the caller's buffers and the element's offset, and does the loading
 * or storing itself. With T the plan's scalar, T2 its pair and G `__global void*`:
 *
 * | Layout      | PRECALLBACK                             | POSTCALLBACK                                        |
 * |-------------|-----------------------------------------|-----------------------------------------------------|
 * | interleaved | `T2 f(G in, uint offset, G user)`       | `void f(G out, uint offset, G user, T2 value)`      |
 * | planar      | `T2 f(G re, G im, uint offset, G user)` | `void f(G re, G im, uint offset, G user, T x, T y)` |
 * | real        | `T f(G in, uint offset, G user)`        | `void f(G out, uint offset, G user, T value)`       |
 *
 * @param plan          The plan.
 * @param name          The function to call; copied.
 * @param source        OpenCL C that defines it; copied.
 * @param localBytes    If positive, the function takes a last parameter `__local void*` to this much memory.
 * @param type          The side.
 * @param userdata      NULL, or the buffer that `user` points to. The plan retains it.
 * @param userdataCount 0 or 1.
 */
CLFFTAPI clfftStatus clfftSetPlanCallback(clfftPlanHandle plan, const char* name, const char* source, int localBytes,
                                          clfftCallbackType type, cl_mem* userdata, int userdataCount);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
