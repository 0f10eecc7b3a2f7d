/** @file
 * Clustering by k-means, one of the operators of clFFT.ops.h, which includes this file.
 */
#ifndef CLFFT_KMEANS_H
#define CLFFT_KMEANS_H

#include "clFFT.ext.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most features of a point. */
#define CLFFT_KMEANS_MAX_FEATURES (1 << 24)

/** Where the first centres come from. */
typedef CLFFT_INT_ENUM(clfftKmeansStart_) {
  CLFFT_KMEANS_PLUS_PLUS = 0, /**< Points drawn by k-means++, from the seed. */
  CLFFT_KMEANS_FIRST_POINTS,  /**< The first points. */
  CLFFT_KMEANS_GIVEN_CENTRES  /**< The buffer of centres holds them. */
} clfftKmeansStart;

/** Lloyd's algorithm. A pass labels each point with its nearest centre, the lowest of equals, and then moves each
 * centre to the mean of its points. A centre without points stays. Buffers:
 *  - points: a row of finite features for each, in the plan's precision;
 *  - centres: likewise, and packed;
 *  - labels: a `cl_int` for each point;
 *  - status: two `cl_int`, the passes done and the labels that the last one changed. The first changes them all;
 *  - optionally, the history: for each pass, the sum of the squared distances to the centres that it found.
 *
 * A pre-callback supplies the features of the points and must be pure.
 *
 * It is resumable. With k-means++, the first `clusters` steps each draw a centre; every other step is a pass. Between
 * steps the centres, labels and status are all that it needs. On one device, any division of the steps among runs
 * gives the same bits. Once it has converged, later steps change nothing, so the host need not look.
 */
typedef struct clfftKmeans_ {
  size_t size;              /**< `sizeof(clfftKmeans)` */
  clfftPrecision precision; /**< CLFFT_SINGLE by default. */
  clfftKmeansStart start;   /**< k-means++ by default. */
  cl_ulong points;          /**< From 1 to 2^31 - 1. */
  cl_ulong features;        /**< From 1 to CLFFT_KMEANS_MAX_FEATURES. */
  cl_ulong clusters;        /**< From 1 to the number of points. */
  cl_ulong passes;          /**< The most that are made; 501 by default. */
  cl_ulong threshold;       /**< It has converged once a pass changes at most so many labels. */
  cl_ulong seed;            /**< Of k-means++. */
  cl_ulong leading;         /**< In elements, from one point to the next, or 0 for packed. */
} clfftKmeans;

/** Creates the plan, unbaked. */
CLFFTAPI clfftStatus clfftCreateKmeansPlan(clfftPlanHandle* plan, cl_context context, const clfftKmeans* kmeans);

#ifdef __cplusplus
}
#endif

#endif
