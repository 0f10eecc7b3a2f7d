/** @file
 * Counting episodes in a stream of events, one of the operators of clFFT.ops.h, which includes this file.
 */
#ifndef CLFFT_EPISODES_H
#define CLFFT_EPISODES_H

#include "clFFT.ext.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most events of a stream. */
#define CLFFT_EPISODES_MAX_EVENTS (1 << 29)
/** The most types of events. */
#define CLFFT_EPISODES_MAX_TYPES (1 << 24)

/** Ends an episode that is shorter than its row, as does any other number that is not a type. */
#define CLFFT_END_OF_EPISODE 0xffffffffU

/** How often each episode occurs in a stream, without overlaps. An episode is a list of types. An occurrence is events
 * of those types, in the stream's order and with any others between, where each difference of two successive times is
 * from `leastGap` to `mostGap`. Going through the stream, an event counts if it ends an occurrence that starts no
 * earlier in time than the event that counted before.
 *
 * The creating call checks and indexes the stream. The device needs no double precision. Buffers, both packed:
 *  - episodes: `episodeCount` rows of `episodeLength` of `cl_uint`;
 *  - counts: a `cl_ulong` for each episode, which is 0 for an empty one.
 *
 * It is resumable: step k writes the count of episode k, and needs no other step.
 */
typedef struct clfftEpisodes_ {
  size_t size;            /**< `sizeof(clfftEpisodes)` */
  cl_ulong typeCount;     /**< From 1 to CLFFT_EPISODES_MAX_TYPES. */
  cl_ulong eventCount;    /**< From 1 to CLFFT_EPISODES_MAX_EVENTS. */
  const cl_uint* types;   /**< Of each event: less than `typeCount`. */
  const cl_double* times; /**< Of each event: finite, and no less than the one before. */
  cl_double leastGap;     /**< From 0 up. */
  cl_double mostGap;      /**< From `leastGap` up, and infinite for no limit. */
  cl_ulong episodeLength; /**< The most types of an episode. */
  cl_ulong episodeCount;  /**< 1 by default. */
} clfftEpisodes;

/** Creates the plan, unbaked. */
CLFFTAPI clfftStatus clfftCreateEpisodesPlan(clfftPlanHandle* plan, cl_context context, const clfftEpisodes* episodes);

#ifdef __cplusplus
}
#endif

#endif
