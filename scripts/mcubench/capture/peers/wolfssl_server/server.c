/*
 * One DTLS session as the server: ALGORITHM SECRET_KEY PUBLIC_KEY CLIENTS_KEY, each key as DER.
 *
 * A line of input is a letter and bytes, and is answered by a line of bytes, all in hexadecimal:
 * `f` answers a flight, `o` opens a datagram, and `s` seals data.
 */

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "wolfssl/wolfcrypt/settings.h"

#include "wolfssl/ssl.h"

#define ROOM 4096

typedef struct {
    unsigned char bytes[ROOM];
    int size;
} bytes_t;

static bytes_t in, out;

static void from_hex(const char *text)
{
    for (in.size = 0; in.size < ROOM && sscanf(text, "%2hhx", &in.bytes[in.size]) == 1; text += 2) {
        in.size++;
    }
}

static int send_records(WOLFSSL *ssl, char *bytes, int size, void *unused)
{
    (void)ssl, (void)unused;
    if (size > ROOM - out.size) {
        return WOLFSSL_CBIO_ERR_GENERAL;
    }
    memcpy(out.bytes + out.size, bytes, size);
    out.size += size;
    return size;
}

static int receive_records(WOLFSSL *ssl, char *bytes, int room, void *unused)
{
    (void)ssl, (void)unused;
    const int size = in.size <= room ? in.size : 0;
    memcpy(bytes, in.bytes, size);
    in.size = 0;
    return size ? size : WOLFSSL_CBIO_ERR_WANT_READ;
}

static bool take_keys(WOLFSSL_CTX *context, char **keys)
{
    static const char raw_key[] = { WOLFSSL_CERT_TYPE_RPK };
    wolfSSL_CTX_set_verify(context, WOLFSSL_VERIFY_PEER | WOLFSSL_VERIFY_FAIL_IF_NO_PEER_CERT,
                           NULL);
    bool passed = wolfSSL_CTX_set_client_cert_type(context, raw_key, 1) == WOLFSSL_SUCCESS &&
                  wolfSSL_CTX_set_server_cert_type(context, raw_key, 1) == WOLFSSL_SUCCESS;
    from_hex(keys[1]);
    passed &= wolfSSL_CTX_use_certificate_buffer(context, in.bytes, in.size,
                                                 WOLFSSL_FILETYPE_ASN1) == WOLFSSL_SUCCESS;
    from_hex(keys[0]);
    passed &= wolfSSL_CTX_use_PrivateKey_buffer(context, in.bytes, in.size,
                                                WOLFSSL_FILETYPE_ASN1) == WOLFSSL_SUCCESS;
    from_hex(keys[2]);
    return passed && wolfSSL_CTX_set_expected_rpk(context, in.bytes, in.size) == WOLFSSL_SUCCESS;
}

static WOLFSSL *new_session(const char *algorithm, char **keys)
{
    static const char address[] = "device";
    const bool is_1_3 = strstr(algorithm, "dtls13");
    int group = strstr(algorithm, "hybrid") ? WOLFSSL_SECP256R1MLKEM768 : WOLFSSL_ECC_SECP256R1;
    WOLFSSL_CTX *context =
        wolfSSL_CTX_new(is_1_3 ? wolfDTLSv1_3_server_method() : wolfDTLSv1_2_server_method());
    if (!context || !take_keys(context, keys)) {
        return NULL;
    }
    wolfSSL_CTX_SetIOSend(context, send_records);
    wolfSSL_CTX_SetIORecv(context, receive_records);
    wolfSSL_CTX_set_cipher_list(context, "TLS13-AES128-CCM-8-SHA256:ECDHE-ECDSA-AES128-CCM-8");
    WOLFSSL *ssl = wolfSSL_new(context);
    wolfSSL_dtls_set_using_nonblock(ssl, 1);
    wolfSSL_dtls_set_peer(ssl, (void *)address, sizeof(address));
    if (is_1_3) {
        wolfSSL_disable_hrr_cookie(ssl);
        wolfSSL_set_groups(ssl, &group, 1);
    }
    return ssl;
}

int main(int count, char **arguments)
{
    static char line[2 * ROOM + 3];
    wolfSSL_Init();
    WOLFSSL *ssl = count == 5 ? new_session(arguments[1], arguments + 2) : NULL;
    while (ssl && fgets(line, sizeof(line), stdin)) {
        from_hex(line + 1);
        out.size = 0;
        if (line[0] == 'f') {
            wolfSSL_accept(ssl);
        }
        else if (line[0] == 'o') {
            static bytes_t data;
            data.size = wolfSSL_read(ssl, data.bytes, ROOM);
            out = data;
        }
        else {
            const bytes_t data = in;
            in.size = 0;
            wolfSSL_write(ssl, data.bytes, data.size);
        }
        for (int i = 0; i < out.size; i++) {
            printf("%02x", out.bytes[i]);
        }
        putchar('\n');
        fflush(stdout);
    }
    return !ssl;
}
