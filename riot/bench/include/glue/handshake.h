/**
 * @file
 * @brief   A handshake as the client, and then protected data
 *
 * The glue holds one session, and touches no network: a call takes what the server has sent and
 * gives what to send back, each as one datagram. It has no timer, so it repeats nothing that is
 * lost.
 */

#pragma once

#include "glue.h"

typedef struct {
    const uint8_t *bytes;
    size_t size;
} glue_bytes_t;

/**
 * They must last as long as the session. A P-256 key is as in glue/algorithms.h.
 *
 * | handshake | secret       | own                    | trusted                     |
 * |-----------|--------------|------------------------|-----------------------------|
 * | psk       | the key      | its identity           | nothing                     |
 * | rpk       | a secret key | its public key         | the server's public key     |
 * | x509      | a secret key | its certificate, DER   | the CA's certificate, DER   |
 * | edhoc     | a secret key | its CWT Claims Set     | the server's CWT Claims Set |
 */
typedef struct {
    glue_bytes_t secret;
    glue_bytes_t own;
    glue_bytes_t trusted;
    /** What the server's certificate must name. Its dates are not checked. */
    const char *server_name;
} glue_credentials_t;

typedef struct {
    uint8_t *bytes;
    size_t size;
    size_t room;
} glue_datagram_t;

/** Begins a session, and gives its first flight */
typedef bool glue_connect_t(glue_datagram_t *out, const glue_credentials_t *credentials);
/** Takes the server's flight, and gives the next one, if any. It may overwrite @p in. */
typedef bool glue_answer_t(glue_datagram_t *out, glue_datagram_t *in);
/** Whether the server has proved who it is, and data can be sent */
typedef bool glue_is_connected_t(void);
typedef bool glue_seal_t(glue_datagram_t *out, const uint8_t *data, size_t size);
/** Fails unless @p in holds data from the server. It may overwrite @p in. */
typedef bool glue_open_t(glue_datagram_t *data, glue_datagram_t *in);
/** Ends the session without a word to the server. Call it after a failure too. */
typedef void glue_disconnect_t(void);

/** A library is compiled for one kind of handshake, so these names have no algorithm in them. */
glue_connect_t glue_connect;
glue_answer_t glue_answer;
glue_is_connected_t glue_is_connected;
glue_seal_t glue_seal;
glue_open_t glue_open;
glue_disconnect_t glue_disconnect;

/** For a library's own sending function. DTLS lets the records of a flight share a datagram. */
static inline bool glue_append(glue_datagram_t *to, const void *bytes, size_t size)
{
    if (!to || size > to->room - to->size) {
        return false;
    }
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
    return true;
}

/** For its receiving function: empties @p from. Gives 0 if that has nothing, or too much. */
static inline size_t glue_take(glue_datagram_t *from, void *bytes, size_t room)
{
    if (!from || from->size > room) {
        return 0;
    }
    const size_t size = from->size;
    memcpy(bytes, from->bytes, size);
    from->size = 0;
    return size;
}
