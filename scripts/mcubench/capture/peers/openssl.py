"""DTLS 1.2 with a pre-shared key or with certificates: `openssl s_server`, on loopback."""

import datetime
import re
import secrets
import socket
import struct
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from mcubench.capture.peers.server import (
    PATIENCE_S,
    Credentials,
    Key,
    Piped,
    Server,
    new_key,
    reversed_line,
    running,
    scalar_of,
)
from mcubench.errors import NoFigures
from mcubench.processes import check_stopping, run_program
from mcubench.results.statuses import NEEDS_TOOLCHAIN

_LOOPBACK = "127.0.0.1"
_AUTHORITY, _SERVER, _DEVICE = "ca", "server.test", "device.test"
_IDENTITY = "d"
_SIGNS_CERTIFICATES = x509.KeyUsage(False, False, False, False, False, True, False, False, False)

# RFC 6347: a record's type, epoch, number and length
_RECORD = struct.Struct(">B2xH6sH")
_CHANGE_CIPHER_SPEC, _HANDSHAKE = 20, 22
_HELLO_VERIFY_REQUEST, _SERVER_HELLO_DONE = 3, 14
_AFTER_A_REPEAT_S = 1.0


def _certificate(name: str, key: Key, issuer: Key) -> x509.Certificate:
    """As small as a chain allows."""
    subject, authority = (x509.Name.from_rfc4514_string(f"CN={it}") for it in (name, _AUTHORITY))
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(authority, subject, key.public_key(), 1, now - day, now + day)
    if key is issuer:
        builder = builder.add_extension(x509.BasicConstraints(True, None), critical=True)
        builder = builder.add_extension(_SIGNS_CERTIFICATES, critical=True)
    else:
        names = x509.SubjectAlternativeName([x509.DNSName(name)])
        builder = builder.add_extension(names, critical=False)
    return builder.sign(issuer, hashes.SHA256())


def _with_certificates(folder: Path, is_impostor: bool) -> tuple[Credentials, list[str]]:
    issuer, server, device = new_key(), new_key(), new_key()
    authority = _certificate(_AUTHORITY, issuer, issuer)
    own = _certificate(_SERVER, server, new_key() if is_impostor else issuer)
    secret = server.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (folder / "ca.pem").write_bytes(authority.public_bytes(Encoding.PEM))
    (folder / "server.pem").write_bytes(own.public_bytes(Encoding.PEM) + secret)
    credentials = Credentials(
        scalar_of(device),
        _certificate(_DEVICE, device, issuer).public_bytes(Encoding.DER),
        authority.public_bytes(Encoding.DER),
        _SERVER.encode(),
    )
    options = (
        "-cipher ECDHE-ECDSA-AES128-CCM8:@SECLEVEL=0 -cert server.pem -verifyCAfile ca.pem "
        "-no-CAfile -no-CApath -no-CAstore -Verify 1 -verify_return_error "
        "-client_sigalgs ECDSA+SHA256"
    )
    return credentials, options.split()


def _with_shared_key(is_impostor: bool) -> tuple[Credentials, list[str]]:
    key = secrets.token_bytes(16)
    own = secrets.token_bytes(16) if is_impostor else key
    options = (
        f"-cipher PSK-AES128-CCM8:@SECLEVEL=0 -nocert -psk_identity {_IDENTITY} -psk {own.hex()}"
    )
    return Credentials(key, _IDENTITY.encode()), options.split()


def _records(datagram: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Each one's type, epoch, and all its bytes."""
    while len(datagram) >= _RECORD.size:
        kind, epoch, _, size = _RECORD.unpack_from(datagram)
        yield kind, epoch, datagram[: _RECORD.size + size]
        datagram = datagram[_RECORD.size + size :]


@cache
def _version() -> str:
    return "-".join(run_program(["openssl", "version"], timeout_s=PATIENCE_S).output.split()[:2])


class _OpenSsl:
    def __init__(self, credentials: Credentials, process: Piped, link: socket.socket) -> None:
        self.program, self.credentials = _version(), credentials
        self._process, self._link = process, link
        self._heard: set[bytes] = set()

    def _next_flight(self) -> bytes:
        """Without what the server repeats while a slow device works.

        It meets a wrong key with silence, and then goes on repeating.
        """
        flight, deadline = b"", time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline:
            check_stopping()
            try:
                datagram = self._link.recv(65536)
            except TimeoutError:
                continue
            except ConnectionError:
                break
            for kind, epoch, record in _records(datagram):
                is_plain = (kind, epoch) == (_HANDSHAKE, 0)
                content = record[_RECORD.size :]
                if is_plain and content in self._heard:
                    deadline = min(deadline, time.monotonic() + _AFTER_A_REPEAT_S)
                    continue
                self._heard.add(content)
                flight += record
                if is_plain and content[0] in (_HELLO_VERIFY_REQUEST, _SERVER_HELLO_DONE):
                    return flight
                if not is_plain and kind != _CHANGE_CIPHER_SPEC:
                    return flight
        return flight

    def _send(self, datagram: bytes) -> None:
        """Older repeats go first, so that they are not taken for an answer."""
        self._link.setblocking(False)
        try:
            while self._link.recv(65536):
                pass
        except OSError:
            pass
        self._link.settimeout(0.2)
        self._link.send(datagram)

    def answer_flight(self, datagram: bytes) -> bytes:
        self._send(datagram)
        return self._next_flight()

    def answer_data(self, datagram: bytes) -> bytes:
        self._send(datagram)
        # It prints what it has decrypted, and sends what is typed.
        for line in self._process.lines():
            if re.fullmatch(rb"[a-p]{16}", line):
                self._process.write(reversed_line(line))
                return self._next_flight()
        return b""


def _port(process: Piped) -> int:
    said = b""
    for line in process.lines():
        if found := re.fullmatch(rb"ACCEPT \S+:(\d+)", line):
            return int(found[1])
        said = said or line
    message = f"`openssl s_server` of {_version()} does not start. DTLS 1.2 needs OpenSSL 3."
    raise NoFigures(NEEDS_TOOLCHAIN, message, said.decode(errors="replace"))


@contextmanager
def start_openssl(algorithm: str, is_impostor: bool) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if algorithm.endswith("-psk"):
            credentials, options = _with_shared_key(is_impostor)
        else:
            credentials, options = _with_certificates(folder, is_impostor)
        common = f"openssl s_server -dtls1_2 -accept {_LOOPBACK}:0 -mtu 1400 -no_ticket -no_cache"
        with (
            running([*common.split(), *options], folder) as process,
            socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as link,
        ):
            link.connect((_LOOPBACK, _port(process)))
            yield _OpenSsl(credentials, process, link)
