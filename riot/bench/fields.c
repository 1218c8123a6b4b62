#include "fields.h"

#include "line.h"
#include "port.h"
#include "request.h"

#define HOST_CALL '?'
#define NO_MORE '.'
#define MORE_TO_COME '+'
#define FIELD_END ','
#define LINE_END '\n'

/* A piece is asked for only when the last one has been read, so no input buffer overflows. */
static char next_char(void)
{
    char byte;
    while ((byte = bench_port_read()) == MORE_TO_COME) {
        bench_line_begin(TEXT("more"));
        bench_line_end();
    }
    return byte;
}

/* Anything but a hexadecimal digit gives some value too, and fails the checksum. */
static unsigned value_of(char digit)
{
    return (digit <= '9' ? digit - '0' : digit - 'a' + 10) & 0xf;
}

/* Each field in hexadecimal with a comma after it, and then the CRC-32 of all that */
bench_arrival_t bench_read_fields(bench_field_t *fields, unsigned count)
{
    uint32_t crc = 0, sent_crc = 0;
    unsigned index = 0;
    size_t digits = 0;
    bool fits = true;
    for (char byte = next_char(); byte != LINE_END; byte = next_char()) {
        if (byte == HOST_CALL || (byte == NO_MORE && index == 0 && digits == 0)) {
            bench_request.interrupted = byte == HOST_CALL;
            return BENCH_FIELDS_NONE;
        }
        if (index == count) {
            sent_crc = sent_crc << 4 | value_of(byte);
            continue;
        }
        crc = bench_crc32(crc, &byte, 1);
        bench_field_t *field = &fields[index];
        if (byte == FIELD_END) {
            field->size = digits / 2;
            fits = fits && field->size >= field->least;
            digits = 0;
            index++;
        }
        else if (digits / 2 < field->most) {
            uint8_t *place = &field->bytes[digits++ / 2];
            *place = (uint8_t)(*place << 4 | value_of(byte));
        }
        else {
            fits = false;
        }
    }
    return fits && index == count && crc == sent_crc ? BENCH_FIELDS_WHOLE : BENCH_FIELDS_DAMAGED;
}
