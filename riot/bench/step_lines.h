/**
 * @file
 * @brief   The lines that announce a round and report each call
 */

#pragma once

#include "line.h"

static inline void bench_begin_step_line(bench_text_t *kind, const bench_step_t *step)
{
    bench_line_begin(kind);
    bench_line_word(bench_line.algorithm);
    bench_line_step(step);
}

/** A line after every call also tells the host that the board is alive. */
static inline void bench_put_call(const bench_step_t *step, bool is_timed, const uint64_t *ticks)
{
    if (is_timed) {
        bench_begin_step_line(TEXT("sample"), step);
        bench_put_text(" ");
        bench_put_decimal(*ticks);
    }
    else {
        bench_begin_step_line(TEXT("stack"), step);
    }
    bench_line_end();
}

static inline void bench_put_next(const bench_round_t *round)
{
    bench_line_begin(TEXT("next"));
    bench_line_word(bench_line.algorithm);
    for (unsigned i = 0; i < round->count; i++) {
        bench_line_step(&round->steps[i]);
    }
    bench_line_end();
}
