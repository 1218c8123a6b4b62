/* tinydtls behind glue/handshake.h: DTLS 1.2 with AES-128-CCM-8 */

#include "glue/common.h"
#include "glue/handshake.h"
#include "tinydtls.h"

#include "dtls.h"

#ifndef GLUE_WITHOUT_RIOT
#  include "net/af.h"
#endif

static struct {
    dtls_context_t *context;
    session_t server;
    const glue_credentials_t *credentials;
    glue_datagram_t *out, *data;
    bool is_connected, has_failed;
} session;

/* The Makefile leads the library's draws here. */
int __wrap_dtls_prng(unsigned char *out, size_t size)
{
    glue_random(out, size);
    return (int)size;
}

static int on_write(dtls_context_t *context, session_t *server, uint8 *bytes, size_t size)
{
    (void)context, (void)server;
    session.has_failed |= !glue_append(session.out, bytes, size);
    return session.has_failed ? -1 : (int)size;
}

static int on_read(dtls_context_t *context, session_t *server, uint8 *bytes, size_t size)
{
    (void)context, (void)server;
    return glue_append(session.data, bytes, size) ? 0 : -1;
}

static int on_event(dtls_context_t *context, session_t *server, dtls_alert_level_t level,
                    unsigned short code)
{
    (void)context, (void)server;
    session.has_failed |= level != 0;
    session.is_connected |= level == 0 && code == DTLS_EVENT_CONNECTED;
    return 0;
}

#ifdef DTLS_ECC
#  define CIPHER_SUITE TLS_ECDHE_ECDSA_WITH_AES_128_CCM_8
#  define COORDINATE_SIZE 32

static bool are_usable(const glue_credentials_t *keys)
{
    return keys->secret.size == glue_secp256r1_secret_key_size &&
           keys->own.size == glue_secp256r1_public_key_size &&
           keys->trusted.size == glue_secp256r1_public_key_size;
}

static int give_key(dtls_context_t *context, const session_t *server, const dtls_ecdsa_key_t **key)
{
    (void)context, (void)server;
    static dtls_ecdsa_key_t own = { .curve = DTLS_ECDH_CURVE_SECP256R1 };
    own.priv_key = session.credentials->secret.bytes;
    own.pub_key_x = session.credentials->own.bytes + 1;
    own.pub_key_y = own.pub_key_x + COORDINATE_SIZE;
    *key = &own;
    return 0;
}

static int check_key(dtls_context_t *context, const session_t *server, const unsigned char *x,
                     const unsigned char *y, size_t size)
{
    (void)context, (void)server;
    const uint8_t *trusted = session.credentials->trusted.bytes + 1;
    const bool is_trusted = size == COORDINATE_SIZE && memcmp(x, trusted, size) == 0 &&
                            memcmp(y, trusted + size, size) == 0;
    return is_trusted ? 0 : dtls_alert_fatal_create(DTLS_ALERT_BAD_CERTIFICATE);
}
#else
#  define CIPHER_SUITE TLS_PSK_WITH_AES_128_CCM_8

static bool are_usable(const glue_credentials_t *keys)
{
    return keys->secret.size > 0;
}

static int give_psk(dtls_context_t *context, const session_t *server, dtls_credentials_type_t type,
                    const unsigned char *hint, size_t hint_size, unsigned char *out, size_t room)
{
    (void)context, (void)server, (void)hint, (void)hint_size;
    const glue_credentials_t *keys = session.credentials;
    const glue_bytes_t *asked = type == DTLS_PSK_KEY ? &keys->secret : &keys->own;
    glue_datagram_t place = { out, 0, room };
    return glue_append(&place, asked->bytes, asked->size)
               ? (int)asked->size
               : dtls_alert_fatal_create(DTLS_ALERT_INTERNAL_ERROR);
}
#endif

static void choose_suite(dtls_context_t *context, session_t *server, dtls_user_parameters_t *chosen)
{
    (void)context, (void)server;
    chosen->cipher_suites[0] = CIPHER_SUITE;
    chosen->cipher_suites[1] = TLS_NULL_WITH_NULL_NULL;
}

static dtls_handler_t handler = {
    .write = on_write,
    .read = on_read,
    .event = on_event,
    .get_user_parameters = choose_suite,
#ifdef DTLS_ECC
    .get_ecdsa_key = give_key,
    .verify_ecdsa_key = check_key,
#else
    .get_psk_info = give_psk,
#endif
};

static void write_into(glue_datagram_t *out)
{
    session.out = out;
    out->size = 0;
}

static bool has_done(int result)
{
    session.out = session.data = NULL;
    return result >= 0 && !session.has_failed;
}

bool glue_connect(glue_datagram_t *out, const glue_credentials_t *credentials)
{
    if (session.context || !are_usable(credentials)) {
        return false;
    }
    dtls_init();
    if (!(session.context = dtls_new_context(NULL))) {
        return false;
    }
    dtls_set_handler(session.context, &handler);
    dtls_session_init(&session.server);
#ifndef GLUE_WITHOUT_RIOT
    /* RIOT's port takes two addresses without a family for different ones. */
    session.server.addr.family = AF_INET6;
#endif
    session.credentials = credentials;
    write_into(out);
    return has_done(dtls_connect(session.context, &session.server));
}

static bool handle(glue_datagram_t *in)
{
    return has_done(session.context ? dtls_handle_message(session.context, &session.server,
                                                          in->bytes, (int)in->size)
                                    : -1);
}

bool glue_answer(glue_datagram_t *out, glue_datagram_t *in)
{
    write_into(out);
    return handle(in);
}

bool glue_is_connected(void)
{
    return session.is_connected && !session.has_failed;
}

bool glue_seal(glue_datagram_t *out, const uint8_t *data, size_t size)
{
    write_into(out);
    return has_done(glue_is_connected()
                        ? dtls_write(session.context, &session.server, (uint8 *)data, size)
                        : -1);
}

bool glue_open(glue_datagram_t *data, glue_datagram_t *in)
{
    session.data = data;
    data->size = 0;
    return handle(in) && data->size > 0;
}

void glue_disconnect(void)
{
    dtls_free_context(session.context);
    glue_wipe(&session, sizeof(session));
}
