/** @file
 * Hidden Markov models, one of the operators of clFFT.ops.h, which includes this file.
 */
#ifndef CLFFT_HMM_H
#define CLFFT_HMM_H

#include "clFFT.ext.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most states of a model. */
#define CLFFT_HMM_MAX_STATES 1024
/** The most symbols of a model. */
#define CLFFT_HMM_MAX_SYMBOLS (1 << 20)

/** What a plan does with its model and its sequences. */
typedef CLFFT_INT_ENUM(clfftHmmTask_) {
  /** Improves the model in place, by Baum-Welch. Buffers: the model; optionally the history, which has for each
   * iteration the log-likelihood of all sequences before it. It is resumable: a step is an iteration, the model is the
   * whole state, and on one device any division of the steps among runs gives the same bits.
   */
  CLFFT_HMM_TRAIN = 0,
  /** Buffers: the model; the scores, which are each sequence's log-likelihood. */
  CLFFT_HMM_SCORE,
  /** Finds each sequence's most probable path, by Viterbi. Buffers: the model; the scores, which are the logarithms of
   * the joint probabilities of the sequences and their paths; the paths, a `cl_uint` state for each observation.
   */
  CLFFT_HMM_DECODE
} clfftHmmTask;

/** A hidden Markov model with discrete symbols, on given sequences, which the creating call checks and copies.
 *
 * The model is one packed buffer in the plan's precision, whose rows each add up to 1: a row of `states` probabilities
 * to start in each state; for each state, a row of `states` to go on to each; for each state, a row of `symbols` to
 * emit each. Logarithms are natural, and in the plan's precision too. A sequence that the model cannot emit has a score
 * of minus infinity, no meaningful path, and no part in training. A row that the sequences are expected to use less
 * than 1e-27 times, or 1e-280 in double precision, stays as it is.
 */
typedef struct clfftHmm_ {
  size_t size;                 /**< `sizeof(clfftHmm)` */
  clfftPrecision precision;    /**< CLFFT_SINGLE by default. */
  clfftHmmTask task;           /**< CLFFT_HMM_TRAIN by default. */
  cl_ulong states;             /**< From 1 to CLFFT_HMM_MAX_STATES. */
  cl_ulong symbols;            /**< From 1 to CLFFT_HMM_MAX_SYMBOLS. */
  cl_ulong sequenceCount;      /**< 1 by default. None may be empty. */
  const cl_ulong* offsets;     /**< Where each sequence starts in `observations`, from 0, and where the last ends. */
  const cl_uint* observations; /**< Each less than `symbols`, and at most 2^31 - 1 in all. */
  cl_ulong iterations;         /**< Of training; 1 by default. */
} clfftHmm;

/** Creates the plan, unbaked. */
CLFFTAPI clfftStatus clfftCreateHmmPlan(clfftPlanHandle* plan, cl_context context, const clfftHmm* hmm);

#ifdef __cplusplus
}
#endif

#endif
