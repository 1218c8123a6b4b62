"""The data of an emitted application's example, as C headers."""

import hashlib
from collections.abc import Iterator, Mapping
from textwrap import fill

from mcubench.catalogue.algorithms import Algorithm
from mcubench.errors import UsageError
from mcubench.studies.emit.facts import TEMPLATES, emit_facts

IMAGE = bytes(index % 251 for index in range(1024))


def arrays(data: Mapping[str, bytes]) -> Iterator[str]:
    for name, content in data.items():
        numbers = " ".join(f"{byte:#04x}," for byte in content)
        rows = fill(numbers, 100, initial_indent=" " * 4, subsequent_indent=" " * 4)
        head = (
            "/* In RAM, as one that was received */\nstatic"
            if name == "example_signature"
            else "static const"
        )
        yield f"{head} _Alignas(4) uint8_t {name}[] = {{\n{rows}\n}};"


def header(comment: str, *blocks: str) -> str:
    return "\n\n".join([f"/* {comment} */", "#pragma once", *blocks]) + "\n"


def key_and_signature(algorithm: Algorithm) -> tuple[bytes, bytes]:
    """The signed message is the SHA-256 of `IMAGE`."""
    path = TEMPLATES / "examples" / f"{algorithm.name}.example"
    if not path.is_file():
        raise UsageError(f"--emit has no example signature of {algorithm.name}")
    content = path.read_bytes()
    key_bytes = len(content) - (algorithm.output_bytes or 0)
    return content[:key_bytes], content[key_bytes:]


def signed_example(algorithm: Algorithm) -> str:
    key, signature = key_and_signature(algorithm)
    data = {
        "example_public_key": key,
        "example_signature": signature,
        "example_message": hashlib.sha256(IMAGE).digest(),
    }
    comment = "An example, whose secret key was thrown away. Put your own key in its place."
    return header(comment, "#include <stdint.h>", *arrays(data))


def sized_example(algorithm: Algorithm, message_bytes: int) -> str:
    lines = [f"#define EXAMPLE_SIZE {message_bytes}"]
    if algorithm.kind.name == "aead":
        has_it = algorithm.name not in emit_facts().without_associated_data
        lines.append(f"#define EXAMPLE_HAS_ASSOCIATED_DATA {has_it:d}")
    return header("The example's message, as it was measured", "\n".join(lines))
