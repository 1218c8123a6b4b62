"""Answering the firmware's `peer` lines, with a new server for each handshake."""

from contextlib import ExitStack
from dataclasses import astuple
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from mcubench.capture.fields import Pieces, encode_fields
from mcubench.catalogue.algorithms import shared_algorithms
from mcubench.errors import NoFigures
from mcubench.results.lines import Line
from mcubench.results.statuses import DAMAGED, UNSUPPORTED

if TYPE_CHECKING:
    from mcubench.capture.peers.server import Server

# Under RIOT, the harness has an input buffer of 128 bytes.
_PIECE_BYTES = 120

# By an algorithm's `server`. Few runs need one, so they are imported late.
_STARTERS = {
    "OpenSSL": "mcubench.capture.peers.openssl:start_openssl",
    "wolfSSL": "mcubench.capture.peers.wolfssl:start_wolfssl",
    "mcubench": "mcubench.capture.peers.edhoc:start_edhoc",
}


class Relay(ExitStack):
    """Leaving it stops the server."""

    def __init__(self) -> None:
        super().__init__()
        self._server: Server | None = None
        self._pieces = Pieces(_PIECE_BYTES)

    def _meet(self, algorithm: str, is_impostor: bool) -> list[bytes]:
        self.close()
        facts = shared_algorithms().get(algorithm)
        if not facts or not facts.server:
            raise NoFigures(UNSUPPORTED, f"the host has no other end for {algorithm}")
        start = resolve_name(_STARTERS[facts.server])
        server = self._server = self.enter_context(start(algorithm, is_impostor))
        return [*astuple(server.credentials), server.program.encode()]

    def _answer(self, line: Line) -> list[bytes]:
        algorithm, what = line.words[:2]
        if what in ("server", "impostor"):
            return self._meet(algorithm, what == "impostor")
        if what == DAMAGED or not self._server:
            raise NoFigures(DAMAGED, "the server's bytes arrive damaged. Check the cable.")
        answer = self._server.answer_data if what == "data" else self._server.answer_flight
        return [answer(bytes.fromhex(line.fields["bytes"]))]

    def reply(self, line: Line) -> bytes:
        if line.kind == "peer" and line.words[1] != "is":
            return self._pieces.first(encode_fields(self._answer(line)))
        return self._pieces.next() if line.kind == "more" else b""
