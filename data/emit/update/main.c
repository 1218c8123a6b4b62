/* Tries update.c on image.bin and image.sig, which make builds in. Put your own code in its place.
 */

#include <stdio.h>

#include "blob/image.sig.h"
#include "update.h"

/* An image in an external flash is not built in. Write an update_read() that fills a buffer. */
#ifndef EXTERNAL_IMAGE_SIZE
#  include "blob/image.bin.h"
#  define IMAGE_SIZE sizeof(image_bin)

const uint8_t *update_read(uint32_t offset, size_t size)
{
    (void)size;
    return image_bin + offset;
}
#else
#  define IMAGE_SIZE EXTERNAL_IMAGE_SIZE
#endif

int main(void)
{
    const bool is_valid = update_is_signed(IMAGE_SIZE, image_sig, sizeof(image_sig));
    puts(is_valid ? "The update is valid." : "FAILED: the signature is not over this image.");
    return !is_valid;
}
