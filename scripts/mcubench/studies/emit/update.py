"""The files of an emitted update that hold a key, an image and its signature."""

import hashlib
import re
from dataclasses import dataclass
from textwrap import fill

import ecdsa

from mcubench.catalogue.algorithms import Algorithm
from mcubench.catalogue.applications import MANIFEST
from mcubench.catalogue.boards import Board
from mcubench.reference.standards import CURVES
from mcubench.studies.emit.examples import IMAGE, arrays, header, key_and_signature
from mcubench.studies.emit.facts import TEMPLATES, emit_facts
from mcubench.studies.emit.library import Needed
from mcubench.studies.emit.signer import Signer

FOLDER = TEMPLATES / "update"
IMAGE_FILE, SIGNATURE_FILE, KEY_FILE = "image.bin", "image.sig", "public_key.h"


@dataclass(frozen=True)
class OwnUpdate:
    """What the user has brought."""

    signer: Signer
    image_bytes: int
    image: bytes | None = None
    signature: bytes | None = None
    is_external: bool = False
    """The image does not fit into the chip's flash beside the verifier."""


def _example(algorithm: Algorithm) -> OwnUpdate:
    if algorithm.name in CURVES:
        secret = ecdsa.SigningKey.generate(CURVES[algorithm.name], hashfunc=hashlib.sha256)
        key = secret.verifying_key.to_string("uncompressed")
        signature = secret.sign(IMAGE, sigencode=ecdsa.util.sigencode_der)
    else:
        key, signature = key_and_signature(algorithm)
    return OwnUpdate(Signer(algorithm.name, key, len(signature)), len(IMAGE), IMAGE, signature)


def _readme(update: OwnUpdate, board: Board, *, is_example: bool, has_crate: bool) -> str:
    name = "ecdsa" if update.signer.algorithm in CURVES else update.signer.algorithm
    ways = emit_facts().signing
    signing = next((way for start, way in ways.items() if name.startswith(start)), ways["other"])
    key = f"The key is yours, for {update.signer.algorithm.partition('-h10')[0]}."
    if is_example:
        key = (
            "**The key is an example**, whose secret half was thrown away. Add `--key` to the "
            "command that wrote this folder, to get one with your own."
        )
    place = "The firmware holds both."
    if update.is_external:
        place = (
            f"The image is too large for the flash of {board.name}, so the firmware does not hold "
            "it. It does not link until you write an `update_read()` for your external flash."
        )
    if has_crate:
        place += " Building needs cargo, with the Rust target that the Makefile names."
    words = {
        "@KEY@": fill(key, 100),
        "@SIGNING@": fill(signing.about, 100),
        "@COMMANDS@": "\n".join(signing.commands),
        "@PLACE@": fill(place, 100),
        "@BOARD@": board.name,
    }
    return re.sub("|".join(words), lambda it: words[it[0]], (FOLDER / "README.md").read_text())


def add_update(own: OwnUpdate | None, algorithm: Algorithm, board: Board, needed: Needed) -> None:
    update = own or _example(algorithm)
    kind = ["#define UPDATE_IS_ECDSA"] if algorithm.name in CURVES else []
    comment = "The public key of whoever signs updates" if own else "An example: see README.md"
    key = arrays({"public_key": update.signer.public_key})
    has_crate = f"crate/{MANIFEST}" in needed.files
    readme = _readme(update, board, is_example=not own, has_crate=has_crate)
    needed.files |= {
        **{name: (FOLDER / name).read_bytes() for name in ("update.c", "update.h")},
        KEY_FILE: header(comment, "#include <stdint.h>", *kind, *key).encode(),
        "README.md": readme.encode(),
    }
    given = {IMAGE_FILE: update.image, SIGNATURE_FILE: update.signature}
    needed.files |= {name: content for name, content in given.items() if content}
    needed.add("BLOBS", SIGNATURE_FILE, *([] if update.is_external else [IMAGE_FILE]))
    if update.is_external:
        needed.add("CFLAGS", f"-DEXTERNAL_IMAGE_SIZE={update.image_bytes}")
    needed.checks.append(
        "ifneq (,$(filter-out $(wildcard $(BLOBS)),$(BLOBS)))\n"
        "  $(error This folder needs $(BLOBS). README.md says how to sign an image)\nendif"
    )
