"""Bytes for the firmware in the middle of a run. `riot/bench/fields.h` reads them."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass

_MORE = b"+"


def encode_fields(values: Iterable[bytes]) -> bytes:
    text = "".join(f"{value.hex()}," for value in values).encode()
    return b"%s%08x\n" % (text, zlib.crc32(text))


@dataclass
class Pieces:
    """A line that goes out in pieces which fit the board's input buffer. It asks for `more`."""

    most_bytes: int
    unsent: bytes = b""

    def first(self, line: bytes) -> bytes:
        self.unsent = line
        return self.next()

    def next(self) -> bytes:
        piece, self.unsent = self.unsent[: self.most_bytes], self.unsent[self.most_bytes :]
        return piece + _MORE if self.unsent else piece
