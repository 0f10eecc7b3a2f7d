/** @file
 * Extensions to the clFFT interface. They work on the plan handles of clFFT.h and follow its rules: a successful setter
 * un-bakes the plan, a refused call changes nothing, and index 0 of every array is the X axis.
 *
 * A descriptor begins with its own size, so that it can grow: zero it, set `size` to its `sizeof`, then fill it in.
 */
#ifndef CLFFT_EXT_H
#define CLFFT_EXT_H

#include "clFFT.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @name Diagnostics
 * @{ */

/** The cause of the calling thread's last failed call, or "". Valid until that thread's next failed call. */
CLFFTAPI const char* clfftGetLastMessage(void);

/** The enumerator's name, such as "CLFFT_INVALID_PLAN". Never NULL. */
CLFFTAPI const char* clfftGetStatusName(clfftStatus status);

/** Describes the passes of a baked plan, for people: the wording is not an interface.
 * At most `capacity` bytes are written, always terminated; `needed` receives the size of the whole text with its
 * terminator. Either pointer may be NULL.
 */
CLFFTAPI clfftStatus clfftGetPlanDescription(clfftPlanHandle plan, size_t capacity, char* text, size_t* needed);

/** The number of passes of a baked plan. A pass is one kernel, and one trip through device memory. */
CLFFTAPI clfftStatus clfftGetPlanPassCount(clfftPlanHandle plan, cl_uint* count);

/** The bytes of device memory that a baked plan holds for its tables. clfftGetTmpBufSize() gives its scratch. */
CLFFTAPI clfftStatus clfftGetPlanTableSize(clfftPlanHandle plan, cl_ulong* bytes);

/** @}
 * @name Plans from axis lists
 * @{ */

/** The most transform axes of a plan, and also the most batch axes. */
#define CLFFT_MAX_AXES 8

/** One axis of an array. Strides count the elements of their own side. */
typedef struct clfftAxis_ {
  cl_ulong length;    /**< On a real plan, the length of the real data. */
  cl_ulong inStride;  /**< Distance between neighbours in the input. */
  cl_ulong outStride; /**< Distance between neighbours in the output. */
} clfftAxis;

/** Creates a plan that transforms `rank` axes and repeats that along `batchRank` others (which may be 0).
 * A real plan halves `axes[0]`. The last batch axis becomes the plan's batch size and distances; all else has the
 * defaults of clfftCreateDefaultPlan(). Above rank 3, clfftGetPlanDim() gives CLFFT_NOTIMPLEMENTED.
 */
CLFFTAPI clfftStatus clfftCreatePlanFromAxes(clfftPlanHandle* plan, cl_context context, cl_uint rank,
                                             const clfftAxis* axes, cl_uint batchRank, const clfftAxis* batchAxes);

/** @}
 * @name Running with offsets and another batch count
 * @{ */

/** A place in device memory. The offset is a multiple of the element size, except on a side with a callback. */
typedef struct clfftBuffer_ {
  cl_mem memory;   /**< The buffer. */
  cl_ulong offset; /**< In bytes. Callbacks receive a pointer that is already advanced by it. */
} clfftBuffer;

/** The operands of one transform. */
typedef struct clfftOperands_ {
  size_t size;              /**< `sizeof(clfftOperands)` */
  clfftDirection direction; /**< Read by complex transforms only. */
  clfftBuffer input[2];     /**< The second is the imaginary plane of a planar layout. */
  clfftBuffer output[2];    /**< Ignored in place. */
  clfftBuffer scratch;      /**< Optional; its offset is a multiple of 16. */
  cl_ulong batch;           /**< 0 for the plan's batch size, or any count up to it. */
  clfftBuffer filter;       /**< Only for a plan whose clfftFilter has `atEnqueue`. */
} clfftOperands;

/** clfftEnqueueTransform() with byte offsets and a batch count. */
CLFFTAPI clfftStatus clfftEnqueueOperands(clfftPlanHandle plan, cl_command_queue queue, const clfftOperands* operands,
                                          cl_uint waitCount, const cl_event* waitList, cl_event* done);

/** Waits for `queue`, runs one transform to its end and gives the device time of each pass.
 * `seconds` holds `capacity` values, at least clfftGetPlanPassCount(). The queue need not have profiling enabled.
 */
CLFFTAPI clfftStatus clfftProfileTransform(clfftPlanHandle plan, cl_command_queue queue, const clfftOperands* operands,
                                           cl_uint capacity, cl_double* seconds);

/** @}
 * @name Scales, storage and windows
 * @{ */

/** clfftSetPlanScale() without the rounding to float. */
CLFFTAPI clfftStatus clfftSetPlanScaleDouble(clfftPlanHandle plan, clfftDirection direction, cl_double scale);

/** clfftGetPlanScale() without the rounding to float. */
CLFFTAPI clfftStatus clfftGetPlanScaleDouble(clfftPlanHandle plan, clfftDirection direction, cl_double* scale);

/** The two sides of a transform. */
typedef CLFFT_INT_ENUM(clfftSide_) { CLFFT_INPUT = 1, CLFFT_OUTPUT = 2 } clfftSide;

/** How the numbers of one side are stored. */
typedef CLFFT_INT_ENUM(clfftStorage_) {
  CLFFT_STORAGE_NATIVE = 1, /**< In the plan's precision; the default. */
  CLFFT_STORAGE_HALF = 2,   /**< As `cl_half`, rounded to nearest. Needs a single-precision plan. */
  CLFFT_STORAGE_INT8 = 3,   /**< As `cl_char`. Only the input can be integers. */
  CLFFT_STORAGE_UINT8 = 4,  /**< As `cl_uchar`. */
  CLFFT_STORAGE_INT16 = 5,  /**< As `cl_short`. */
  CLFFT_STORAGE_UINT16 = 6  /**< As `cl_ushort`. */
} clfftStorage;

/** Chooses the storage of one side. Arithmetic and intermediate results keep the plan's precision. An integer counts as
 * its value, so use the plan's scale to map 32768 to 1. In place, both sides need the same storage.
 */
CLFFTAPI clfftStatus clfftSetPlanStorage(clfftPlanHandle plan, clfftSide side, clfftStorage storage);

/** Stores only elements `first[i]` to `first[i] + count[i] - 1` of each axis, the first of them at offset 0.
 * On the input this is zero padding: the other elements count as zero and are never read. On the output it is cropping.
 * `rank` is the plan's, or 0 to remove the window; `first` may be NULL for zeros. A Hermitian side counts its own
 * elements. Strides and distances are not changed. A plan with a filter takes no windows.
 */
CLFFTAPI clfftStatus clfftSetPlanWindow(clfftPlanHandle plan, clfftSide side, cl_uint rank, const cl_ulong* first,
                                        const cl_ulong* count);

/** Stores one side with element 0 in the middle, as NumPy's `fftshift` leaves it: along each transform axis of length
 * N, element k lies at (k + N / 2) modulo N. A Hermitian side keeps its halved axis as it is, so it needs another. A
 * window counts the elements in this order. A plan with a filter or trigonometric kinds cannot be centred.
 */
CLFFTAPI clfftStatus clfftSetPlanCentred(clfftPlanHandle plan, clfftSide side, cl_bool centred);

/** @}
 * @name Callbacks
 * @{ */

/** The most userdata buffers of one callback. */
#define CLFFT_MAX_USERDATA 8

/** A callback with more choices than clfftSetPlanCallback() offers. */
typedef struct clfftCallback_ {
  size_t size;            /**< `sizeof(clfftCallback)` */
  clfftCallbackType type; /**< PRECALLBACK or POSTCALLBACK. */
  const char* name;       /**< The function to call. */
  const char* source;     /**< OpenCL C that defines it. */
  cl_ulong localBytes;    /**< Local memory for each work-group, or 0. */
  cl_uint userdataCount;  /**< The function takes this many `__global void*` in a row, and one when it is 0. */
  const cl_mem* userdata; /**< Retained by the plan. */
  cl_bool wideOffsets;    /**< The offset is passed as `ulong`, and may exceed 2^32 - 1. */
} clfftCallback;

/** Sets or replaces the callback of that type. */
CLFFTAPI clfftStatus clfftSetPlanCallbackEx(clfftPlanHandle plan, const clfftCallback* callback);

/** @}
 * @name Cosine and sine transforms
 * @{ */

/** With FFTW's definitions and no normalisation: DCT-I to DCT-IV are its REDFT00, REDFT10, REDFT01 and REDFT11, and
 * DST-I to DST-IV its RODFT00, RODFT10, RODFT01 and RODFT11. DCT-I needs a length of at least 2.
 */
typedef CLFFT_INT_ENUM(clfftTrigKind_) {
  CLFFT_DCT_I = 1,
  CLFFT_DCT_II,
  CLFFT_DCT_III,
  CLFFT_DCT_IV,
  CLFFT_DST_I,
  CLFFT_DST_II,
  CLFFT_DST_III,
  CLFFT_DST_IV
} clfftTrigKind;

/** Makes the plan a cosine or sine transform with one kind for each of its `rank` axes, replacing any filter.
 * Both layouts become CLFFT_REAL. The direction is ignored and the forward scale applies. clfftSetLayout() makes it a
 * Fourier transform again.
 */
CLFFTAPI clfftStatus clfftSetPlanTrigKinds(clfftPlanHandle plan, cl_uint rank, const clfftTrigKind* kinds);

/** @}
 * @name Convolution and correlation
 * @{ */

/** What is kept of a signal of N elements filtered with K, along each axis. The linear modes are SciPy's. */
typedef CLFFT_INT_ENUM(clfftFilterMode_) {
  CLFFT_CIRCULAR = 1, /**< N elements, indices taken modulo N. Needs K <= N. */
  CLFFT_LINEAR_FULL,  /**< All N + K - 1 elements. */
  CLFFT_LINEAR_SAME,  /**< N elements of those, from (K - 1) / 2 on. */
  CLFFT_LINEAR_VALID  /**< N - K + 1 elements of those, from K - 1 on. Needs K <= N. */
} clfftFilterMode;

/** A filter h. Convolution gives y[k] = sum of x[k - n] h[n]. Circular correlation gives y[k] = sum of x[k + n]
 * conj(h[n]); linear correlation gives the same with k counted from -(K - 1).
 */
typedef struct clfftFilter_ {
  size_t size;             /**< `sizeof(clfftFilter)` */
  clfftFilterMode mode;    /**< Fixes the lengths of the output. */
  cl_bool correlate;       /**< Correlation in place of convolution. */
  clfftLayout layout;      /**< Of the filter and the signal: CLFFT_COMPLEX_INTERLEAVED or CLFFT_REAL. */
  cl_uint rank;            /**< The plan's. */
  const cl_ulong* lengths; /**< K along each axis. */
  clfftBuffer values;      /**< Packed, X fastest, in the plan's precision. Retained by the plan. */
  /** 0 for one filter. Otherwise bit i is set if each index of batch axis i has a filter of its own, and `values` holds
   * them one after the other, with the lowest such axis fastest. A plan that was not made from axis lists has one batch
   * axis, so 1 gives each of its items a filter.
   */
  cl_ulong bankAxes;
  cl_bool atEnqueue; /**< Each run takes its filters from clfftOperands::filter, and `values` is not read. */
} clfftFilter;

/** Makes the plan filter every batch item, replacing any trigonometric kinds; the plan's lengths are the signal's.
 * Both layouts become the filter's; clfftSetLayout() may then make a complex side planar, and any other pair of layouts
 * removes the filter. Strides and distances are not changed, so set the output's to suit the mode. The direction is
 * ignored and the forward scale applies. The first transform after each bake reads the filter, once its wait list has
 * completed, and the plan keeps the spectrum: call this again when the values change. If only `values` or its contents
 * differ, the next bake keeps the kernels that the plan has, so the change costs one transform of the filter.
 */
CLFFTAPI clfftStatus clfftSetPlanFilter(clfftPlanHandle plan, const clfftFilter* filter);

/** @}
 * @name Frames and overlap-add
 * @{ */

/** What stands for the samples before and after a signal a b c d. */
typedef CLFFT_INT_ENUM(clfftEnds_) {
  CLFFT_ENDS_ZERO = 0,  /**< 0 0 | a b c d | 0 0 */
  CLFFT_ENDS_REFLECTED, /**< c b | a b c d | c b, which is SciPy's `even` and NumPy's `reflect`. */
  CLFFT_ENDS_ODD,       /**< 2a-c 2a-b | a b c d | 2d-c 2d-b */
  CLFFT_ENDS_CONSTANT,  /**< a a | a b c d | d d */
  CLFFT_ENDS_WRAPPED    /**< c d | a b c d | a b */
} clfftEnds;

/** How a signal x is cut into frames for a plan of length N. Element n of frame f is
 *
 *     window[n] * (x[f * hop - padding + n] - mean),
 *
 * and the frame is filled up with zeros to N. With several taps, the elements n, n + N, n + 2 N, ... are summed.
 */
typedef struct clfftFrames_ {
  size_t size;             /**< `sizeof(clfftFrames)` */
  cl_ulong samples;        /**< Of one signal. */
  cl_ulong length;         /**< Of a frame: at most N * taps, and 0 for that many. */
  cl_ulong hop;            /**< From the start of one frame to the start of the next. */
  const cl_double* window; /**< One value for each sample of a frame, on the host; NULL for ones. It is copied. */
  cl_ulong padding;        /**< So many samples are put before the signal, and after it. Beyond them it is zero. */
  cl_ulong count;          /**< Of frames; 0 for all that fit: (samples + 2 * padding - length) / hop + 1. */
  cl_ulong distance;       /**< Between spectra on the other side, in its elements; 0 if each follows the last. */
  clfftEnds ends;          /**< What the padding holds. Overlap-add drops the padding, and does not read this. */
  cl_uint taps;            /**< 0 counts as 1. More make a polyphase channeliser. Input only. */
  cl_bool removeMean;      /**< Subtract from each frame its mean, padding included. Input only. */
  cl_bool plainSum;        /**< Overlap-add leaves out its division. Output only. */
} clfftFrames;

/** Makes one side of a 1D, out-of-place plan a signal, and the other the spectra of its frames. NULL undoes that.
 * Each batch item is one signal. That side's stride lies between samples, and its distance between signals. The other
 * side's stride lies between bins, and its distance between the first spectra of two signals. None of them is changed.
 *
 * On the input, the frames are transformed: a short-time Fourier transform. A pre-callback gives samples, and is called
 * for a sample once for each use of it.
 *
 * On the output, the results are multiplied by the window and added where they overlap, and each sample is divided by
 * the sum of the squared windows there. That inverts the transform above. Every run gives the same bits. A window whose
 * squares sum to zero somewhere, however many frames overlap, is refused by the bake.
 */
CLFFTAPI clfftStatus clfftSetPlanFrames(clfftPlanHandle plan, clfftSide side, const clfftFrames* frames);

/** The number of spectra for each signal: its frames, or the groups of them that a clfftPower sums. */
CLFFTAPI clfftStatus clfftGetPlanSpectrumCount(clfftPlanHandle plan, cl_ulong* count);

/** @}
 * @name Power and magnitude
 * @{ */

/** For clfftPower::group: all the frames of a signal. */
#define CLFFT_ALL_FRAMES (~(cl_ulong)0)

/** Stores a real number in place of each result X, which includes the plan's scale. The steps are those of the fields,
 * in their order.
 */
typedef struct clfftPower_ {
  size_t size;       /**< `sizeof(clfftPower)` */
  cl_bool magnitude; /**< Take |X|, and not |X|^2. */
  cl_bool oneSided;  /**< Double the bins of a Hermitian output that stand for their mirror images too. */
  cl_ulong group;    /**< Sum over so many consecutive frames, in the same order on every run; 0 for no sums. */
  cl_bool decibels;  /**< Take 10 log10 of a power, or 20 log10 of a magnitude. */
  cl_double floor;   /**< With decibels, smaller powers or magnitudes count as this. With 0, silence is -infinity. */
} clfftPower;

/** Makes the output of an out-of-place plan its power or magnitude. NULL undoes that. The layouts still name the
 * transform, but the output is one buffer of reals: its strides and distances count reals, and a post-callback is given
 * a real. Sums need frames on the input, and the last group has the frames that are left.
 */
CLFFTAPI clfftStatus clfftSetPlanPower(clfftPlanHandle plan, const clfftPower* power);

/** @}
 * @name Measuring
 * @{ */

/** How a bake chooses among the ways to compute a transform. */
typedef CLFFT_INT_ENUM(clfftEffort_) {
  CLFFT_ESTIMATE = 1, /**< By a cost model, unless a measured choice is remembered; the default. */
  CLFFT_MEASURE = 2,  /**< By timing a few on the device. The winner is remembered, also under CLFFT_CACHE_PATH. */
  /** It takes general kernels, which are compiled once for each device and precision. They are as accurate, but slower
   * and need more scratch. A plan with a callback, or whose scratch would fit no buffer, is baked as with
   * CLFFT_ESTIMATE.
   */
  CLFFT_QUICK = 3
} clfftEffort;

/** Chooses the effort of later bakes. Measuring uses buffers of its own and never calls a callback. */
CLFFTAPI clfftStatus clfftSetPlanEffort(clfftPlanHandle plan, clfftEffort effort);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
