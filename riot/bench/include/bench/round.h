/**
 * @file
 * @brief   The measuring engine, on which each kind of algorithm is built
 *
 * A round is a few calls that depend on each other, such as sign and verify. The engine makes one
 * untimed pass through them for their stack use, then a timed pass per run, and prints a row for
 * each call.
 */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef BENCH_MESSAGE_MAX
#  define BENCH_MESSAGE_MAX 1024
#endif

#ifndef BENCH_STEPS_MAX
#  define BENCH_STEPS_MAX 3
#endif

#define BENCH_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/** Declares `uint8_t *name`: @p size bytes on the stack, aligned for any word access */
#define BENCH_BUFFER(name, size) \
    uint64_t name##_words[((size) + 7) / 8]; \
    uint8_t *const name = (uint8_t *)name##_words

/** What an algorithm needs beyond the defaults. Either may be 0. */
typedef struct {
    /** For a time that varies with the input: fewer runs only if the user asks for fewer */
    uint16_t min_runs;
    /** A bound on one call on the slowest core, in millions of cycles: the host waits by it */
    uint32_t longest_mcycles;
} bench_effort_t;

typedef bool bench_call_t(void *first, const void *second, uintptr_t size_or_pointer);

/**
 * Passes any function of up to three pointer-sized arguments as a step's call, so that no
 * adapter is timed with it. Platform assumption: a callee ignores arguments that it lacks.
 */
#define BENCH_CALL(function) ((bench_call_t *)(void (*)(void))(function))

/** A pointer as a step's third argument. Platform assumption: it is passed as an integer is. */
#define BENCH_POINTER(pointer) ((uintptr_t)(const void *)(pointer))

/* The host's profiler reads the first five fields. */
typedef struct {
    /** Like the algorithm's name, it must last until the run ends: the table is printed then. */
    const char *operation;
    /** The row's message size, or 0 if it has none */
    size_t message_size;
    bench_call_t *call;
    void *first;
    const void *second;
    /** A size, or a BENCH_POINTER(). A union would need braces in every positional initialiser. */
    uintptr_t size;
} bench_step_t;

typedef struct {
    const bench_step_t *steps;
    unsigned count;
    /** Optional, untimed: sets the inputs of the next pass */
    void (*prepare)(void *context);
    /** Optional, untimed: checks a pass. Slow checks belong in the first, untimed one. */
    bool (*check)(void *context, bool first_pass);
    void *context;
    /** For calls so short that a cold cache shows: make each one twice and time the second */
    bool warm_up;
} bench_round_t;

/** The input of all calls, aligned for any word access, and in whole cipher blocks */
extern uint8_t bench_message[(BENCH_MESSAGE_MAX + 15) / 16 * 16];

/**
 * Starts an algorithm and seeds the generator.
 *
 * @return  false if the request leaves this algorithm out
 */
bool bench_begin(const char *algorithm, bench_effort_t effort, uint32_t default_longest_mcycles);

/** Unless @p passed, all further rows of the algorithm are `check-failed` */
void bench_require(bool passed);

void bench_measure(const bench_round_t *round);

/** How many runs the algorithm gets, for a kind that makes its own passes */
uint32_t bench_runs(void);

/** The message sizes to measure, ending in 0: those that the user chose, or else @p defaults */
const uint16_t *bench_sizes(const uint16_t *defaults);

/** Prints a value for the host to confirm. Of a long one only the end, unless the host asks. */
void bench_proof(const char *name, const void *value, size_t size);
