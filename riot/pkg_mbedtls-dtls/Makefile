# RIOT's package is Mbed TLS 2.28, without TLS.
USEPKG += registry

include ../bench/bench.mk
