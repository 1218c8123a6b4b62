/* Some glues name RIOT's SHA-256 in functions that an update does not link. */

#pragma once

#include <stddef.h>

void sha256(const void *message, size_t size, void *digest);
