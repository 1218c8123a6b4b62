/* Takes the place of an emitted update's main.c on a virtual board. It sends the verdict and the
 * time. */

#include "platform.h"
#include "update.h"

#define EMBED(name, file) \
    __asm__(".section .rodata." #name ", \"a\"\n.balign 4\n" #name ":\n.incbin \"" file \
            "\"\n" #name "_end:\n.text"); \
    extern const uint8_t name[], name##_end[]

EMBED(signature, "image.sig");
EMBED(image, "image.bin");

const uint8_t *update_read(uint32_t offset, size_t size)
{
    (void)size;
    return image + offset;
}

int main(void)
{
    const uint32_t start_us = BENCH_PLATFORM->micros_low;
    const bool is_valid = update_is_signed((uint32_t)(image_end - image), signature,
                                           (size_t)(signature_end - signature));
    const uint32_t time_us = BENCH_PLATFORM->micros_low - start_us;
    BENCH_PLATFORM->console = is_valid;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        BENCH_PLATFORM->console = time_us >> shift & 0xff;
    }
    for (;;) {
        BENCH_PLATFORM->sleep_us = 0;
    }
}
