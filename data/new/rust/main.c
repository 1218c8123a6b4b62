#include "bench.h"

/* In src/lib.rs */
bool hash(uint8_t *digest, const uint8_t *message, size_t size);

/* The digest of "abc", then that of 200 bytes 0xa3, from another implementation */
static const uint8_t answer[] = { 0x1a, 0x47, 0xe9, 0x0b, 0x23, 0x36, 0xdb, 0xad };

BENCH_HASH(IDENTIFIER) = {
    .algorithm = "@NAME@",
    .digest_size = sizeof(answer) / 2,
    .hash = hash,
    .known_answer = answer,
};

BENCH_APPLICATION
{
    BENCH_RUN(IDENTIFIER);
}
