/**
 * @file
 * @brief   Bytes from the host in the middle of a run, as in docs/formats.md
 */

#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name;
    uint8_t *bytes;
    /** The sizes that it can take */
    size_t least, most;
    /** Of what has come */
    size_t size;
} bench_field_t;

#define BENCH_FIXED(name, bytes, size) { name, bytes, size, size, 0 }
#define BENCH_ANY(name, bytes, most) { name, bytes, 0, most, 0 }

typedef enum {
    BENCH_FIELDS_WHOLE,
    BENCH_FIELDS_DAMAGED,
    /** The host has no more, or it has called for another run. */
    BENCH_FIELDS_NONE,
} bench_arrival_t;

/** Waits for one line, which has a value for each of @p fields */
bench_arrival_t bench_read_fields(bench_field_t *fields, unsigned count);
