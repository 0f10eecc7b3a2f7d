/** @file
 * The version of the interface in clAmdFft.h.
 */
#ifndef CLAMDFFT_VERSION_H
#define CLAMDFFT_VERSION_H

#define clAmdFftVersionMajor 2 /**< The first number. */
#define clAmdFftVersionMinor 0 /**< The second number. */
#define clAmdFftVersionPatch 0 /**< The third number. */

#endif
