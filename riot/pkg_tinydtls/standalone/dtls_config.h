/* tinydtls without RIOT. It has no port for a bare chip, so this stands in for the POSIX one. */

#pragma once

#include <stdlib.h>

#include "glue.h"

#ifdef CONFIG_DTLS_ECC
#  define DTLS_ECC
#else
#  define DTLS_PSK
#endif

/* As RIOT's package sets them */
#define DTLS_MAX_BUF 200
#define DTLS_PEERS_NOHASH
#define WITH_SHA256

#define SHA2_USE_INTTYPES_H
#define HAVE_ASSERT_H
#define HAVE_INTTYPES_H

#define malloc glue_malloc
#define free glue_free

/* One thread and one server, in place of the headers that need pthreads and sockets */
#define _DTLS_MUTEX_H_
#define DTLS_MUTEX_INITIALIZER 0
#define dtls_mutex_lock(mutex) ((void)(mutex))
#define dtls_mutex_unlock(mutex) ((void)(mutex))
typedef char dtls_mutex_t;

#define _DTLS_SESSION_H_
#define dtls_session_init(session) memset(session, 0, sizeof(session_t))
#define dtls_session_equals(one, other) 1
typedef struct {
    unsigned char size;
    unsigned char addr;
} session_t;
