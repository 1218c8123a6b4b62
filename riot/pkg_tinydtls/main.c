#include "bench/handshake.h"

#ifdef CONFIG_DTLS_ECC
BENCH_HANDSHAKE(dtls12_ecdsa_rpk, "dtls12-ecdsa-rpk", .flights = 4, .datagram_max = 640,
                .credential_max = 65);
#else
BENCH_HANDSHAKE(dtls12_psk, "dtls12-psk", .flights = 4, .datagram_max = 256, .credential_max = 16);
#endif
