/**
 * @file
 * @brief   Describing a handshake of glue/handshake.h. The host plays the server.
 *
 * A flight is the device's turn: from the server's datagram to its own next one. The figures count
 * only if both ends then exchange data, and if a server with another key is refused.
 */

#pragma once

#include "bench/round.h"
#include "bench/suite.h"
#include "glue/handshake.h"

#define BENCH_FLIGHTS_MAX 4

typedef struct {
    const char *algorithm;
    /** The device's turns. The last may send nothing. */
    uint8_t flights;
    /** Bounds, in bytes, for buffers on the harness's stack */
    uint16_t datagram_max, credential_max;
    bench_effort_t effort;
    glue_connect_t *connect;
    glue_answer_t *answer;
    glue_is_connected_t *is_connected;
    glue_seal_t *seal;
    glue_open_t *open;
    glue_disconnect_t *disconnect;
} bench_handshake_t;

void bench_measure_handshake(const bench_handshake_t *handshake);

/** After the identifier and the name come the description's numbers. */
#define BENCH_HANDSHAKE(id, name, ...) \
    BENCH_SUITE(only_##id) \
    { \
        static const bench_handshake_t handshake = { \
            .algorithm = name, \
            .connect = glue_connect, \
            .answer = glue_answer, \
            .is_connected = glue_is_connected, \
            .seal = glue_seal, \
            .open = glue_open, \
            .disconnect = glue_disconnect, \
            __VA_ARGS__, \
        }; \
        bench_measure_handshake(&handshake); \
    } \
    BENCH_SUITE(cost_##id) \
    { \
        BENCH_KEEP(glue_connect); \
        BENCH_KEEP(glue_answer); \
        BENCH_KEEP(glue_is_connected); \
        BENCH_KEEP(glue_seal); \
        BENCH_KEEP(glue_open); \
        BENCH_KEEP(glue_disconnect); \
    } \
    BENCH_APPLICATION \
    { \
        BENCH_RUN(id); \
    } \
    extern bench_suite_t bench_only_##id
