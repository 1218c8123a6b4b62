"""SUIT: its profiles, and what RIOT's own implementation takes to check an update."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from mcubench.results import keys
from mcubench.results.choosing import application_of, by_build
from mcubench.results.keys import grouped
from mcubench.results.record import Record

APP = "suit_update"
ADAPTER = f"riot/{APP}/monocypher.c"

# Those of draft-ietf-suit-mti, as of 2025, that are meant for small devices
_PROFILES = {
    "secp256r1": "suit-sha256-esp256-ecdh-a128ctr",
    "ed25519": "suit-sha256-ed25519-ecdh-a128ctr",
    "lms": "suit-sha256-hsslms-a256kw-a256ctr",
}
_LINES = {
    "hacl": ("USEMODULE += libcose_crypt_hacl",),
    "monocypher": ("USEPKG += monocypher", "LINKFLAGS += -Wl,--wrap=cose_crypto_verify_ed25519"),
}


def profile_of(algorithm: str) -> str:
    return _PROFILES.get(algorithm.partition("-")[0], "")


@dataclass(frozen=True)
class RiotSuit:
    """One build on one board."""

    rows: Mapping[str, list[Record]]
    """By operation, from the smallest image to the largest."""

    @property
    def whole(self) -> Record:
        return self.rows["check-update"][-1]

    def time_us(self, operation: str, image_bytes: int) -> float:
        """Along the line through the two images that were measured."""
        small, large = self.rows[operation][0], self.rows[operation][-1]
        if not (small.message_bytes and large.message_bytes):
            return large.time_us or 0
        more_us = (large.time_us or 0) - (small.time_us or 0)
        us_per_byte = more_us / (large.message_bytes - small.message_bytes)
        return (large.time_us or 0) + us_per_byte * (image_bytes - large.message_bytes)

    @property
    def needs_adapter(self) -> bool:
        return "monocypher" in self.whole.variant

    def makefile_lines(self) -> Iterator[str]:
        """Those that set it apart from RIOT's default."""
        application = application_of(self.whole)
        assert application
        variant = application.variants[self.whole.variant]
        yield from _LINES.get(variant.option, ())
        if variant.level != "Os":
            yield f"CFLAGS_OPT = -{variant.level}"


def riot_suits(records: Iterable[Record]) -> list[RiotSuit]:
    """The builds that have every row, from the best source. RIOT's default comes first."""
    own = (row for row in records if row.app == APP and application_of(row))
    best = (first for first, *_ in by_build(own) if first.ok)
    found = []
    for rows in grouped(best, keys.same_line).values():
        application = application_of(rows[0])
        assert application
        expected = application.algorithms[rows[0].algorithm].rows()
        if rows[0].variant in application.variants and len(rows) == len(expected):
            by_size = sorted(rows, key=lambda row: row.message_bytes or 0)
            found.append(RiotSuit(grouped(by_size, lambda row: row.operation)))
    return sorted(found, key=lambda it: (any(it.makefile_lines()), it.whole.time_us))
