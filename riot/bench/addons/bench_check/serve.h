/**
 * @file
 * @brief   Running one operation on inputs that the host sends, as in docs/formats.md
 */

#pragma once

#include "bench/round.h"
#include "fields.h"

typedef struct bench_service bench_service_t;

struct bench_service {
    const char *operation;
    bench_field_t *fields;
    unsigned count;
    /** Returns whether the library accepted the case. It may change `out_size`. */
    bool (*run)(bench_service_t *service);
    const void *scheme;
    uint8_t *out;
    size_t out_size;
    /** Of an AEAD's tag, which the host needs to know */
    size_t tag_size;
};

/** Says what the operation takes, and answers the host's cases until it has no more */
void bench_check_serve(bench_service_t *service);
