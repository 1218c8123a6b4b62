/*
 * Lets libcose verify Ed25519 with Monocypher. Its own back end for that was written for Monocypher
 * 3, and does not compile with the version 4 of RIOT 2026.07. Copy this file, and add to the
 * Makefile:
 *
 *     USEPKG += monocypher
 *     LINKFLAGS += -Wl,--wrap=cose_crypto_verify_ed25519
 */

#include "cose/crypto.h"

#ifdef MODULE_MONOCYPHER
#  include "monocypher-ed25519.h"

int __wrap_cose_crypto_verify_ed25519(const cose_key_t *key, const uint8_t *signature,
                                      size_t signature_size, uint8_t *message, uint64_t size)
{
    const int is_valid = signature_size == COSE_CRYPTO_SIGN_ED25519_SIGNBYTES &&
                         crypto_ed25519_check(signature, key->x, message, (size_t)size) == 0;
    return is_valid ? COSE_OK : COSE_ERR_CRYPTO;
}
#endif
