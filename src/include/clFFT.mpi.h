/** @file
 * Transforms of 2D and 3D arrays that are spread over the ranks of an MPI communicator, in `libclFFT-mpi`.
 * As in clFFT.ext.h, index 0 of every array is the X axis, and a descriptor begins with its own size: zero it, set
 * `size` to its `sizeof`, then fill it in. A field that is left at zero takes its default.
 *
 * A call that takes a communicator is collective, and one thread of each rank makes it. If it fails on any rank, be it
 * only for a bad handle, it gives the same status and message on all. Only a rank that cannot reach the others fails
 * alone: one that passes MPI_COMM_NULL, or on which MPI itself is not running or fails.
 */
#ifndef CLFFT_MPI_H
#define CLFFT_MPI_H

#include <mpi.h>

#include "clFFT.ext.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The cause of the calling thread's last failed call of this header, or "". It names the first rank that failed.
 * Valid until that thread's next failed call.
 */
CLFFTAPI const char* clfftMpiGetLastMessage(void);

/** Gives the ranks of each host its devices in turn, starting again when they run out.
 * The devices are those of `type` on `platform`, or on the first platform that has any if that is NULL. Where `type`
 * allows several kinds, GPUs are taken if there are any, else accelerators, else CPUs.
 */
CLFFTAPI clfftStatus clfftMpiChooseDevice(MPI_Comm comm, cl_platform_id platform, cl_device_type type,
                                          cl_device_id* device);

/** @name Describing a transform
 * @{ */

/** What the two sides hold. Complex numbers are interleaved; a Hermitian side has X / 2 + 1 of them along X. */
typedef CLFFT_INT_ENUM(clfftMpiKind_) {
  CLFFT_MPI_COMPLEX = 0,  /**< Complex to complex, in either direction. */
  CLFFT_MPI_REAL_FORWARD, /**< Real to Hermitian. */
  CLFFT_MPI_REAL_BACKWARD /**< Hermitian to real. */
} clfftMpiKind;

/** How the array is divided. An axis of N elements that P ranks share is cut into blocks of N / P, rounded up, so the
 * last ranks may hold less or nothing.
 */
typedef CLFFT_INT_ENUM(clfftMpiSplit_) {
  CLFFT_MPI_SLABS = 0, /**< Along the last axis, as by FFTW-MPI. */
  CLFFT_MPI_PENCILS    /**< In 3D, along Y and Z. Consecutive ranks are neighbours along Y. */
} clfftMpiSplit;

/** Which side, if any, is transposed, which saves one exchange. A real side cannot be.
 * A transposed side holds the last axis whole, and each split moves to the axis before: slabs are cut along Y (in 2D,
 * along X), and pencils along X and Y. In memory the last two axes change places, as in FFTW-MPI.
 */
typedef CLFFT_INT_ENUM(clfftMpiOrder_) {
  CLFFT_MPI_NATURAL = 0,   /**< Both sides are divided alike, with X fastest and the last axis slowest. */
  CLFFT_MPI_TRANSPOSED_IN, /**< The input is. */
  CLFFT_MPI_TRANSPOSED_OUT /**< The output is. */
} clfftMpiOrder;

/** A distributed transform. All ranks must give the same, except for `effort`. */
typedef struct clfftMpiProblem_ {
  size_t size;                      /**< `sizeof(clfftMpiProblem)` */
  cl_uint axisCount;                /**< 2 or 3. */
  cl_ulong lengths[CLFFT_MAX_AXES]; /**< Of the whole array; on a real plan, of the real data. */
  clfftMpiKind kind;                /**< Complex by default. */
  clfftPrecision precision;         /**< CLFFT_SINGLE by default. */
  clfftResultLocation location;     /**< CLFFT_INPLACE by default. Out of place, the input is never changed. */
  clfftMpiOrder order;              /**< Natural by default. */
  clfftMpiSplit split;              /**< Slabs by default. */
  cl_uint ranksAlongY;              /**< For pencils, a divisor of the number of ranks. By default, the one that leaves
                                         the busiest rank the least data, and of those the squarest grid. */
  cl_bool packedRows;               /**< Real rows lie X apart and not 2 (X / 2 + 1). Out of place only. */
  clfftEffort effort;               /**< Of the local plans' bakes; CLFFT_ESTIMATE by default. */
  cl_double forwardScale;           /**< 1 by default. */
  cl_double backwardScale;          /**< By default 1 over the product of the lengths. FFTW's is 1. */
  cl_ulong chunkBytes;              /**< About how much a rank transforms before it starts sending that. */
  cl_ulong messageBytes;            /**< Longer messages go in several collectives. At most 2^30, the default. */
} clfftMpiProblem;

/** The box of one side that one rank holds. Element (x, y, z) of the whole array lies at
 * (x - first[0]) * strides[0] + (y - first[1]) * strides[1] + (z - first[2]) * strides[2], in elements of that side.
 * Axes past the plan's have a count of 1.
 */
typedef struct clfftMpiPart_ {
  size_t size;                      /**< `sizeof(clfftMpiPart)`, set by the caller. */
  cl_ulong first[CLFFT_MAX_AXES];   /**< The box's corner. */
  cl_ulong count[CLFFT_MAX_AXES];   /**< Its lengths. One of them is 0 on a rank that has no data. */
  cl_ulong strides[CLFFT_MAX_AXES]; /**< Between neighbours in the rank's buffer. */
  cl_ulong bytes;                   /**< What that buffer must hold; in place, enough for both sides. */
} clfftMpiPart;

/** @}
 * @name The life of a plan
 * @{ */

/** Names a distributed plan on this rank. Handles are never NULL and never reused. */
typedef struct clfftMpiPlan_* clfftMpiPlan;

/** Divides the problem among the ranks, which needs no device. Later calls on the plan take a communicator with the
 * same ranks in the same order.
 */
CLFFTAPI clfftStatus clfftMpiCreatePlan(MPI_Comm comm, clfftMpiPlan* plan, const clfftMpiProblem* problem);

/** The part of one side that any rank of the communicator holds. */
CLFFTAPI clfftStatus clfftMpiGetPart(clfftMpiPlan plan, clfftSide side, int rank, clfftMpiPart* part);

/** The size of this rank's scratch buffer. */
CLFFTAPI clfftStatus clfftMpiGetTmpBufSize(clfftMpiPlan plan, size_t* bytes);

/** Describes this rank's steps, for people, in the manner of clfftGetPlanDescription(). */
CLFFTAPI clfftStatus clfftMpiGetPlanDescription(clfftMpiPlan plan, size_t capacity, char* text, size_t* needed);

/** Bakes each rank's local plans for the context and device of its queue and allocates its staging buffers, unless
 * that is done. After a failure no rank is baked. The local plans end with the last clfftTeardown(), as all others do.
 */
CLFFTAPI clfftStatus clfftMpiBakePlan(MPI_Comm comm, clfftMpiPlan plan, cl_command_queue queue);

/** Frees the plan and sets the handle to NULL. It must come before MPI_Finalize(). */
CLFFTAPI clfftStatus clfftMpiDestroyPlan(MPI_Comm comm, clfftMpiPlan* plan);

/** @}
 * @name Transforming
 * @{ */

/** One rank's operands. A buffer that has nothing to hold may be NULL. */
typedef struct clfftMpiOperands_ {
  size_t size;              /**< `sizeof(clfftMpiOperands)` */
  clfftDirection direction; /**< Read by complex transforms only; the same on all ranks. */
  clfftBuffer input;        /**< This rank's part of the input. */
  clfftBuffer output;       /**< Ignored in place. Otherwise it must not overlap the input. */
  clfftBuffer scratch;      /**< Another buffer than those, at a multiple of 16. If NULL, the plan keeps its own. */
} clfftMpiOperands;

/** Bakes if need be, waits for `queue`, and runs one transform to its end. If it fails after the arguments have been
 * accepted, the output is undefined, and the plan can be used again.
 */
CLFFTAPI clfftStatus clfftMpiTransform(MPI_Comm comm, clfftMpiPlan plan, cl_command_queue queue,
                                       const clfftMpiOperands* operands);

/** Where one rank's time went, in seconds. */
typedef struct clfftMpiTimes_ {
  size_t size;         /**< `sizeof(clfftMpiTimes)`, set by the caller. */
  cl_double computing; /**< The local transforms. */
  cl_double staging;   /**< Copies to and from pinned memory, and of the share that stays on the device. */
  cl_double exchange;  /**< The collectives, with the waits for slower ranks. */
} clfftMpiTimes;

/** clfftMpiTransform() with nothing overlapped, so that each kind of work can be timed. */
CLFFTAPI clfftStatus clfftMpiProfileTransform(MPI_Comm comm, clfftMpiPlan plan, cl_command_queue queue,
                                              const clfftMpiOperands* operands, clfftMpiTimes* times);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
