"""What all servers share. Their keys are new for each handshake, and are never stored."""

import os
import select
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from mcubench.errors import NoFigures
from mcubench.processes import check_stopping
from mcubench.results.statuses import NEEDS_TOOLCHAIN

PATIENCE_S = 30.0

Key = ec.EllipticCurvePrivateKey


@dataclass(frozen=True)
class Credentials:
    """The device's, as in `riot/bench/include/glue/handshake.h`."""

    secret: bytes
    own: bytes
    trusted: bytes = b""
    server_name: bytes = b""


class Server(Protocol):
    program: str
    """Its name and version, as one word."""
    credentials: Credentials

    def answer_flight(self, datagram: bytes) -> bytes:
        """Empty if it refuses."""

    def answer_data(self, datagram: bytes) -> bytes:
        """The protected `reversed_line` of what the datagram holds. Empty if it cannot read it."""


def reversed_line(line: bytes) -> bytes:
    return line.removesuffix(b"\n")[::-1] + b"\n"


def new_key() -> Key:
    return ec.generate_private_key(ec.SECP256R1())


def scalar_of(key: Key) -> bytes:
    return key.private_numbers().private_value.to_bytes(32)


def point_of(key: Key) -> bytes:
    return key.public_key().public_bytes(
        serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
    )


class Piped:
    """A running program's standard input, and its output with deadlines."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin
        assert process.stdout
        self._input, self._output = process.stdin.fileno(), process.stdout.fileno()
        self._unread = b""

    def write(self, data: bytes) -> None:
        try:
            os.write(self._input, data)
        except BrokenPipeError:  # the next read shows that it has ended
            return

    def lines(self, seconds: float = PATIENCE_S) -> Iterator[bytes]:
        """Until the time is up, or the program ends."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            check_stopping()
            if b"\n" in self._unread:
                line, _, self._unread = self._unread.partition(b"\n")
                yield line
            elif select.select([self._output], [], [], 0.2)[0]:
                if not (data := os.read(self._output, 65536)):
                    return
                self._unread += data


@contextmanager
def running(command: Sequence[str | Path], cwd: Path | None = None) -> Iterator[Piped]:
    try:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
    except OSError as error:
        name = Path(command[0]).name
        message = f"the handshake's other end is {name}, which cannot be run: {error.strerror}"
        raise NoFigures(NEEDS_TOOLCHAIN, message) from error
    with process:
        try:
            yield Piped(process)
        finally:
            process.kill()
