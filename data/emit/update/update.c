#include "update.h"

#include "glue.h"
#include "public_key.h"

#ifdef UPDATE_IS_ECDSA
#  define DER_INTEGER 0x02
#  define DER_SEQUENCE 0x30
#  define NUMBER_SIZE (glue_signature_size / 2)

/* Gives the bytes that it has taken, or 0 unless they are DER's one encoding of a positive number.
 */
static size_t take_number(uint8_t *number, const uint8_t *der, size_t left)
{
    if (left < 3 || der[0] != DER_INTEGER || der[1] == 0 || der[1] > left - 2 || der[2] & 0x80) {
        return 0;
    }
    const size_t zeros = der[2] == 0, size = der[1] - zeros;
    if (size == 0 || size > NUMBER_SIZE || (zeros && !(der[3] & 0x80))) {
        return 0;
    }
    memset(number, 0, NUMBER_SIZE - size);
    memcpy(number + NUMBER_SIZE - size, der + 2 + zeros, size);
    return 2 + zeros + size;
}

/* OpenSSL writes r and s in DER, and the glue takes them side by side. */
static bool is_over(const uint8_t *digest, const uint8_t *der, size_t size)
{
    _Alignas(4) uint8_t signature[glue_signature_size];
    if (size < 2 || der[0] != DER_SEQUENCE || der[1] != size - 2) {
        return false;
    }
    const size_t r_size = take_number(signature, der + 2, size - 2);
    const size_t left = size - 2 - r_size;
    return r_size && left && take_number(signature + NUMBER_SIZE, der + 2 + r_size, left) == left &&
           glue_verify_digest(signature, sizeof(signature), digest, glue_digest_size, public_key);
}
#else
/* The signed message is the image's SHA-256, as 32 bytes. */
static bool is_over(const uint8_t *digest, const uint8_t *signature, size_t size)
{
    return glue_verify(signature, size, digest, glue_digest_size, public_key);
}
#endif

bool update_is_signed(uint32_t image_size, const uint8_t *signature, size_t signature_size)
{
    static glue_hash_state_t state;
    uint8_t digest[glue_digest_size];
    bool is_hashed = glue_hash_start(&state);
    for (uint32_t left = image_size; is_hashed && left > 0;) {
        const size_t size = left < UPDATE_PIECE_SIZE ? left : UPDATE_PIECE_SIZE;
        const uint8_t *piece = update_read(image_size - left, size);
        is_hashed = piece && glue_hash_update(&state, piece, size);
        left -= size;
    }
    return is_hashed && glue_hash_finish(&state, digest) &&
           is_over(digest, signature, signature_size);
}
