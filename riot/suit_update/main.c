/*
 * RIOT's SUIT checks an update that has arrived: it parses the envelope, verifies its signature and
 * hashes the image. The image lies in flash and is read as from one of riotboot's slots. Nothing is
 * downloaded or written.
 */

#include <string.h>

#include "bench/round.h"
#include "bench/suite.h"
#include "cose/crypto.h"
#include "hashes/sha256.h"
#include "suit.h"
#include "suit/storage.h"
#include "suit/transport/mock.h"
#include "xfa.h"

#include "blob/update-0.suit.h"
#include "blob/update-32768.suit.h"
#include "blob/update-4096.suit.h"

#define LONGEST_MCYCLES 4000
#define LARGEST_IMAGE 32768
#define PIECE_SIZE 64

typedef struct {
    const uint8_t *envelope;
    size_t envelope_size, image_size;
    /* With the size, which the engine would otherwise take for that of a message in RAM */
    const char *hashing, *checking;
} update_t;

#define UPDATE(size) \
    { update_##size##_suit, sizeof(update_##size##_suit), size, "hash-image:" #size, \
      "check-update:" #size }

static const update_t without_image = UPDATE(0), updates[] = { UPDATE(4096), UPDATE(32768) };

/* An image is zeros. One that starts a little later ends in another byte. */
static const uint8_t flash[LARGEST_IMAGE + 1] = { [LARGEST_IMAGE] = 1 };
static const uint8_t *image = flash;
static size_t bytes_read;

static int read_image(suit_storage_t *storage, uint8_t *piece, size_t offset, size_t size)
{
    (void)storage;
    bytes_read += size;
    memcpy(piece, image + offset, size);
    return SUIT_OK;
}

static int succeed(void)
{
    return SUIT_OK;
}

static bool has_location(const suit_storage_t *storage, const char *location)
{
    (void)storage, (void)location;
    return true;
}

static int get_sequence_number(const suit_storage_t *storage, uint32_t *number)
{
    (void)storage;
    *number = 0;
    return SUIT_OK;
}

/* As in BENCH_CALL(), a function ignores the arguments that it lacks. */
#define DOES_NOTHING(member) .member = (__typeof__(driver.member))(void (*)(void))succeed

static const suit_storage_driver_t driver = {
    .read = read_image,
    .has_location = has_location,
    .get_seq_no = get_sequence_number,
    DOES_NOTHING(init),
    DOES_NOTHING(start),
    DOES_NOTHING(write),
    DOES_NOTHING(install),
    DOES_NOTHING(set_active_location),
    DOES_NOTHING(set_seq_no),
};
static suit_storage_t slot = { &driver };
XFA(suit_storage_t *, suit_storage_reg, 0) slot_entry = &slot;

/* For RIOT's mock of a download */
const suit_transport_mock_payload_t payloads[] = { { NULL, 0 } };
const size_t num_payloads = 1;

void __real_suit_init_conditions(void);

void __wrap_suit_init_conditions(void)
{
}

/* What SUIT last asked libcose to verify */
static struct {
    bool is_skipped;
    cose_key_t key;
    const uint8_t *signature;
    uint8_t *message;
    size_t signature_size, size;
} signed_part;

__typeof__(cose_crypto_verify) __real_cose_crypto_verify;

int __wrap_cose_crypto_verify(const cose_key_t *key, const uint8_t *signature,
                              size_t signature_size, uint8_t *message, size_t size)
{
    signed_part.key = *key;
    signed_part.signature = signature;
    signed_part.signature_size = signature_size;
    signed_part.message = message;
    signed_part.size = size;
    return signed_part.is_skipped
               ? COSE_OK
               : __real_cose_crypto_verify(key, signature, signature_size, message, size);
}

static int check_envelope(const uint8_t *envelope, size_t size)
{
    static suit_manifest_t manifest;
    static char url[CONFIG_SOCK_URLPATH_MAXLEN];
    memset(&manifest, 0, sizeof(manifest));
    manifest.urlbuf = url;
    manifest.urlbuf_len = sizeof(url);
    return suit_parse(&manifest, envelope, size);
}

static bool check_update(const update_t *update)
{
    return check_envelope(update->envelope, update->envelope_size) == SUIT_OK;
}

static bool verify_manifest(void)
{
    return __real_cose_crypto_verify(&signed_part.key, signed_part.signature,
                                     signed_part.signature_size, signed_part.message,
                                     signed_part.size) == COSE_OK;
}

static uint8_t digest[SHA256_DIGEST_LENGTH];

/* SUIT's own function for this is private. It makes these calls. */
static void hash_once(const update_t *update)
{
    sha256_context_t state;
    uint8_t piece[PIECE_SIZE];
    sha256_init(&state);
    for (size_t offset = 0; offset < update->image_size; offset += sizeof(piece)) {
        suit_storage_read(&slot, piece, offset, sizeof(piece));
        sha256_update(&state, piece, sizeof(piece));
    }
    sha256_final(&state, digest);
}

/* A manifest from RIOT's tools has the image compared with its digest more than once. */
static unsigned passes;

static bool hash_image(const update_t *update)
{
    for (unsigned i = 0; i < passes; i++) {
        hash_once(update);
    }
    return true;
}

/* Where the envelope has the digest that was last worked out, or 0 */
static size_t place_of_digest(const update_t *update)
{
    for (size_t at = 0; at + sizeof(digest) <= update->envelope_size; at++) {
        if (memcmp(update->envelope + at, digest, sizeof(digest)) == 0) {
            return at;
        }
    }
    return 0;
}

static bool has_digest(void *update, bool first_pass)
{
    (void)first_pass;
    const bool has_it = place_of_digest(update);
    memset(digest, 0, sizeof(digest));
    return has_it;
}

static int check_changed(const update_t *update, size_t at)
{
    memcpy(bench_message, update->envelope, update->envelope_size);
    bench_message[at] ^= 1;
    return check_envelope(bench_message, update->envelope_size);
}

/* A changed image, manifest or signature must each be refused for that reason. */
static bool refuses_changes(const update_t *update)
{
    image = flash + LARGEST_IMAGE + 1 - update->image_size;
    const int with_image = check_envelope(update->envelope, update->envelope_size);
    const size_t signature_at = (size_t)(signed_part.signature - update->envelope);
    image = flash;
    hash_once(update);
    return with_image == SUIT_ERR_DIGEST_MISMATCH &&
           check_changed(update, place_of_digest(update)) == SUIT_ERR_DIGEST_MISMATCH &&
           check_changed(update, signature_at) == SUIT_ERR_SIGNATURE;
}

static void measure(const char *name, bench_call_t *call, const update_t *update,
                    bool (*check)(void *update, bool first_pass))
{
    const bench_step_t step = { .operation = name, .call = call, .first = (void *)update };
    bench_measure(
        &(bench_round_t){ .steps = &step, .count = 1, .check = check, .context = step.first });
}

BENCH_SUITE(only_suit_ed25519)
{
    if (!bench_begin("suit-ed25519", (bench_effort_t){ 0 }, LONGEST_MCYCLES)) {
        return;
    }
    __real_suit_init_conditions();
    bench_require(refuses_changes(&updates[0]));

    signed_part.is_skipped = true;
    bytes_read = 0;
    bench_require(check_update(&updates[0]));
    passes = bytes_read / updates[0].image_size;
    measure("parse-manifest", BENCH_CALL(check_update), &without_image, NULL);
    signed_part.is_skipped = false;
    for (unsigned i = 0; i < BENCH_COUNT(updates); i++) {
        measure(updates[i].hashing, BENCH_CALL(hash_image), &updates[i], has_digest);
        measure(updates[i].checking, BENCH_CALL(check_update), &updates[i], NULL);
    }
    measure("verify-manifest", BENCH_CALL(verify_manifest), NULL, NULL);
}

BENCH_SUITE(cost_suit_ed25519)
{
    BENCH_KEEP(__real_suit_init_conditions);
    BENCH_KEEP(check_envelope);
}

BENCH_APPLICATION
{
    BENCH_RUN(suit_ed25519);
}
