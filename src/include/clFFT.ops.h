/** @file
 * Operators other than the FFT, as plans of the same kind.
 *
 * A plan is created from a descriptor, which fixes its shape and precision, and runs on buffers that are given to each
 * clfftEnqueueOperator(). These calls of clFFT.h and clFFT.ext.h take such a plan too: clfftBakePlan(),
 * clfftGetTmpBufSize(), clfftGetPlanPassCount(), clfftGetPlanDescription(), clfftGetPlanContext(), clfftCopyPlan(),
 * clfftDestroyPlan() and, where the operator takes callbacks, clfftSetPlanCallback() and clfftSetPlanCallbackEx().
 *
 * A descriptor begins with its own size: zero it, set `size` to its `sizeof`, then fill it in. Zero is the default of
 * every field that has one. Indices start at 0. A run waits for the device only if the operator's comment says so, or
 * if it has more than 1024 kernel launches, to limit those pending.
 */
#ifndef CLFFT_OPS_H
#define CLFFT_OPS_H

#include "clFFT.crc.h"
#include "clFFT.episodes.h"
#include "clFFT.euler.h"
#include "clFFT.ext.h"
#include "clFFT.hmm.h"
#include "clFFT.kmeans.h"
#include "clFFT.potential.h"
#include "clFFT.srad.h"
#include "clFFT.swat.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @name Running an operator
 * @{ */

/** What one run works on. */
typedef struct clfftArguments_ {
  size_t size;                /**< `sizeof(clfftArguments)` */
  cl_uint bufferCount;        /**< Optional buffers at the end of the operator's list may be left out. */
  const clfftBuffer* buffers; /**< In the order that the operator lists. */
  clfftBuffer scratch;        /**< Optional; its offset is a multiple of 16. */
  cl_double alpha;            /**< Read by the operators that name it. */
  cl_double beta;             /**< Likewise. */
  cl_ulong firstStep;         /**< Where a resumable operator starts. */
  cl_ulong stepCount;         /**< How many steps it takes, or 0 for all that remain. */
} clfftArguments;

/** Enqueues one run, under the rules of clfftEnqueueTransform() for baking, queues, events and scratch. */
CLFFTAPI clfftStatus clfftEnqueueOperator(clfftPlanHandle plan, cl_command_queue queue, const clfftArguments* arguments,
                                          cl_uint waitCount, const cl_event* waitList, cl_event* done);

/** As clfftProfileTransform(). A pass is one of the operator's kernels, however often it is launched. */
CLFFTAPI clfftStatus clfftProfileOperator(clfftPlanHandle plan, cl_command_queue queue, const clfftArguments* arguments,
                                          cl_uint capacity, cl_double* seconds);

/** The name of a baked plan's pass, given as clfftGetPlanDescription() gives text. */
CLFFTAPI clfftStatus clfftGetPlanPassName(clfftPlanHandle plan, cl_uint pass, size_t capacity, char* text,
                                          size_t* needed);

/** The number of steps of a baked plan: 1, unless its operator is resumable. */
CLFFTAPI clfftStatus clfftGetPlanStepCount(clfftPlanHandle plan, cl_ulong* count);

/** Which elements of a matrix are neighbours in memory. */
typedef CLFFT_INT_ENUM(clfftMajor_) { CLFFT_ROW_MAJOR = 0, CLFFT_COLUMN_MAJOR = 1 } clfftMajor;

/** Where a batch of matrices lies in its buffer, in elements. */
typedef struct clfftPitch_ {
  cl_ulong leading;  /**< From one row to the next (one column, if column-major), or 0 for packed. */
  cl_ulong distance; /**< From one matrix to the next, or 0 for packed. */
} clfftPitch;

/** @}
 * @name Matrix multiply
 * @{ */

/** C = alpha op(A) op(B) + beta C, where op(A) is m by k and op(B) is k by n. With a beta of 0, C is not read.
 * Buffers: A, B, C. A pre-callback supplies the elements of A and must be pure; a post-callback stores those of C.
 */
typedef struct clfftGemm_ {
  size_t size;              /**< `sizeof(clfftGemm)` */
  clfftPrecision precision; /**< CLFFT_SINGLE by default. */
  clfftMajor major;         /**< Of all three matrices. */
  cl_bool transposeA;       /**< op(A) is the transpose of A. */
  cl_bool transposeB;       /**< op(B) is the transpose of B. */
  cl_ulong m;               /**< Rows of C. */
  cl_ulong n;               /**< Columns of C. */
  cl_ulong k;               /**< Terms of each sum. */
  cl_ulong batch;           /**< 1 by default. */
  clfftPitch a;             /**< Of A as it is stored. */
  clfftPitch b;             /**< Of B as it is stored. */
  clfftPitch c;             /**< Of C. */
  cl_bool sharedA;          /**< One A serves the whole batch. */
  cl_bool sharedB;          /**< One B serves the whole batch. */
} clfftGemm;

/** Creates the plan, unbaked. */
CLFFTAPI clfftStatus clfftCreateGemmPlan(clfftPlanHandle* plan, cl_context context, const clfftGemm* gemm);

/** @}
 * @name Transpose
 * @{ */

/** B(j, i) = A(i, j), bit for bit, on row-major matrices. Buffers: A, B; in place, A alone.
 * Callbacks supply the elements of A and store those of B, each once.
 */
typedef struct clfftTranspose_ {
  size_t size;              /**< `sizeof(clfftTranspose)` */
  cl_uint elementBytes;     /**< 1 to 16. */
  cl_bool inPlace;          /**< Needs a square. */
  cl_ulong rows;            /**< Of A. */
  cl_ulong columns;         /**< Of A. */
  cl_ulong batch;           /**< 1 by default. */
  clfftPitch a;             /**< Of A. */
  clfftPitch b;             /**< Of B; ignored in place. */
  const char* callbackType; /**< Needed with callbacks: the OpenCL C type that they give and take, such as "float2". */
} clfftTranspose;

/** Creates the plan, unbaked. */
CLFFTAPI clfftStatus clfftCreateTransposePlan(clfftPlanHandle* plan, cl_context context,
                                              const clfftTranspose* transpose);

/** @}
 * @name Stencil
 * @{ */

/** The weights of a stencil. */
typedef CLFFT_INT_ENUM(clfftStencilKind_) {
  CLFFT_WEIGHTS = 0, /**< Given by the caller. */
  CLFFT_BOX_MEAN,    /**< All equal, and adding up to 1. The cost hardly depends on the radius. */
  CLFFT_BOX_SUM      /**< All 1. Likewise. */
} clfftStencilKind;

/** What lies outside an image. */
typedef CLFFT_INT_ENUM(clfftEdge_) {
  CLFFT_EDGE_CLAMP = 0, /**< The nearest pixel. */
  CLFFT_EDGE_ZERO,      /**< Zeros. */
  CLFFT_EDGE_WRAP       /**< The image again. */
} clfftEdge;

/** out(y, x) = sum of weight(dy, dx) in(y + dy, x + dx), with dy and dx from minus to plus their radius, on row-major
 * images. Buffers: input, output and, for CLFFT_WEIGHTS, the packed row-major weights. A pre-callback supplies the
 * input of the first step and must be pure; a post-callback stores the output of the last.
 */
typedef struct clfftStencil_ {
  size_t size;              /**< `sizeof(clfftStencil)` */
  clfftPrecision precision; /**< CLFFT_SINGLE by default. */
  clfftStencilKind kind;    /**< CLFFT_WEIGHTS by default. */
  clfftEdge edge;           /**< CLFFT_EDGE_CLAMP by default. */
  cl_ulong rows;            /**< Of an image. */
  cl_ulong columns;         /**< Of an image. */
  cl_ulong radiusY;         /**< May exceed the image. */
  cl_ulong radiusX;         /**< Likewise. */
  cl_ulong steps;           /**< How often the stencil is applied; once by default. */
  cl_ulong batch;           /**< 1 by default. */
  clfftPitch in;            /**< Of the input. */
  clfftPitch out;           /**< Of the output. */
} clfftStencil;

/** Creates the plan, unbaked. */
CLFFTAPI clfftStatus clfftCreateStencilPlan(clfftPlanHandle* plan, cl_context context, const clfftStencil* stencil);

/** @}
 * @name Sparse product
 * @{ */

/** y = alpha A x + beta y, with A in compressed sparse rows. With a beta of 0, y is not read. The creating call checks
 * and copies the pattern, in which a row's columns may come in any order, and may repeat.
 * Buffers: the values of A, one for each index; x; y. A post-callback stores the elements of y, each once.
 */
typedef struct clfftSpmv_ {
  size_t size;              /**< `sizeof(clfftSpmv)` */
  clfftPrecision precision; /**< CLFFT_SINGLE by default. */
  cl_ulong rows;            /**< Of A, and the length of y. */
  cl_ulong columns;         /**< Of A, and the length of x. */
  const cl_ulong* offsets;  /**< `rows` + 1 of them, from 0: row i has the entries from offset i up to the next. */
  const cl_uint* indices;   /**< The column of each entry. */
} clfftSpmv;

/** Creates the plan, unbaked. */
CLFFTAPI clfftStatus clfftCreateSpmvPlan(clfftPlanHandle* plan, cl_context context, const clfftSpmv* spmv);

/** @}
 * @name Breadth-first search
 * @{ */

/** Searches a directed graph, which the creating call checks and copies. Buffers:
 *  - the source: one `cl_uint`;
 *  - levels: a `cl_int` for each vertex, the least number of arcs from the source, or -1 if it cannot be reached;
 *  - optionally, parents: a `cl_int` for each vertex, one a level up with an arc to it. The source is its own parent,
 *    and a vertex that cannot be reached has -1.
 *
 * clfftEnqueueOperator() waits for the device: first for the wait list, to check the source, and then once for each
 * batch of levels, to learn whether the search is over.
 */
typedef struct clfftBfs_ {
  size_t size;             /**< `sizeof(clfftBfs)` */
  cl_ulong vertices;       /**< Numbered from 0. */
  const cl_ulong* offsets; /**< `vertices` + 1 of them, from 0: vertex i has the arcs from offset i up to the next. */
  const cl_uint* targets;  /**< Where each arc leads. */
} clfftBfs;

/** Creates the plan, unbaked. */
CLFFTAPI clfftStatus clfftCreateBfsPlan(clfftPlanHandle* plan, cl_context context, const clfftBfs* bfs);

/** @}
 * @name LU decomposition
 * @{ */

/** What a status buffer holds for a matrix with no zero pivot. Otherwise it holds the column of the first. */
#define CLFFT_NO_ZERO_PIVOT (-1)

/** P A = L U in place: U on and above the diagonal, and L below it, its unit diagonal implied. Step k exchanges row k
 * with row `pivots[k]`, the first of largest magnitude in column k. Buffers, all but A packed:
 *  - A;
 *  - pivots: min(rows, columns) of `cl_int` for each matrix;
 *  - status: one `cl_int` for each;
 *  - optionally, for squares, the determinant: its sign (-1, 0 or 1) and then the logarithm of its magnitude, in the
 *    plan's precision.
 */
typedef struct clfftLu_ {
  size_t size;              /**< `sizeof(clfftLu)` */
  clfftPrecision precision; /**< CLFFT_SINGLE by default. */
  clfftMajor major;         /**< Of A. */
  cl_bool noPivoting;       /**< P is the identity. */
  cl_ulong rows;            /**< Of A. */
  cl_ulong columns;         /**< Of A. */
  cl_ulong batch;           /**< 1 by default. */
  clfftPitch a;             /**< Of A. */
} clfftLu;

/** Creates the plan, unbaked. */
CLFFTAPI clfftStatus clfftCreateLuPlan(clfftPlanHandle* plan, cl_context context, const clfftLu* lu);

/** Solves op(A) X = B from the results of an LU plan, and leaves X in place of B. Buffers: factors, pivots, B. */
typedef struct clfftSolve_ {
  size_t size;              /**< `sizeof(clfftSolve)` */
  clfftPrecision precision; /**< CLFFT_SINGLE by default. */
  clfftMajor major;         /**< Of the factors and of B. */
  cl_bool transposeA;       /**< op(A) is the transpose of A. */
  cl_ulong order;           /**< Rows and columns of A. */
  cl_ulong columns;         /**< Of B. */
  cl_ulong batch;           /**< 1 by default. */
  clfftPitch a;             /**< Of the factors. */
  clfftPitch b;             /**< Of B. */
} clfftSolve;

/** Creates the plan, unbaked. */
CLFFTAPI clfftStatus clfftCreateSolvePlan(clfftPlanHandle* plan, cl_context context, const clfftSolve* solve);

/** @}
 * @name Inverse
 * @{ */

/** Inverts in place, by blocked Gauss-Jordan elimination with partial pivoting; either major order gives the same.
 * Buffers: A; pivots, `order` of `cl_int` for each matrix; status, as for LU.
 *
 * It is resumable: between steps, those three buffers are its whole state. Step k always ends at column
 * (k + 1) CLFFT_INVERSE_STEP_COLUMNS, so a state can be taken up by another plan or device. On one device, any division
 * of the steps among runs gives the same bits.
 */
typedef struct clfftInverse_ {
  size_t size;              /**< `sizeof(clfftInverse)` */
  clfftPrecision precision; /**< CLFFT_SINGLE by default. */
  cl_ulong order;           /**< Rows and columns of A. */
  cl_ulong batch;           /**< 1 by default. */
  clfftPitch a;             /**< Of A. */
} clfftInverse;

/** The columns that one step of an inversion eliminates. */
#define CLFFT_INVERSE_STEP_COLUMNS 256

/** Creates the plan, unbaked. */
CLFFTAPI clfftStatus clfftCreateInversePlan(clfftPlanHandle* plan, cl_context context, const clfftInverse* inverse);

/** @}
 * @name N-Queens
 * @{ */

/** Counts the ways to place `order` queens on a square board of that side so that none attacks another.
 * Its one buffer holds three `cl_ulong`: the solutions; their classes under the square's eight symmetries; and the
 * pairs of a solution and a rotation, other than by 0, that leaves it in place.
 *
 * It is resumable: step 0 clears the buffer, which is the whole state, and the counts are right after the last step.
 * The steps depend on the order alone, so a state can be taken up by another plan or device.
 */
typedef struct clfftQueens_ {
  size_t size;    /**< `sizeof(clfftQueens)` */
  cl_ulong order; /**< From 1 to CLFFT_QUEENS_MAX_ORDER. */
} clfftQueens;

/** The side of the largest board. */
#define CLFFT_QUEENS_MAX_ORDER 27

/** Creates the plan, unbaked. */
CLFFTAPI clfftStatus clfftCreateQueensPlan(clfftPlanHandle* plan, cl_context context, const clfftQueens* queens);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
