/* Mbed TLS behind glue/handshake.h: DTLS 1.2 with AES-128-CCM-8. Freeing a context wipes it. */

#include "glue/handshake.h"
#include "mbedtls/ssl.h"

static struct {
    mbedtls_ssl_context ssl;
    mbedtls_ssl_config config;
#ifdef MBED_X509
    mbedtls_x509_crt own, authority;
    mbedtls_pk_context key;
#endif
    glue_datagram_t *in, *out;
    bool has_begun;
} session;

static int draw(void *unused, unsigned char *out, size_t size)
{
    (void)unused;
    glue_random(out, size);
    return 0;
}

static int send_records(void *unused, const unsigned char *bytes, size_t size)
{
    (void)unused;
    return glue_append(session.out, bytes, size) ? (int)size : MBEDTLS_ERR_SSL_BUFFER_TOO_SMALL;
}

static int receive_records(void *unused, unsigned char *bytes, size_t room)
{
    (void)unused;
    const size_t size = glue_take(session.in, bytes, room);
    return size ? (int)size : MBEDTLS_ERR_SSL_WANT_READ;
}

/* DTLS demands a timer. This one never expires. */
static void set_timer(void *unused, uint32_t first_ms, uint32_t final_ms)
{
    (void)unused, (void)first_ms, (void)final_ms;
}

static int read_timer(void *unused)
{
    (void)unused;
    return 0;
}

#ifdef MBED_X509
static bool take_credentials(const glue_credentials_t *keys)
{
    mbedtls_x509_crt_init(&session.own);
    mbedtls_x509_crt_init(&session.authority);
    mbedtls_pk_init(&session.key);
    mbedtls_ssl_conf_authmode(&session.config, MBEDTLS_SSL_VERIFY_REQUIRED);
    mbedtls_ssl_conf_ca_chain(&session.config, &session.authority, NULL);
    return keys->server_name && keys->server_name[0] &&
           mbedtls_ssl_set_hostname(&session.ssl, keys->server_name) == 0 &&
           mbedtls_x509_crt_parse_der_nocopy(&session.authority, keys->trusted.bytes,
                                             keys->trusted.size) == 0 &&
           mbedtls_x509_crt_parse_der_nocopy(&session.own, keys->own.bytes, keys->own.size) == 0 &&
           mbedtls_pk_setup(&session.key, mbedtls_pk_info_from_type(MBEDTLS_PK_ECKEY)) == 0 &&
           mbedtls_ecp_read_key(MBEDTLS_ECP_DP_SECP256R1, mbedtls_pk_ec(session.key),
                                keys->secret.bytes, keys->secret.size) == 0 &&
           mbedtls_ssl_conf_own_cert(&session.config, &session.own, &session.key) == 0;
}
#else
static bool take_credentials(const glue_credentials_t *keys)
{
    return mbedtls_ssl_conf_psk(&session.config, keys->secret.bytes, keys->secret.size,
                                keys->own.bytes, keys->own.size) == 0;
}
#endif

static void use(glue_datagram_t *out, glue_datagram_t *in)
{
    session.out = out;
    session.in = in;
    if (out) {
        out->size = 0;
    }
}

bool glue_answer(glue_datagram_t *out, glue_datagram_t *in)
{
    use(out, in);
    const int result = mbedtls_ssl_handshake(&session.ssl);
    return result == 0 || result == MBEDTLS_ERR_SSL_WANT_READ;
}

bool glue_connect(glue_datagram_t *out, const glue_credentials_t *credentials)
{
    if (session.has_begun) {
        return false;
    }
    session.has_begun = true;
    mbedtls_ssl_init(&session.ssl);
    mbedtls_ssl_config_init(&session.config);
    mbedtls_ssl_conf_rng(&session.config, draw, NULL);
    mbedtls_ssl_set_bio(&session.ssl, NULL, send_records, receive_records, NULL);
    mbedtls_ssl_set_timer_cb(&session.ssl, NULL, set_timer, read_timer);
    return mbedtls_ssl_config_defaults(&session.config, MBEDTLS_SSL_IS_CLIENT,
                                       MBEDTLS_SSL_TRANSPORT_DATAGRAM,
                                       MBEDTLS_SSL_PRESET_DEFAULT) == 0 &&
           take_credentials(credentials) && mbedtls_ssl_setup(&session.ssl, &session.config) == 0 &&
           glue_answer(out, NULL);
}

bool glue_is_connected(void)
{
    return mbedtls_ssl_is_handshake_over(&session.ssl);
}

bool glue_seal(glue_datagram_t *out, const uint8_t *data, size_t size)
{
    use(out, NULL);
    return glue_is_connected() && mbedtls_ssl_write(&session.ssl, data, size) == (int)size;
}

bool glue_open(glue_datagram_t *data, glue_datagram_t *in)
{
    use(NULL, in);
    const int size =
        glue_is_connected() ? mbedtls_ssl_read(&session.ssl, data->bytes, data->room) : 0;
    data->size = size > 0 ? (size_t)size : 0;
    return size > 0;
}

void glue_disconnect(void)
{
    mbedtls_ssl_free(&session.ssl);
    mbedtls_ssl_config_free(&session.config);
#ifdef MBED_X509
    mbedtls_x509_crt_free(&session.own);
    mbedtls_x509_crt_free(&session.authority);
    mbedtls_pk_free(&session.key);
#endif
    glue_wipe(&session, sizeof(session));
}
