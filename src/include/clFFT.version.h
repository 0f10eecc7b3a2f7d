/** @file
 * The version of the clFFT interface that these headers declare. clfftGetVersion() gives the loaded library's.
 */
#ifndef CLFFT_VERSION_H
#define CLFFT_VERSION_H

#define clfftVersionMajor 2  /**< The first number. */
#define clfftVersionMinor 12 /**< The second number. */
#define clfftVersionPatch 2  /**< The third number. */

#endif
