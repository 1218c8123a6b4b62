#include "bench/round.h"

#include <string.h>

#include "bench/random.h"
#include "heap_meter.h"
#include "instruments.h"
#include "line.h"
#include "port.h"
#include "request.h"
#include "series.h"
#include "stack.h"
#include "step_lines.h"
#include "table.h"

/* One interrupt shows in a call shorter than this, so its median needs three runs. */
#define SHORT_CALL_TICKS 500000
#define SHORT_CALL_RUNS 3

/* Enough to confirm a saved log, and few enough for a person's terminal */
#define SHORT_PROOF_BYTES 64

/*
 * Where no interrupt can leave a frame on the stack, one call can give both time and stack. That
 * adds about ten cycles to it, so bench.toml's `long_calls` must ask for it.
 */
#if defined(BENCH_LONG_CALLS) && !BENCH_INTERRUPTS
#  define TIMES_FIRST_PASS true
#else
#  define TIMES_FIRST_PASS false
#endif

#define STATUS_NAME(name) \
    (const BENCH_IN_FLASH char[]) \
    { \
        name \
    }

const BENCH_IN_FLASH char *const BENCH_IN_FLASH bench_status_names[] = {
    [BENCH_OK] = STATUS_NAME("ok"),
    [BENCH_CHECK_FAILED] = STATUS_NAME("check-failed"),
    [BENCH_STACK_OVERFLOW] = STATUS_NAME("stack-overflow"),
    [BENCH_TIMER_FAULT] = STATUS_NAME("timer-fault"),
    [BENCH_DOES_NOT_FIT] = STATUS_NAME("does-not-fit"),
};

_Alignas(8) uint8_t bench_message[sizeof(bench_message)];

static bench_series_t bench_series[BENCH_STEPS_MAX];
static struct {
    uint32_t runs;
    bench_status_t status;
} algorithm;

static uint32_t crc_of(uint32_t crc, const char *text)
{
    return bench_crc32(crc, text, strlen(text));
}

static bool is_requested(const char *name)
{
    const uint32_t asked = bench_request.asks[BENCH_ASK_ALGORITHM];
    return asked == 0 || asked == crc_of(0, name);
}

static uint32_t runs_for(bench_effort_t effort)
{
    if (bench_request.asks[BENCH_ASK_RUNS]) {
        return bench_request.asks[BENCH_ASK_RUNS];
    }
    const uint32_t min_runs = bench_request.asks[BENCH_ASK_MIN_RUNS];
    return min_runs > effort.min_runs ? min_runs : effort.min_runs;
}

bool bench_begin(const char *name, bench_effort_t effort, uint32_t default_longest_mcycles)
{
    if (bench_request_interrupted() || !is_requested(name)) {
        return false;
    }
    algorithm.status = BENCH_OK;
    algorithm.runs = runs_for(effort);
    bench_table_begin(name, algorithm.runs);
    bench_heap_begin();
    bench_random_seed(0);
    bench_line.algorithm = name;

    bench_line_begin(TEXT("algorithm"));
    bench_line_word(name);
    bench_line_number(TEXT("longest_mcycles"),
                      effort.longest_mcycles ? effort.longest_mcycles : default_longest_mcycles);
    bench_line_end();
    return true;
}

void bench_require(bool passed)
{
    if (!passed) {
        algorithm.status = BENCH_CHECK_FAILED;
    }
}

uint32_t bench_runs(void)
{
    return algorithm.runs;
}

const uint16_t *bench_sizes(const uint16_t *defaults)
{
    return bench_request.sizes[0] ? bench_request.sizes : defaults;
}

void bench_proof(const char *name, const void *value, size_t size)
{
    if (size > SHORT_PROOF_BYTES && !bench_request.asks[BENCH_ASK_PROOFS]) {
        value = (const uint8_t *)value + size - SHORT_PROOF_BYTES;
        size = SHORT_PROOF_BYTES;
    }
    bench_line_begin(TEXT("proof"));
    bench_line_word(bench_line.algorithm);
    bench_line_bytes(name, value, size);
    bench_line_end();
}

static bool wants_another_run(const bench_series_t *series)
{
    if (series->count == 0 || series->count < algorithm.runs) {
        return true;
    }
    if (!BENCH_INTERRUPTS || bench_request.asks[BENCH_ASK_RUNS]) {
        return false;
    }
    return series->count < SHORT_CALL_RUNS && series->sorted[0] < SHORT_CALL_TICKS;
}

/* The first pass, which is given @p stack_bytes, measures memory. The others measure time. */
__attribute__((noinline)) static bench_status_t pass(const bench_round_t *round,
                                                     size_t *stack_bytes)
{
    const bool is_first = stack_bytes != NULL;
    const bool is_timed = !is_first || (TIMES_FIRST_PASS && !round->warm_up);
    if (round->prepare) {
        round->prepare(round->context);
    }
    for (unsigned i = 0; i < round->count; i++) {
        const bench_step_t *step = &round->steps[i];
        uint64_t ticks;
        bench_status_t status;

        if (is_first) {
            bench_heap_restart();
            if (is_timed) {
                status = bench_stack_and_time(step, &stack_bytes[i], &ticks);
            }
            else {
                status = bench_stack(step, &stack_bytes[i]);
            }
            bench_heap_record(i);
        }
        else {
            if (round->warm_up) {
                bench_time(step, &ticks);
            }
            status = bench_time(step, &ticks);
        }
        if (is_timed) {
            bench_series_add(&bench_series[i], ticks);
        }
        if (status != BENCH_OK) {
            return status;
        }
        if (bench_request.asks[BENCH_ASK_SAMPLES] || algorithm.runs > BENCH_KEPT_SAMPLES) {
            bench_put_call(step, is_timed, &ticks);
        }
    }
    bool passed = !round->check || round->check(round->context, is_first);
    return passed ? BENCH_OK : BENCH_CHECK_FAILED;
}

/* By how many bytes a message is longer than the buffer */
static size_t message_missing(const bench_round_t *round)
{
    for (unsigned i = 0; i < round->count; i++) {
        if (round->steps[i].message_size > BENCH_MESSAGE_MAX) {
            return round->steps[i].message_size - BENCH_MESSAGE_MAX;
        }
    }
    return 0;
}

/* A round's inputs do not depend on which rounds came before it. */
static uint32_t seed_of(const bench_round_t *round)
{
    uint32_t seed = 0;
    for (unsigned i = 0; i < round->count; i++) {
        seed = crc_of(seed + round->steps[i].message_size, round->steps[i].operation);
    }
    return seed;
}

static void put_rows(const bench_round_t *round, bench_status_t status, const size_t *stack_bytes)
{
    for (unsigned i = 0; i < round->count; i++) {
        const bench_step_t *step = &round->steps[i];
        bench_cell_t *cell = bench_table_add(step, status);
        bench_begin_step_line(TEXT("row"), step);
        bench_line_word(bench_status_names[status]);
        if (status == BENCH_OK) {
            cell->micros = bench_series_put(&bench_series[i]);
            bench_line_number(TEXT("stack"), stack_bytes[i]);
            bench_heap_put(i);
            cell->stack_bytes = stack_bytes[i];
            if (BENCH_HAS_HEAP) {
                cell->heap_bytes = bench_heap.peak_of_step[i];
            }
        }
        else if (message_missing(round)) {
            bench_line_number(TEXT("message_missing"), message_missing(round));
        }
        else {
            bench_heap_put_missing();
        }
        bench_line_end();
    }
    bench_line.rows += round->count;
}

void bench_measure(const bench_round_t *round)
{
    size_t stack_bytes[BENCH_STEPS_MAX];

    if (bench_request_interrupted()) {
        return;
    }
    bench_put_next(round);
    bench_random_seed(seed_of(round));
    memset(bench_series, 0, sizeof(bench_series));

    bench_status_t status = message_missing(round) ? BENCH_DOES_NOT_FIT : algorithm.status;
    bool is_first = true;
    while (status == BENCH_OK && wants_another_run(&bench_series[0])) {
        status = pass(round, is_first ? stack_bytes : NULL);
        is_first = false;
        if (bench_request_interrupted()) {
            return;
        }
    }
    bench_require(status != BENCH_CHECK_FAILED);
    if (status == BENCH_CHECK_FAILED && bench_heap_ran_out()) {
        status = BENCH_DOES_NOT_FIT;
    }
    put_rows(round, status, stack_bytes);
}
