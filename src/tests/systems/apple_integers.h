/* The exact-width integers as macOS has them, in place of glibc's: there a 64-bit one is a `long long`, and so is
 * another type than size_t and ptrdiff_t. */
#pragma once

#define _BITS_STDINT_INTN_H 1
#define _BITS_STDINT_UINTN_H 1
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long long uint64_t;
