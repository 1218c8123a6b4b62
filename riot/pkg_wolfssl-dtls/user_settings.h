/*
 * wolfSSL as a DTLS client with one cipher suite. The build names WOLF_PSK, WOLF_X509 or
 * WOLF_DTLS13, and WOLF_HYBRID adds ML-KEM to the last. The variants are those of pkg_wolfcrypt.
 */

#pragma once

#include <sys/types.h>

#include "glue.h"

#ifdef __AVR__
#  error "unsupported: wolfSSL's DTLS needs an int of 32 bits"
#endif

/* No operating system, and no clock */
#define SINGLE_THREADED
#define NO_FILESYSTEM
#define NO_WRITEV
#define WOLFSSL_NO_SOCK
#define WOLFSSL_USER_IO
#define WOLFSSL_NO_ATOMICS
#define WOLFSSL_GENERAL_ALIGNMENT 4
#define WOLFSSL_IGNORE_FILE_WARN
#define NO_ASN_TIME
#define USER_TICKS

/* Otherwise it writes a record's number through unaligned pointers, which faults with -O3. */
#define WOLFSSL_USE_ALIGN

#define XMALLOC_OVERRIDE
#define XMALLOC(size, heap, type) ((void)(heap), glue_malloc(size))
#define XFREE(block, heap, type) ((void)(heap), glue_free(block))
#define WOLFSSL_NO_REALLOC

#define WC_NO_HASHDRBG
#define CUSTOM_RAND_GENERATE_BLOCK(out, size) (glue_random(out, size), 0)

#define WOLFSSL_DTLS
#define NO_WOLFSSL_SERVER
#define NO_OLD_TLS
#define NO_SESSION_CACHE
#define NO_ERROR_STRINGS
#define WOLFSSL_AEAD_ONLY
#define HAVE_TLS_EXTENSIONS

#define HAVE_AESCCM
#define NO_AES_192
#define NO_AES_256
#define NO_AES_CBC

#define NO_DES3
#define NO_DH
#define NO_DSA
#define NO_MD4
#define NO_MD5
#define NO_PKCS8
#define NO_PWDBASED
#define NO_RC4
#define NO_RSA
#define NO_SHA
#define NO_SIG_WRAPPER
#define WOLFSSL_NO_PEM

#ifdef WOLF_DTLS13
#  define WOLFSSL_TLS13
#  define WOLFSSL_DTLS13
#  define WOLFSSL_NO_TLS12
#  define WOLFSSL_W64_WRAPPER
#  define WOLFSSL_AES_DIRECT
#  define HAVE_HKDF
#  define HAVE_RPK
#else
#  define HAVE_EXTENDED_MASTER
/* OpenSSL 3 and tinydtls demand it, though nobody renegotiates. */
#  define HAVE_SERVER_RENEGOTIATION_INFO
#endif

#if defined(WOLF_X509) || defined(WOLF_DTLS13)
#  define WOLF_P256
#  define NO_PSK
#  define HAVE_ECC
#  define HAVE_SUPPORTED_CURVES
#  define ECC_USER_CURVES
#  define ECC_TIMING_RESISTANT
#  define WOLFSSL_HAVE_SP_ECC
#  define WOLFSSL_SP_MATH
#  define SP_WORD_SIZE 32
#  define SP_INT_BITS 256
#else
#  define WOLFSSL_STATIC_PSK
#  define NO_ASN
#  define NO_BIG_INT
#  define NO_CERTS
/* The renegotiation extension needs this from the header that NO_ASN leaves out. */
#  define KEYID_SIZE 32
#endif

#ifdef WOLF_HYBRID
#  define WOLFSSL_HAVE_MLKEM
#  define WOLFSSL_DTLS_CH_FRAG
#  define WOLFSSL_PQC_HYBRIDS
#  define WOLFSSL_NO_ML_KEM_512
#  define WOLFSSL_NO_ML_KEM_1024
#  define WOLFSSL_SHA3
#  define WOLFSSL_SHAKE128
#  define WOLFSSL_SHAKE256
/* So that the ClientHello stays one record */
#  define WOLFSSL_MAX_MTU 2000
#endif

#ifdef WOLF_ASM
#  if !defined(__arm__) || !defined(__thumb__)
#    error "unsupported: this variant's assembly is for Cortex-M"
#  elif __ARM_ARCH_ISA_THUMB == 1
#    ifndef WOLF_P256
#      error "unsupported: wolfSSL has no assembly for this on the Cortex-M0+"
#    endif
#    define WOLFSSL_SP_ASM
#    define WOLFSSL_SP_ARM_THUMB_ASM
#  else
#    ifdef WOLF_P256
#      define WOLFSSL_SP_ASM
#      define WOLFSSL_SP_ARM_CORTEX_M
#      define WOLFSSL_SP_ARM_CORTEX_M_ASM
#    endif
#    define WOLFSSL_ARMASM
#    define WOLFSSL_ARMASM_THUMB2
#    define WOLFSSL_ARMASM_INLINE
#    define WOLFSSL_ARMASM_NO_HW_CRYPTO
#    define WOLFSSL_ARMASM_NO_NEON
#    define WOLFSSL_ARM_ARCH 7
#    ifndef __ARM_FEATURE_DSP
#      define WOLFSSL_ARM_ARCH_7M
#      define WOLFSSL_SP_NO_UMAAL
#    endif
#  endif
#endif

#ifdef WOLF_SMALL
#  define WOLFSSL_SP_SMALL
#  define USE_SLOW_SHA256
#  define WOLFSSL_SHA3_SMALL
#  define WOLFSSL_AES_SMALL_TABLES
#  define WOLFSSL_AES_NO_UNROLL
#  define WOLFSSL_MLKEM_SMALL
#  define WOLFSSL_MLKEM_MAKEKEY_SMALL_MEM
#  define WOLFSSL_MLKEM_ENCAPSULATE_SMALL_MEM
#endif
