#include "bench/handshake.h"

#ifdef MBED_X509
BENCH_HANDSHAKE(dtls12_ecdsa_x509, "dtls12-ecdsa-x509", .flights = 4, .datagram_max = 1024,
                .credential_max = 400, .effort.min_runs = 3);
#else
BENCH_HANDSHAKE(dtls12_psk, "dtls12-psk", .flights = 4, .datagram_max = 256, .credential_max = 16);
#endif
