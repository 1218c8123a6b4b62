include ../bench/bench.mk
