USEPKG += registry

include ../bench/bench.mk
