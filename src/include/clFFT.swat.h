/** @file
 * Sequence alignment, by Smith-Waterman and Needleman-Wunsch. Programs include clFFT.ops.h.
 */
#ifndef CLFFT_SWAT_H
#define CLFFT_SWAT_H

#include "clFFT.ext.h"

#ifdef __cplusplus
extern "C" {
#endif

/** How alignments are scored. A residue is a code from 0 to `letters` - 1, and a gap of k residues costs
 * `open` + (k - 1) `extend`. No score or penalty may exceed 2^20 in magnitude.
 */
typedef struct clfftScoring_ {
  cl_bool global;       /**< Whole sequences are aligned, and not their best parts. */
  cl_uint letters;      /**< 1 to 128. */
  const cl_int* matrix; /**< On the host: a row for each letter of a query, and a column for each of a subject. */
  cl_int open;          /**< At least `extend`. */
  cl_int extend;        /**< At least 0. */
} clfftScoring;

/** Ends a query that is shorter than its row, as does any other byte that is not a residue. */
#define CLFFT_END_OF_QUERY 255

/** The exact score of each query against each subject of a database. The creating call checks and copies the host's
 * arrays. Sequences may be empty. Buffers, both packed:
 *  - queries: `queryCount` rows of `queryLength` bytes;
 *  - scores: `queryCount` rows of `subjectCount` of `cl_int`.
 */
typedef struct clfftSwat_ {
  size_t size;              /**< `sizeof(clfftSwat)` */
  clfftScoring scoring;     /**< Has no default. */
  cl_ulong subjectCount;    /**< Of the database. */
  const cl_ulong* offsets;  /**< On the host: where each subject starts in `residues`, and where the last ends. */
  const cl_uchar* residues; /**< On the host. */
  cl_ulong queryLength;     /**< The most residues of a query. */
  cl_ulong queryCount;      /**< Of one run; 1 by default. */
} clfftSwat;

/** Creates the plan, unbaked. */
CLFFTAPI clfftStatus clfftCreateSwatPlan(clfftPlanHandle* plan, cl_context context, const clfftSwat* swat);

/** Two sequences on the host. */
typedef struct clfftSequencePair_ {
  size_t size;             /**< `sizeof(clfftSequencePair)` */
  clfftScoring scoring;    /**< Has no default. */
  const cl_uchar* query;   /**< May be NULL if it is empty. */
  cl_ulong queryLength;    /**< In residues. */
  const cl_uchar* subject; /**< May be NULL if it is empty. */
  cl_ulong subjectLength;  /**< In residues. */
} clfftSequencePair;

/** Where an alignment lies. */
typedef struct clfftAlignment_ {
  cl_long score;         /**< As a plan gives it. */
  cl_ulong queryBegin;   /**< The first residue. */
  cl_ulong queryEnd;     /**< One past the last. */
  cl_ulong subjectBegin; /**< The first residue. */
  cl_ulong subjectEnd;   /**< One past the last. */
} clfftAlignment;

/** Finds a best alignment of one pair, such as a plan's best hit, on the calling thread. Its CIGAR (M for a residue of
 * each sequence, I of the query alone, D of the subject alone) is given as clfftGetPlanDescription() gives text, and
 * never needs more than 2 (`queryLength` + `subjectLength`) + 1 bytes.
 */
CLFFTAPI clfftStatus clfftAlignPair(const clfftSequencePair* pair, clfftAlignment* alignment, size_t capacity,
                                    char* cigar, size_t* needed);

#ifdef __cplusplus
}
#endif

#endif
