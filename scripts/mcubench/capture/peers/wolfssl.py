"""DTLS with raw public keys, which OpenSSL 3.0 lacks, as it does DTLS 1.3: wolfSSL, built here."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)

from mcubench import paths
from mcubench.build.own_sources import matching
from mcubench.build.sources import source_folder
from mcubench.capture.peers.server import (
    Credentials,
    Key,
    Piped,
    Server,
    new_key,
    point_of,
    reversed_line,
    running,
    scalar_of,
)
from mcubench.catalogue.applications import find_application
from mcubench.errors import NoFigures
from mcubench.files import fingerprint, fingerprint_files, locked
from mcubench.processes import run_program
from mcubench.results.statuses import NEEDS_TOOLCHAIN

_OWN = Path(__file__).with_name("wolfssl_server")
_LENDER = "pkg_wolfssl-dtls"
_FILES = {
    "src": "dtls dtls13 internal keys ssl tls tls13 wolfio",
    "wolfcrypt/src": "aes asn coding ecc hash hmac kdf memory random sha256 sha3 sp_c32 sp_int "
    "wc_mlkem wc_mlkem_poly wc_port wolfmath",
}


def _built() -> Path:
    source = source_folder((find_application(_LENDER).standalone or ())[0].archive)
    compiler = shlex.split(os.environ.get("CC") or "cc")
    folder = paths.cache_dir() / "servers" / fingerprint(source, _FILES, fingerprint_files([_OWN]))
    program = folder / "wolfssl-server"
    with locked(folder):
        if not program.is_file():
            files = [
                source / place / f"{name}.c"
                for place, names in _FILES.items()
                for name in names.split()
            ]
            flags = ("-DWOLFSSL_USER_SETTINGS", f"-I{_OWN}", f"-isystem{source}")
            partial = program.with_suffix(".partial")
            done = run_program([*compiler, *flags, *matching(_OWN, "*.c"), *files, "-o", partial])
            if not done.ok:
                message = f"{compiler[0]} cannot build wolfSSL as the handshake's other end"
                raise NoFigures(NEEDS_TOOLCHAIN, message, done.complaint)
            partial.replace(program)
    return program


def _key_info(key: Key) -> bytes:
    return key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)


class _WolfSsl:
    def __init__(self, credentials: Credentials, process: Piped) -> None:
        self.program, self.credentials = f"wolfSSL-{find_application(_LENDER).version}", credentials
        self._process = process

    def _ask(self, letter: str, data: bytes) -> bytes:
        self._process.write(f"{letter}{data.hex()}\n".encode())
        return bytes.fromhex(next(self._process.lines(), b"").decode())

    def answer_flight(self, datagram: bytes) -> bytes:
        return self._ask("f", datagram)

    def answer_data(self, datagram: bytes) -> bytes:
        line = self._ask("o", datagram)
        return self._ask("s", reversed_line(line)) if line else b""


@contextmanager
def start_wolfssl(algorithm: str, is_impostor: bool) -> Iterator[Server]:
    server, device = new_key(), new_key()
    trusted = point_of(new_key() if is_impostor else server)
    secret = server.private_bytes(Encoding.DER, PrivateFormat.TraditionalOpenSSL, NoEncryption())
    keys = (secret.hex(), _key_info(server).hex(), _key_info(device).hex())
    with running([_built(), algorithm, *keys]) as process:
        yield _WolfSsl(Credentials(scalar_of(device), point_of(device), trusted), process)
