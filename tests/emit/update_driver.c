/* In place of an update's main.c: reads images and signatures, each after its size, and says 1 or
 * 0. */

#include <stdio.h>
#include <stdlib.h>

#include "update.h"

static uint8_t *image;

const uint8_t *update_read(uint32_t offset, size_t size)
{
    return size <= UPDATE_PIECE_SIZE ? image + offset : NULL;
}

static uint8_t *next(uint32_t *size)
{
    uint8_t *bytes = fread(size, sizeof(*size), 1, stdin) ? malloc(*size + 1) : NULL;
    return bytes && fread(bytes, 1, *size, stdin) == *size ? bytes : NULL;
}

int main(void)
{
    uint32_t image_size, size;
    for (uint8_t *signature; (image = next(&image_size)) && (signature = next(&size));) {
        putchar('0' + update_is_signed(image_size, signature, size));
        free(image);
        free(signature);
    }
    return 0;
}
