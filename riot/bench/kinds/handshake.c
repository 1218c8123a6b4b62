/* The host must answer between two flights, so this has its own passes in place of a round's. */

#include "bench/handshake.h"

#include <string.h>

#include "../fields.h"
#include "../heap_meter.h"
#include "../instruments.h"
#include "../request.h"
#include "../series.h"
#include "../stack.h"
#include "../step_lines.h"
#include "bench/random.h"

#define LONGEST_MCYCLES 20000
#define NAME_MAX_SIZE 40
#define SECRET_MAX_SIZE 32
#define CHALLENGE_SIZE 16

typedef struct {
    bench_series_t series;
    size_t stack_bytes, heap_bytes, sent_bytes, received_bytes;
} figures_t;

typedef struct {
    const bench_handshake_t *with;
    glue_credentials_t credentials;
    glue_datagram_t in, out;
    uint8_t *own, *trusted;
    /* One for each flight, and then one for the whole */
    bench_step_t steps[BENCH_FLIGHTS_MAX + 1];
    figures_t figures[BENCH_FLIGHTS_MAX + 1];
} session_t;

static void begin_peer_line(bench_text_t *what)
{
    bench_line_begin(TEXT("peer"));
    bench_line_word(bench_line.algorithm);
    bench_line_word(what);
}

/* Bytes that were damaged on the way say nothing about the library, so they end the run. */
static bool hear(bench_field_t *fields, unsigned count)
{
    if (bench_request.interrupted) {
        return false;
    }
    const bench_arrival_t arrival = bench_read_fields(fields, count);
    if (arrival == BENCH_FIELDS_DAMAGED) {
        begin_peer_line(TEXT("damaged"));
        bench_line_end();
    }
    bench_request.interrupted = arrival != BENCH_FIELDS_WHOLE;
    return !bench_request.interrupted;
}

/* The host starts a server, and sends new keys for the device. */
static bool meet(session_t *session, bool is_impostor)
{
    static char server_name[NAME_MAX_SIZE + 1];
    static uint8_t secret[SECRET_MAX_SIZE];
    char program[NAME_MAX_SIZE + 1] = "";
    bench_field_t fields[] = {
        BENCH_ANY(NULL, secret, sizeof(secret)),
        BENCH_ANY(NULL, session->own, session->with->credential_max),
        BENCH_ANY(NULL, session->trusted, session->with->credential_max),
        BENCH_ANY(NULL, (uint8_t *)server_name, NAME_MAX_SIZE),
        BENCH_ANY(NULL, (uint8_t *)program, NAME_MAX_SIZE),
    };
    begin_peer_line(is_impostor ? TEXT("impostor") : TEXT("server"));
    bench_line_end();
    if (!hear(fields, BENCH_COUNT(fields))) {
        return false;
    }
    server_name[fields[3].size] = '\0';
    session->credentials = (glue_credentials_t){
        .secret = { secret, fields[0].size },
        .own = { session->own, fields[1].size },
        .trusted = { session->trusted, fields[2].size },
        .server_name = server_name,
    };
    session->in.size = session->out.size = 0;
    begin_peer_line(TEXT("is"));
    bench_line_word(program);
    bench_line_end();
    return true;
}

/* Sends what the device has, and takes the server's answer, which may be empty. */
static bool relay(session_t *session, bench_text_t *what)
{
    bench_field_t answer = BENCH_ANY(NULL, session->in.bytes, session->in.room);
    if (session->out.size) {
        begin_peer_line(what);
        bench_line_bytes(TEXT("bytes"), session->out.bytes, session->out.size);
        bench_line_end();
        if (!hear(&answer, 1)) {
            return false;
        }
    }
    session->in.size = answer.size;
    session->out.size = 0;
    return true;
}

/* The server must read a line of letters, and send it back in reverse. */
static bool exchanges_data(session_t *session)
{
    uint8_t challenge[CHALLENGE_SIZE + 1], response[sizeof(challenge)];
    glue_datagram_t data = { response, 0, sizeof(response) };
    bench_random(challenge, CHALLENGE_SIZE);
    for (unsigned i = 0; i < CHALLENGE_SIZE; i++) {
        challenge[i] = (uint8_t)('a' + challenge[i] % 16);
    }
    challenge[CHALLENGE_SIZE] = '\n';
    bool passed = session->with->is_connected() &&
                  session->with->seal(&session->out, challenge, sizeof(challenge)) &&
                  relay(session, TEXT("data")) && session->with->open(&data, &session->in) &&
                  data.size == sizeof(response);
    for (unsigned i = 0; passed && i < CHALLENGE_SIZE; i++) {
        passed = response[i] == challenge[CHALLENGE_SIZE - 1 - i];
    }
    return passed;
}

static size_t larger(size_t one, size_t other)
{
    return one > other ? one : other;
}

static void note_time(session_t *session, unsigned row, bool is_timed, uint64_t ticks)
{
    if (is_timed) {
        bench_series_add(&session->figures[row].series, ticks);
    }
    bench_put_call(&session->steps[row], is_timed, &ticks);
}

/* The first pass gives the memory and the sizes. Without interrupts, it gives a time too. */
static bench_status_t pass(session_t *session, bool is_first)
{
    const bool is_timed = !is_first || !BENCH_INTERRUPTS;
    const unsigned flights = session->with->flights;
    figures_t *whole = &session->figures[flights];
    uint64_t all_ticks = 0;
    if (!meet(session, false)) {
        return BENCH_CHECK_FAILED;
    }
    for (unsigned i = 0; i < flights; i++) {
        const bench_step_t *step = &session->steps[i];
        figures_t *own = &session->figures[i];
        const size_t received_bytes = session->in.size;
        uint64_t ticks = 0;

        bench_heap_restart();
        const bench_status_t status = !is_first ? bench_time(step, &ticks)
                                      : is_timed
                                          ? bench_stack_and_time(step, &own->stack_bytes, &ticks)
                                          : bench_stack(step, &own->stack_bytes);
        if (status != BENCH_OK) {
            return status;
        }
        if (is_first) {
            own->heap_bytes = BENCH_HAS_HEAP ? bench_heap.peak : 0;
            own->sent_bytes = session->out.size;
            own->received_bytes = received_bytes;
            whole->stack_bytes = larger(whole->stack_bytes, own->stack_bytes);
            whole->heap_bytes = larger(whole->heap_bytes, own->heap_bytes);
            whole->sent_bytes += own->sent_bytes;
            whole->received_bytes += received_bytes;
        }
        note_time(session, i, is_timed, ticks);
        all_ticks += ticks;
        if (!relay(session, TEXT("flight"))) {
            return BENCH_CHECK_FAILED;
        }
    }
    note_time(session, flights, is_timed, all_ticks);
    return exchanges_data(session) ? BENCH_OK : BENCH_CHECK_FAILED;
}

static bool refuses_impostor(session_t *session)
{
    const bench_handshake_t *with = session->with;
    if (!meet(session, true) || !with->connect(&session->out, &session->credentials)) {
        return false;
    }
    bool goes_on = true;
    for (unsigned i = 1; goes_on && i < with->flights; i++) {
        goes_on = relay(session, TEXT("flight")) && session->in.size &&
                  with->answer(&session->out, &session->in);
    }
    return !with->is_connected() && !bench_heap_ran_out();
}

static void put_row(const bench_step_t *step, const figures_t *figures, bench_status_t status)
{
    bench_begin_step_line(TEXT("row"), step);
    bench_line_word(bench_status_names[status]);
    if (status == BENCH_OK) {
        bench_series_put(&figures->series);
        bench_line_number(TEXT("stack"), figures->stack_bytes);
        if (BENCH_HAS_HEAP) {
            bench_line_number(TEXT("heap"), figures->heap_bytes);
        }
        bench_line_number(TEXT("sent"), figures->sent_bytes);
        bench_line_number(TEXT("received"), figures->received_bytes);
    }
    else {
        bench_heap_put_missing();
    }
    bench_line_end();
    bench_line.rows++;
}

static bench_status_t measure(session_t *session)
{
    bench_status_t status = BENCH_OK;
    for (bool is_first = true;
         status == BENCH_OK && session->figures[0].series.count < bench_runs(); is_first = false) {
        status = pass(session, is_first);
        session->with->disconnect();
    }
    if (status == BENCH_OK) {
        status = refuses_impostor(session) ? BENCH_OK : BENCH_CHECK_FAILED;
        session->with->disconnect();
    }
    return status == BENCH_CHECK_FAILED && bench_heap_ran_out() ? BENCH_DOES_NOT_FIT : status;
}

void bench_measure_handshake(const bench_handshake_t *with)
{
    static const char *const names[] = { "flight-1", "flight-2", "flight-3", "flight-4" };
    static session_t session;
    if (!bench_request.from_host) {
        bench_put_text(TEXT("A handshake needs its other end. Run `make flash record`.\n"));
        return;
    }
    if (!bench_begin(with->algorithm, with->effort, LONGEST_MCYCLES)) {
        return;
    }
    BENCH_BUFFER(in, with->datagram_max);
    BENCH_BUFFER(out, with->datagram_max);
    BENCH_BUFFER(own, with->credential_max);
    BENCH_BUFFER(trusted, with->credential_max);
    memset(&session, 0, sizeof(session));
    session.with = with;
    session.in = (glue_datagram_t){ in, 0, with->datagram_max };
    session.out = (glue_datagram_t){ out, 0, with->datagram_max };
    session.own = own;
    session.trusted = trusted;
    for (unsigned i = 0; i < with->flights; i++) {
        session.steps[i] = (bench_step_t){
            .operation = names[i],
            .call = i ? BENCH_CALL(with->answer) : BENCH_CALL(with->connect),
            .first = &session.out,
            .second = i ? (const void *)&session.in : &session.credentials,
        };
    }
    session.steps[with->flights].operation = "handshake";

    bench_put_next(&(bench_round_t){ .steps = session.steps, .count = with->flights + 1U });
    const bench_status_t status = measure(&session);
    for (unsigned i = 0; !bench_request.interrupted && i <= with->flights; i++) {
        put_row(&session.steps[i], &session.figures[i], status);
    }
}
