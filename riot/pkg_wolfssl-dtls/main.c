#include "bench/handshake.h"

#if defined(WOLF_HYBRID)
BENCH_HANDSHAKE(dtls13_hybrid_rpk, "dtls13-hybrid-rpk", .flights = 3, .datagram_max = 1800,
                .credential_max = 65, .effort.min_runs = 3);
#elif defined(WOLF_DTLS13)
BENCH_HANDSHAKE(dtls13_ecdsa_rpk, "dtls13-ecdsa-rpk", .flights = 3, .datagram_max = 640,
                .credential_max = 65, .effort.min_runs = 3);
#elif defined(WOLF_X509)
BENCH_HANDSHAKE(dtls12_ecdsa_x509, "dtls12-ecdsa-x509", .flights = 4, .datagram_max = 1024,
                .credential_max = 400, .effort.min_runs = 3);
#else
BENCH_HANDSHAKE(dtls12_psk, "dtls12-psk", .flights = 4, .datagram_max = 256, .credential_max = 16);
#endif
