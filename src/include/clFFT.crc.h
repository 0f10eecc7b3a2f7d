/** @file
 * The cyclic redundancy check, one of the operators of clFFT.ops.h, which includes this file.
 */
#ifndef CLFFT_CRC_H
#define CLFFT_CRC_H

#include "clFFT.ext.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The polynomial of CRC-32, as in zlib, PNG and Ethernet. */
#define CLFFT_CRC_ZLIB 0xEDB88320U
/** The polynomial of CRC-32C, as in iSCSI and ext4. */
#define CLFFT_CRC_CASTAGNOLI 0x82F63B78U

/** The 32-bit checksum of each of a batch of messages. Bits are taken from the lowest of each byte up, and the register
 * is inverted at the start and at the end. Buffers:
 *  - data: the messages, which may start at any byte;
 *  - checksums: one `cl_uint` for each message.
 *
 * A pre-callback supplies each byte once, as a `uchar`.
 */
typedef struct clfftCrc_ {
  size_t size;        /**< `sizeof(clfftCrc)` */
  cl_uint polynomial; /**< Reflected, so its highest bit is set. CLFFT_CRC_ZLIB by default. */
  cl_bool continued;  /**< The checksums start as those of what came before each message; that of nothing is 0. */
  cl_ulong bytes;     /**< Of each message. It may be 0. */
  cl_ulong batch;     /**< 1 by default. */
  cl_ulong distance;  /**< In bytes, from one message to the next, or 0 for packed. Messages may overlap. */
} clfftCrc;

/** Creates the plan, unbaked. */
CLFFTAPI clfftStatus clfftCreateCrcPlan(clfftPlanHandle* plan, cl_context context, const clfftCrc* crc);

#ifdef __cplusplus
}
#endif

#endif
