/** @file
 * A queue of jobs on host data, served by several devices of one process.
 *
 * A job is any plan of the library or a kernel of the caller's. The queue moves its arrays to a device, runs it there
 * and brings the results back. Each device holds a few jobs at a time, so that the transfers of some overlap the
 * kernels of another. Jobs do not wait for one another, and may end in any order.
 *
 * Any thread may make any call. Descriptors follow the rule of clFFT.ext.h.
 */
#ifndef CLFFT_JOBS_H
#define CLFFT_JOBS_H

#include "clFFT.ext.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @name The life of a queue
 * @{ */

/** Names a job queue. A stale one gives CLFFT_INVALID_PLAN, as a plan's does. */
typedef size_t clfftJobQueueHandle;

/** The most jobs that a device can be asked to hold. */
#define CLFFT_MAX_JOBS_PER_DEVICE 64

/** What a queue is made of. Its devices may belong to different platforms. */
typedef struct clfftJobQueue_ {
  size_t size;                 /**< `sizeof(clfftJobQueue)` */
  cl_uint deviceCount;         /**< 0 for all the devices of all platforms. */
  const cl_device_id* devices; /**< Of two that are equally busy, the earlier gets a job. */
  cl_ulong capacity;           /**< How many jobs may wait for a device; 64 by default. */
  cl_uint jobsPerDevice;       /**< How many a device holds; 4 by default. With 1, nothing overlaps. */
} clfftJobQueue;

/** Creates a queue, with a context and threads of its own for each device. */
CLFFTAPI clfftStatus clfftCreateJobQueue(clfftJobQueueHandle* queue, const clfftJobQueue* description);

/** What becomes of the jobs that still wait for a device. */
typedef CLFFT_INT_ENUM(clfftClosing_) {
  CLFFT_DRAIN = 1, /**< They run. */
  CLFFT_CANCEL = 2 /**< They end without running, and their results say so. */
} clfftClosing;

/** Refuses later jobs, and returns when all earlier ones have ended. Their results can still be taken. */
CLFFTAPI clfftStatus clfftCloseJobQueue(clfftJobQueueHandle queue, clfftClosing closing);

/** Closes with CLFFT_CANCEL, frees the queue and sets the handle to 0. The last clfftTeardown() frees queues too. */
CLFFTAPI clfftStatus clfftDestroyJobQueue(clfftJobQueueHandle* queue);

/** @}
 * @name Jobs
 * @{ */

/** How an argument reaches the device. */
typedef CLFFT_INT_ENUM(clfftAccess_) {
  CLFFT_ACCESS_IN = 1,     /**< An array that is copied to the device. */
  CLFFT_ACCESS_OUT = 2,    /**< One that is copied back. Bytes that the job does not write become undefined. */
  CLFFT_ACCESS_IN_OUT = 3, /**< One that is copied both ways. */
  CLFFT_ACCESS_VALUE = 4,  /**< A kernel's parameter by value, which is read at submission. */
  CLFFT_ACCESS_LOCAL = 5   /**< A kernel's `__local` pointer. It has a size and no data. */
} clfftAccess;

/** One argument of a job. An array is lent to the queue until the job has ended; one of 0 bytes is a NULL buffer. */
typedef struct clfftJobArgument_ {
  const void* data;   /**< On the host. It is written to where `access` says so. */
  cl_ulong bytes;     /**< Its size. */
  clfftAccess access; /**< Its direction. */
} clfftJobArgument;

/** One run of a plan, or of a kernel. Either `plan` or `kernelSource` is set.
 *
 * The first job of a plan, and the first after a change to it, copies it together with the contents of its filter and
 * userdata. The copy is baked once for each device that needs it. So the plan may belong to any context, and may be
 * changed or destroyed as soon as the job is submitted.
 */
typedef struct clfftJob_ {
  size_t size;               /**< `sizeof(clfftJob)` */
  cl_device_id device;       /**< Run on this device only, or NULL. */
  cl_device_type deviceType; /**< Run on a device of one of these types only, or 0. */
  void* userData;            /**< Comes back in the result. */

  cl_uint argumentCount; /**< The length of `arguments`. */
  /** A transform's input planes and then, out of place, its output planes; an operator's buffers; a kernel's
   * parameters. */
  const clfftJobArgument* arguments;

  clfftPlanHandle plan;     /**< A transform or an operator. */
  clfftDirection direction; /**< As in clfftOperands. */
  cl_ulong batch;           /**< As in clfftOperands. */
  cl_double alpha;          /**< As in clfftArguments. */
  cl_double beta;           /**< As in clfftArguments. */
  cl_ulong firstStep;       /**< As in clfftArguments. */
  cl_ulong stepCount;       /**< As in clfftArguments. */
  cl_uint userdataCount;    /**< The length of `userdata`, or 0 for the queue's copies of the plan's own. */
  /** An array for each userdata pointer of the pre-callback, and then of the post-callback. What a callback writes to
   * userdata comes back only through these. */
  const clfftJobArgument* userdata;

  const char* kernelSource; /**< OpenCL C, compiled once for each device that needs it. */
  const char* kernelName;   /**< The kernel to launch. */
  cl_uint dimensions;       /**< 1 to 3. */
  cl_ulong globalSize[3];   /**< Work-items along each dimension. */
  cl_ulong localSize[3];    /**< Those of a work-group, or zeros to leave it to the driver. */
} clfftJob;

/** Adds a job, waiting for as long as the queue is full. `id`, unless NULL, receives its number, which is never 0.
 * A job that is accepted gets exactly one result; faults that only a device can find are reported there.
 */
CLFFTAPI clfftStatus clfftSubmitJob(clfftJobQueueHandle queue, const clfftJob* job, cl_ulong* id);

/** How a job ended. The times are from the host's monotonic clock, and leave out the waits for other jobs. */
typedef struct clfftJobResult_ {
  size_t size;               /**< `sizeof(clfftJobResult)`, set by the caller. */
  cl_ulong id;               /**< The job's, or 0 if there was no result to take. */
  void* userData;            /**< The job's. */
  clfftStatus status;        /**< CLFFT_INVALID_OPERATION if it was cancelled. */
  cl_bool cancelled;         /**< It never reached a device. */
  const char* message;       /**< "" on success. It lasts as long as the text of clfftGetLastMessage(). */
  cl_device_id device;       /**< Where it ran, or NULL. */
  cl_double setupSeconds;    /**< Allocating, and baking or compiling. */
  cl_double uploadSeconds;   /**< From the caller's arrays to the device. */
  cl_double executeSeconds;  /**< From the first launch to the end of the last. */
  cl_double downloadSeconds; /**< Back to the caller's arrays. */
} clfftJobResult;

/** Takes the result of job `id` or, with 0, the oldest of any job. It waits at most `seconds`, which may be INFINITY,
 * and not at all once the queue is closed and empty. Results are kept, in about 100 bytes each, until they are taken.
 */
CLFFTAPI clfftStatus clfftTakeJobResult(clfftJobQueueHandle queue, cl_ulong id, cl_double seconds,
                                        clfftJobResult* result);

/** @}
 * @name Batches larger than a device
 * @{ */

/** A batch on the host, laid out as its plan says. */
typedef struct clfftStream_ {
  size_t size;              /**< `sizeof(clfftStream)` */
  clfftDirection direction; /**< Read by complex transforms only. */
  cl_ulong batch;           /**< 0 for the plan's batch size, or any count up to it. */
  const void* input[2];     /**< The second is the imaginary plane of a planar layout. Written to in place. */
  cl_ulong inputBytes;      /**< The size of each. */
  void* output[2];          /**< Ignored in place. */
  cl_ulong outputBytes;     /**< The size of each. */
  cl_ulong chunkBytes;      /**< About how much of a plane goes into one job; 16 MiB by default. */
  /** Optional. Called on the calling thread, each time that more of the batch is done. */
  void(CL_CALLBACK* progress)(cl_ulong done, cl_ulong batch, void* userData);
  void* userData; /**< Passed to `progress`. */
} clfftStream;

/** Transforms the batch chunk by chunk on all the queue's devices, and returns when it is done. Only one transform need
 * fit a device. The plan has no callbacks, and each result ends before the next begins; gaps keep their contents.
 * After a failure on a device, some of the results are in place and some are not.
 */
CLFFTAPI clfftStatus clfftStreamTransform(clfftJobQueueHandle queue, clfftPlanHandle plan, const clfftStream* stream);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
