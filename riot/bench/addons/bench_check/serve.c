#include "serve.h"

#include <string.h>

#include "heap_meter.h"
#include "instruments.h"
#include "line.h"
#include "request.h"

static void begin_line(const char *kind, const bench_service_t *service)
{
    bench_line_begin(kind);
    bench_line_word(bench_line.algorithm);
    bench_line_word(service->operation);
}

static void put_interface(const bench_service_t *service)
{
    begin_line("takes", service);
    for (unsigned i = 0; i < service->count; i++) {
        bench_line_number(service->fields[i].name, service->fields[i].least);
        bench_put_text("-");
        bench_put_decimal(service->fields[i].most);
    }
    bench_line_number("tag", service->tag_size);
    bench_line_end();
}

/* A library that runs out of memory has not refused anything. */
static const char *outcome_of(bench_service_t *service, bool *is_accepted)
{
    const bench_step_t step = { .call = BENCH_CALL(service->run), .first = service };
    size_t stack_bytes;
    const bench_status_t status = bench_stack(&step, &stack_bytes);
    *is_accepted = status == BENCH_OK;
    if (status == BENCH_STACK_OVERFLOW) {
        return "stack-overflow";
    }
    if (bench_heap_ran_out()) {
        return "does-not-fit";
    }
    return *is_accepted ? "accepted" : "refused";
}

void bench_check_serve(bench_service_t *service)
{
    const size_t room = service->out_size;
    if (bench_request.interrupted) {
        return;
    }
    put_interface(service);
    bench_arrival_t arrival;
    while ((arrival = bench_read_fields(service->fields, service->count)) != BENCH_FIELDS_NONE) {
        bool is_accepted = false;
        /* A call that does nothing must not pass on the last one's output. */
        service->out_size = room;
        if (room) {
            memset(service->out, 0x5a, room);
        }
        const char *outcome =
            arrival == BENCH_FIELDS_WHOLE ? outcome_of(service, &is_accepted) : "damaged";
        begin_line("answer", service);
        bench_line_word(outcome);
        bench_line_bytes("out", service->out, is_accepted ? service->out_size : 0);
        bench_line_end();
    }
}
