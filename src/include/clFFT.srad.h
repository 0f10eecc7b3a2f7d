/** @file
 * Speckle-reducing anisotropic diffusion, one of the operators of clFFT.ops.h, which includes this file.
 */
#ifndef CLFFT_SRAD_H
#define CLFFT_SRAD_H

#include "clFFT.ext.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Smooths the speckle of row-major images and keeps their edges. Each iteration measures the speckle in a region, as
 * the variance of its pixels over their squared mean, and diffuses wherever the image varies no more than that.
 * Pixels must be positive. Buffers, which may be the same array if there is no callback: input, output.
 * A pre-callback supplies each pixel of the input once.
 *
 * It is resumable: a step is an iteration, and a run that does not start at step 0 goes on from the output. On one
 * device, any division of the steps among runs gives the same bits.
 */
typedef struct clfftSrad_ {
  size_t size;              /**< `sizeof(clfftSrad)` */
  clfftPrecision precision; /**< CLFFT_SINGLE by default. */
  cl_ulong rows;            /**< From 1 to 2^30. */
  cl_ulong columns;         /**< From 1 to 2^30. */
  cl_double lambda;         /**< The length of a step: above 0, and at most 1. */
  cl_ulong iterations;      /**< 1 by default. */
  cl_ulong regionTop;       /**< The region's first row. */
  cl_ulong regionLeft;      /**< Its first column. */
  cl_ulong regionRows;      /**< By default, all from its first row on. */
  cl_ulong regionColumns;   /**< By default, all from its first column on. */
  cl_ulong batch;           /**< 1 by default. Each image is measured by itself. */
  cl_ulong leading;         /**< In elements, from one row to the next in both buffers, or 0 for packed. */
  cl_ulong distance;        /**< Likewise from one image to the next. */
} clfftSrad;

/** Creates the plan, unbaked. */
CLFFTAPI clfftStatus clfftCreateSradPlan(clfftPlanHandle* plan, cl_context context, const clfftSrad* srad);

#ifdef __cplusplus
}
#endif

#endif
