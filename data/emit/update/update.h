/* Checks that an image is signed with the key in public_key.h. README.md says how to sign one. */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define UPDATE_PIECE_SIZE 1024

/*
 * You supply this. It gives `size` bytes of the image, at most UPDATE_PIECE_SIZE, or NULL if it
 * cannot. They must last until its next call. Pieces are asked for in order, and each only once.
 */
const uint8_t *update_read(uint32_t offset, size_t size);

/*
 * Nothing here stops an older image from being installed again: put a version into the image, and
 * compare it after this check. Install the very bytes that were read.
 */
bool update_is_signed(uint32_t image_size, const uint8_t *signature, size_t signature_size);
