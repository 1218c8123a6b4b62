"""Whoever signs an update: their public key, from a file as their tools have written it."""

import re
import struct
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, mldsa

from mcubench.catalogue.algorithms import shared_algorithms
from mcubench.errors import UsageError

LARGEST_FILE_BYTES = 64 * 2**20

_PRIVATE = re.compile(rb"-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----\s+[\w+/-]{8}")
_TO_PUBLIC = "`openssl pkey -in KEY -pubout -out public.pem` writes the public one"
_RAW_KINDS = {
    ed25519.Ed25519PublicKey: "ed25519",
    mldsa.MLDSA44PublicKey: "ml-dsa-44",
    mldsa.MLDSA65PublicKey: "ml-dsa-65",
    mldsa.MLDSA87PublicKey: "ml-dsa-87",
}

# RFC 8554: the levels, and the type codes of the top tree and of its one-time keys
_HSS_HEAD = struct.Struct(">III")
_HSS_KEY_BYTES, _NODE_BYTES = 60, 32
_HEIGHTS = {5: 5, 6: 10, 7: 15, 8: 20, 9: 25}
_WIDTHS_AND_CHAINS = {2: (2, 133), 3: (4, 67), 4: (8, 34)}
_LAST_TREE_TYPE, _LAST_CHAIN_TYPE = 24, 16  # with those of SP 800-208
MEASURED_HEIGHT = 10


@dataclass(frozen=True)
class Signer:
    algorithm: str
    public_key: bytes
    """As the glue takes it."""
    signature_bytes: int
    levels: int = 1
    """An LMS key has a signature to verify on each."""
    height: int | None = None
    """Of an LMS key's top tree."""

    @property
    def has_other_height(self) -> bool:
        return self.height not in (None, MEASURED_HEIGHT)


def _plain(content: bytes) -> bytes:
    """PEM is ASCII, so this undoes PowerShell's UTF-16 too."""
    return content.replace(b"\0", b"")


def _is_private(path: Path, content: bytes) -> bool:
    with suppress(ValueError, UnsupportedAlgorithm):
        try:
            serialization.load_der_private_key(content, None, unsafe_skip_rsa_key_validation=True)
        except TypeError:  # it has a password
            return True
        return True
    return path.suffix == ".prv" or bool(_PRIVATE.search(_plain(content)))


def read_public_file(path: Path, option: str) -> bytes:
    """Its bytes may go into the emitted folder, so a file that is a private key is refused."""
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{option} {path}: {error.strerror}") from error
    if not content:
        raise UsageError(f"{option} {path} is empty")
    if len(content) > LARGEST_FILE_BYTES:
        raise UsageError(f"{option} {path} is larger than {LARGEST_FILE_BYTES // 2**20} MiB")
    # A firmware may well have a device's key somewhere in it.
    if len(content) < 2**15 and _is_private(path, content):
        how = "Give the .pub file beside it" if path.suffix == ".prv" else _TO_PUBLIC
        advice = f" {how}." if option == "--key" else ""
        raise UsageError(f"{option} {path} is a private key. Nothing was written.{advice}")
    return content


def _lms(content: bytes) -> Signer | None:
    """The levels below the top one are taken to be like it."""
    if len(content) not in (_HSS_KEY_BYTES, _HSS_KEY_BYTES - 4, _HSS_KEY_BYTES - 8):
        return None
    levels, tree, chain = _HSS_HEAD.unpack_from(content)
    if len(content) == _HSS_KEY_BYTES - 4 and levels in _HEIGHTS and 1 <= tree <= 4:
        raise ValueError(
            "it is the key of a bare LMS tree. Give an HSS key, which may have one level"
        )
    if not (1 <= levels <= 8 and 5 <= tree <= _LAST_TREE_TYPE and 1 <= chain <= _LAST_CHAIN_TYPE):
        return None
    if tree not in _HEIGHTS or chain not in _WIDTHS_AND_CHAINS:
        raise ValueError("mcubench has figures for LMS only with SHA-256, and W = 2, 4 or 8")
    if len(content) != _HSS_KEY_BYTES:
        return None
    (width, chains), height = _WIDTHS_AND_CHAINS[chain], _HEIGHTS[tree]
    one_level = 12 + _NODE_BYTES * (1 + chains + height)
    size = 4 + levels * one_level + (levels - 1) * (_HSS_KEY_BYTES - 4)
    return Signer(f"lms-h{MEASURED_HEIGHT}-w{width}", content, size, levels, height)


def _standard(content: bytes) -> Signer:
    text = _plain(content)
    if b"BEGIN CERTIFICATE" in text:
        raise ValueError(
            "it is a certificate. `openssl x509 -in FILE -pubkey -noout` gives its key"
        )
    try:
        if b"-----BEGIN" in text:
            key = serialization.load_pem_public_key(text)
        else:
            key = serialization.load_der_public_key(content)
    except (ValueError, UnsupportedAlgorithm) as error:
        raise ValueError(
            "it is no public key that mcubench reads. Give PEM or DER, as "
            "`openssl pkey -pubout` writes it, or LMS's .pub file of 60 bytes"
        ) from error
    form = (serialization.Encoding.Raw, serialization.PublicFormat.Raw)
    name = next((name for kind, name in _RAW_KINDS.items() if isinstance(key, kind)), "")
    if isinstance(key, ec.EllipticCurvePublicKey):
        name = key.curve.name
        form = (serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint)
    if name not in shared_algorithms():
        kind = name or type(key).__name__.removesuffix("PublicKey")
        raise ValueError(f"no library here verifies with {kind}. Use Ed25519, P-256, ML-DSA or LMS")
    return Signer(name, key.public_bytes(*form), shared_algorithms()[name].output_bytes or 0)


def read_signer(path: Path) -> Signer:
    content = read_public_file(path, "--key")
    try:
        return _lms(content) or _standard(content)
    except ValueError as error:
        raise UsageError(f"--key {path}: {error}.") from error
