/** @file
 * The version of the interface in clAmdFft.h.
 */
#ifndef CLAMDFFT_VERSION_H
#define CLAMDFFT_VERSION_H

#define clAmdFftVersionMajor 2
#define clAmdFftVersionMinor 0
#define clAmdFftVersionPatch 0

#endif
