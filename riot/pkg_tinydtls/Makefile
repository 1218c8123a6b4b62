USEPKG += tinydtls

# glue.c takes the place of a socket.
USEMODULE += ipv6_addr
CFLAGS += -DSOCK_HAS_IPV6

# The package asks for this generator. glue.c puts glue_random() in its place, so it needs no seed.
USEMODULE += prng_sha256prng
DISABLE_MODULE += auto_init_random
LINKFLAGS += -Wl,--wrap=dtls_prng

# Its clock would otherwise need a watch crystal, which not every board has.
USEMODULE += ztimer_no_periph_rtt

# Its warnings about the impostor would be printed within a run.
export TINYDTLS_LOG_LEVEL = LOG_NONE

include ../bench/bench.mk
