# Cargo builds crate/. It needs `rustup target add @TARGET@`.
CRATE_TARGET ?= @TARGET@
BUILDDEPS += crate
# C's own libraries come first, so that Rust's memcpy does not replace theirs.
LINKFLAGS += @LINK@

.DEFAULT_GOAL := all
.PHONY: crate
crate:
	cd crate && @SETTINGS@ \
	  cargo build @OPTIONS@ --target-dir target --target $(CRATE_TARGET) $(CARGO_FLAGS)
