/* Ed25519 in Rust behind glue.h. src/lib.rs has the three functions that call the library. */

#include "glue.h"

#define SEED_SIZE 32

void crate_public_key(uint8_t *public_key, const uint8_t *seed);
bool crate_sign(uint8_t *signature, const uint8_t *message, size_t size, const uint8_t *seed,
                const uint8_t *public_key);
bool crate_verify(const uint8_t *signature, const uint8_t *message, size_t size,
                  const uint8_t *public_key);

/* A slice of Rust must not start at NULL, even an empty one. */
static const uint8_t *never_null(const uint8_t *message)
{
    return message ? message : (const uint8_t *)"";
}

bool glue_ed25519_keygen(uint8_t *public_key, uint8_t *secret_key)
{
    glue_random(secret_key, SEED_SIZE);
    crate_public_key(public_key, secret_key);
    memcpy(secret_key + SEED_SIZE, public_key, glue_ed25519_public_key_size);
    return true;
}

bool glue_ed25519_sign(uint8_t *signature, const uint8_t *message, size_t size,
                       const uint8_t *secret_key)
{
    return crate_sign(signature, never_null(message), size, secret_key, secret_key + SEED_SIZE);
}

bool glue_ed25519_verify(const uint8_t *signature, size_t signature_size, const uint8_t *message,
                         size_t size, const uint8_t *public_key)
{
    return signature_size == glue_ed25519_signature_size &&
           crate_verify(signature, never_null(message), size, public_key);
}
