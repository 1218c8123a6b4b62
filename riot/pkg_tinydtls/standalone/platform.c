/* What RIOT would give tinydtls. Nothing is sent twice, so the clock may stand still. */

#include "tinydtls.h"

#include "dtls_debug.h"
#include "dtls_prng.h"
#include "dtls_time.h"

int __wrap_dtls_prng(unsigned char *out, size_t size);

int dtls_prng(unsigned char *out, size_t size)
{
    return __wrap_dtls_prng(out, size);
}

void dtls_prng_init(unsigned seed)
{
    (void)seed;
}

void dtls_clock_init(void)
{
}

void dtls_ticks(dtls_tick_t *now)
{
    *now = 0;
}

void dtls_dsrv_hexdump_log(log_t level, const char *name, const unsigned char *bytes, size_t size,
                           int is_extended)
{
    (void)level, (void)name, (void)bytes, (void)size, (void)is_extended;
}

void dtls_dsrv_log_addr(log_t level, const char *name, const session_t *session)
{
    (void)level, (void)name, (void)session;
}
