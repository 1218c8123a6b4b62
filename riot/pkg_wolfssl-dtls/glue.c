/* wolfSSL behind glue/handshake.h, with AES-128-CCM-8. user_settings.h explains the WOLF_ names. */

#include "glue/handshake.h"
#include "wolfssl/wolfcrypt/settings.h"

#include "wolfssl/ssl.h"

#define SUCCEEDS(call) ((call) == WOLFSSL_SUCCESS)

static struct {
    WOLFSSL_CTX *context;
    WOLFSSL *ssl;
    const glue_credentials_t *credentials;
    glue_datagram_t *in, *out;
    bool is_connected;
} session;

/* Its clocks serve only to repeat and to resume, and this does neither. */
word32 LowResTimer(void)
{
    return 0;
}

#ifdef WOLF_DTLS13
sword64 TimeNowInMilliseconds(void)
{
    return 0;
}
#endif

static int send_records(WOLFSSL *ssl, char *bytes, int size, void *unused)
{
    (void)ssl, (void)unused;
    return glue_append(session.out, bytes, (size_t)size) ? size : WOLFSSL_CBIO_ERR_GENERAL;
}

static int receive_records(WOLFSSL *ssl, char *bytes, int room, void *unused)
{
    (void)ssl, (void)unused;
    const size_t size = glue_take(session.in, bytes, (size_t)room);
    return size ? (int)size : WOLFSSL_CBIO_ERR_WANT_READ;
}

#ifdef WOLF_P256
/* The DER of RFC 5915 around a secret key of P-256 */
static bool use_secret_key(const glue_bytes_t *secret)
{
    uint8_t der[] = { 0x30, 0x31, 0x02, 0x01, 0x01, 0x04, 0x20, [39] = 0xa0, 0x0a, 0x06,
                      0x08, 0x2a, 0x86, 0x48, 0xce, 0x3d, 0x03, 0x01,        0x07 };
    if (secret->size != glue_secp256r1_secret_key_size) {
        return false;
    }
    memcpy(der + 7, secret->bytes, secret->size);
    const int result =
        wolfSSL_CTX_use_PrivateKey_buffer(session.context, der, sizeof(der), WOLFSSL_FILETYPE_ASN1);
    glue_wipe(der, sizeof(der));
    return SUCCEEDS(result);
}

static bool use_certificate(const uint8_t *der, size_t size)
{
    wolfSSL_CTX_set_verify(session.context, WOLFSSL_VERIFY_PEER, NULL);
    return SUCCEEDS(wolfSSL_CTX_use_certificate_buffer(session.context, der, (long)size,
                                                       WOLFSSL_FILETYPE_ASN1));
}
#endif

#if defined(WOLF_DTLS13)
#  define METHOD wolfDTLSv1_3_client_method
#  define CIPHER_SUITE "TLS13-AES128-CCM-8-SHA256"
#  ifdef WOLF_HYBRID
#    define GROUP WOLFSSL_SECP256R1MLKEM768
#  else
#    define GROUP WOLFSSL_ECC_SECP256R1
#  endif

/* What RFC 5480 puts before a public key of P-256 */
static const uint8_t key_info[] = { 0x30, 0x59, 0x30, 0x13, 0x06, 0x07, 0x2a, 0x86, 0x48,
                                    0xce, 0x3d, 0x02, 0x01, 0x06, 0x08, 0x2a, 0x86, 0x48,
                                    0xce, 0x3d, 0x03, 0x01, 0x07, 0x03, 0x42, 0x00 };

static bool encode(glue_datagram_t *der, const glue_bytes_t *public_key)
{
    der->size = 0;
    return glue_append(der, key_info, sizeof(key_info)) &&
           glue_append(der, public_key->bytes, public_key->size) && der->size == der->room;
}

static bool set_up_context(const glue_credentials_t *keys)
{
    static const char raw_key[] = { WOLFSSL_CERT_TYPE_RPK };
    uint8_t bytes[sizeof(key_info) + glue_secp256r1_public_key_size];
    glue_datagram_t der = { bytes, 0, sizeof(bytes) };
    return SUCCEEDS(wolfSSL_CTX_set_client_cert_type(session.context, raw_key, 1)) &&
           SUCCEEDS(wolfSSL_CTX_set_server_cert_type(session.context, raw_key, 1)) &&
           encode(&der, &keys->trusted) &&
           SUCCEEDS(wolfSSL_CTX_set_expected_rpk(session.context, bytes, sizeof(bytes))) &&
           encode(&der, &keys->own) && use_certificate(bytes, sizeof(bytes)) &&
           use_secret_key(&keys->secret);
}

/* With no other group on offer, a server cannot choose one without ML-KEM. */
static bool set_up_session(const glue_credentials_t *keys)
{
    (void)keys;
    int group = GROUP;
    return SUCCEEDS(wolfSSL_set_groups(session.ssl, &group, 1));
}
#elif defined(WOLF_X509)
#  define METHOD wolfDTLSv1_2_client_method
#  define CIPHER_SUITE "ECDHE-ECDSA-AES128-CCM-8"

static bool set_up_context(const glue_credentials_t *keys)
{
    return SUCCEEDS(wolfSSL_CTX_load_verify_buffer(session.context, keys->trusted.bytes,
                                                   (long)keys->trusted.size,
                                                   WOLFSSL_FILETYPE_ASN1)) &&
           use_certificate(keys->own.bytes, keys->own.size) && use_secret_key(&keys->secret);
}

static bool set_up_session(const glue_credentials_t *keys)
{
    return keys->server_name && keys->server_name[0] &&
           SUCCEEDS(wolfSSL_check_domain_name(session.ssl, keys->server_name));
}
#else
#  define METHOD wolfDTLSv1_2_client_method
#  define CIPHER_SUITE "PSK-AES128-CCM-8"

static unsigned give_psk(WOLFSSL *ssl, const char *hint, char *identity, unsigned identity_room,
                         unsigned char *key, unsigned key_room)
{
    (void)ssl, (void)hint;
    const glue_credentials_t *keys = session.credentials;
    if (keys->own.size >= identity_room || keys->secret.size > key_room) {
        return 0;
    }
    memcpy(identity, keys->own.bytes, keys->own.size);
    identity[keys->own.size] = '\0';
    memcpy(key, keys->secret.bytes, keys->secret.size);
    return (unsigned)keys->secret.size;
}

static bool set_up_context(const glue_credentials_t *keys)
{
    wolfSSL_CTX_set_psk_client_callback(session.context, give_psk);
    return keys->secret.size > 0;
}

static bool set_up_session(const glue_credentials_t *keys)
{
    (void)keys;
    return true;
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
    const int result = wolfSSL_connect(session.ssl);
    session.is_connected = SUCCEEDS(result);
    return session.is_connected ||
           wolfSSL_get_error(session.ssl, result) == WOLFSSL_ERROR_WANT_READ;
}

bool glue_connect(glue_datagram_t *out, const glue_credentials_t *credentials)
{
    if (session.credentials || !SUCCEEDS(wolfSSL_Init())) {
        return false;
    }
    session.credentials = credentials;
    if (!(session.context = wolfSSL_CTX_new(METHOD()))) {
        return false;
    }
    wolfSSL_CTX_SetIOSend(session.context, send_records);
    wolfSSL_CTX_SetIORecv(session.context, receive_records);
    if (!set_up_context(credentials) ||
        !SUCCEEDS(wolfSSL_CTX_set_cipher_list(session.context, CIPHER_SUITE)) ||
        !(session.ssl = wolfSSL_new(session.context))) {
        return false;
    }
    wolfSSL_dtls_set_using_nonblock(session.ssl, 1);
    return set_up_session(credentials) && glue_answer(out, NULL);
}

bool glue_is_connected(void)
{
    return session.is_connected;
}

bool glue_seal(glue_datagram_t *out, const uint8_t *data, size_t size)
{
    use(out, NULL);
    return session.is_connected && wolfSSL_write(session.ssl, data, (int)size) == (int)size;
}

bool glue_open(glue_datagram_t *data, glue_datagram_t *in)
{
    use(NULL, in);
    const int size =
        session.is_connected ? wolfSSL_read(session.ssl, data->bytes, (int)data->room) : 0;
    data->size = size > 0 ? (size_t)size : 0;
    return size > 0;
}

void glue_disconnect(void)
{
    wolfSSL_free(session.ssl);
    wolfSSL_CTX_free(session.context);
    if (session.credentials) {
        wolfSSL_Cleanup();
    }
    glue_wipe(&session, sizeof(session));
}
