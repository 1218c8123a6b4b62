#include "bench/handshake.h"

BENCH_HANDSHAKE(edhoc, "edhoc", .flights = 2, .datagram_max = 64, .credential_max = 112);
