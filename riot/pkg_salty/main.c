#include "bench/of_glue.h"

BENCH_GLUE_SIGNATURE(ed25519, "ed25519", &bench_ed25519_answer, .effort.min_runs = 3);

BENCH_APPLICATION
{
    BENCH_RUN(ed25519);
}
