"""EDHOC's responder, by RFC 9528: static keys at both ends, named by `kid`, and cipher suite 2.

It shares no code with lakers. The tests replay the trace of RFC 9529, section 3, through it.
"""

import hashlib
import hmac
from collections.abc import Iterator
from contextlib import contextmanager

import cbor2
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESCCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDFExpand

from mcubench.capture.peers.server import (
    Credentials,
    Key,
    Server,
    new_key,
    point_of,
    reversed_line,
    scalar_of,
)

_STATIC_KEYS, _SUITE = 3, 2
_MAC_BYTES, _KEY_BYTES, _NONCE_BYTES, _SALT_BYTES, _HASH_BYTES = 8, 16, 13, 8, 32
_CONNECTION_ID = -8
# The labels of a CWT Claims Set, a COSE key and a COSE header
_SUBJECT, _CONFIRMATION, _COSE_KEY = 2, 8, 1
_KEY_TYPE, _KEY_ID, _CURVE, _X, _Y = 1, 2, -1, -2, -3
_KID = 4


def _sequence(*items: object) -> bytes:
    return b"".join(map(cbor2.dumps, items))


def _hash(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _extract(salt: bytes, secret: bytes) -> bytes:
    return hmac.digest(salt, secret, "sha256")


def _derive(key: bytes, label: int, context: bytes, size: int) -> bytes:
    return HKDFExpand(hashes.SHA256(), size, _sequence(label, context, size)).derive(key)


def _agree(key: Key, x: bytes) -> bytes:
    """Either of the two points with this x gives the same secret."""
    point = ec.EllipticCurvePublicKey.from_encoded_point(key.curve, b"\2" + x)
    return key.exchange(ec.ECDH(), point)


def _x_of(key: Key) -> bytes:
    return point_of(key)[1:33]


def claims_set(name: str, kid: bytes, key: Key) -> bytes:
    cose_key = {_KEY_TYPE: 2, _KEY_ID: kid, _CURVE: 1, _X: _x_of(key), _Y: point_of(key)[33:]}
    return cbor2.dumps({_SUBJECT: name, _CONFIRMATION: {_COSE_KEY: cose_key}})


def _claimed(credential: bytes, label: int) -> bytes:
    return bytes(cbor2.loads(credential)[_CONFIRMATION][_COSE_KEY][label])


def _proof(credential: bytes, transcript: bytes) -> bytes:
    """The context of a MAC. A `kid` of one byte that reads as a number travels as that byte."""
    return _sequence({_KID: _claimed(credential, _KEY_ID)}, transcript) + credential


class Responder:
    """Its methods raise ValueError, or InvalidTag, if the initiator is not the one it trusts."""

    def __init__(self, key: Key, own: bytes, trusted: bytes, ephemeral: Key) -> None:
        self._key, self._own, self._trusted, self._ephemeral = key, own, trusted, ephemeral
        self._prk_3e2m = self._th_3 = b""
        self.master_secret = self.master_salt = b""
        """OSCORE's, once message_3 has been accepted."""

    def message_2(self, message_1: bytes) -> bytes:
        method, suites, g_x, _ = cbor2.loads(b"\x84" + message_1)
        if (method, suites[-1] if isinstance(suites, list) else suites) != (_STATIC_KEYS, _SUITE):
            raise ValueError("another method or cipher suite")
        g_y = _x_of(self._ephemeral)
        th_2 = _hash(_sequence(g_y, _hash(message_1)))
        prk_2e = _extract(th_2, _agree(self._ephemeral, g_x))
        self._prk_3e2m = _extract(_derive(prk_2e, 1, th_2, _HASH_BYTES), _agree(self._key, g_x))
        context = _sequence(_CONNECTION_ID) + _proof(self._own, th_2)
        mac = _derive(self._prk_3e2m, 2, context, _MAC_BYTES)
        plaintext = _sequence(_CONNECTION_ID) + _claimed(self._own, _KEY_ID) + _sequence(mac)
        self._th_3 = _hash(_sequence(th_2) + plaintext + self._own)
        stream = _derive(prk_2e, 0, th_2, len(plaintext))
        return _sequence(g_y + bytes(a ^ b for a, b in zip(plaintext, stream, strict=True)))

    def accept(self, message_3: bytes) -> None:
        prk, th_3, trusted = self._prk_3e2m, self._th_3, self._trusted
        plaintext = AESCCM(_derive(prk, 3, th_3, _KEY_BYTES), _MAC_BYTES).decrypt(
            _derive(prk, 4, th_3, _NONCE_BYTES),
            cbor2.loads(message_3),
            cbor2.dumps(["Encrypt0", b"", th_3]),
        )
        secret = _agree(self._ephemeral, _claimed(trusted, _X))
        prk_4e3m = _extract(_derive(prk, 5, th_3, _HASH_BYTES), secret)
        mac = _derive(prk_4e3m, 6, _proof(trusted, th_3), _MAC_BYTES)
        if plaintext != _claimed(trusted, _KEY_ID) + _sequence(mac):
            raise ValueError("another initiator")
        th_4 = _hash(_sequence(th_3) + plaintext + trusted)
        exporter = _derive(_derive(prk_4e3m, 7, th_4, _HASH_BYTES), 10, b"", _HASH_BYTES)
        self.master_secret = _derive(exporter, 0, b"", _KEY_BYTES)
        self.master_salt = _derive(exporter, 1, b"", _SALT_BYTES)


class _Edhoc:
    program = "mcubench"

    def __init__(self, credentials: Credentials, responder: Responder) -> None:
        self.credentials, self._responder = credentials, responder
        self._has_answered = False

    def answer_flight(self, datagram: bytes) -> bytes:
        try:
            if not self._has_answered:
                self._has_answered = True
                return self._responder.message_2(datagram)
            self._responder.accept(datagram)
        except (ValueError, TypeError, InvalidTag, cbor2.CBORError):
            return b""
        return b""

    def answer_data(self, datagram: bytes) -> bytes:
        """As `riot/pkg_lakers` protects it: a nonce is the salt, the direction and a count."""
        salt = self._responder.master_salt
        try:
            cipher = AESCCM(self._responder.master_secret, _MAC_BYTES)
            line = cipher.decrypt(salt + b"\0" + bytes(4), datagram, None)
        except (ValueError, InvalidTag):
            return b""
        return cipher.encrypt(salt + b"\1" + bytes(4), reversed_line(line), None)


@contextmanager
def start_edhoc(_algorithm: str, is_impostor: bool) -> Iterator[Server]:
    server, device = new_key(), new_key()
    own, theirs = claims_set("server", b"\x32", server), claims_set("device", b"\x2b", device)
    responder = Responder(new_key() if is_impostor else server, own, theirs, new_key())
    yield _Edhoc(Credentials(scalar_of(device), theirs, own), responder)
