# RIOT's own SUIT. A variant is one of libcose's back ends for Ed25519.
USEMODULE += suit suit_transport_mock
ifneq (,$(findstring hacl,$(VARIANT)))
  USEMODULE += libcose_crypt_hacl
else ifneq (,$(findstring monocypher,$(VARIANT)))
  USEPKG += monocypher
  LINKFLAGS += -Wl,--wrap=cose_crypto_verify_ed25519
endif

# main.c has the storage. RIOT builds what finds one only for a module of such a name.
USEMODULE += suit_storage_bench

# The envelopes, and what they were made for. docs/updates.md has the commands.
BLOBS += update-0.suit update-4096.suit update-32768.suit
SUIT_CLASS = mcubench
SUIT_PUBS = $(CURDIR)/public.pem
SUIT_GEN_PUBKEY = 0

# Its messages would take longer to print than the manifest takes to parse.
CFLAGS += -DLOG_LEVEL=LOG_NONE

# So that main.c can time the signature apart
LINKFLAGS += -Wl,--wrap=cose_crypto_verify

# What runs at start would be in the empty image too, and so be left out of the flash figures.
LINKFLAGS += -Wl,--wrap=suit_init_conditions
DISABLE_MODULE += auto_init_random auto_init_libcose_crypt

include ../bench/bench.mk
