"""Running the exchanges on virtual boards, with the host at the other end."""

import base64
import hashlib
import json
import struct
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from mcubench.build.images import Build
from mcubench.capture.conversation import Capture
from mcubench.catalogue.algorithms import Algorithm
from mcubench.catalogue.applications import all_applications
from mcubench.errors import NoFigures
from mcubench.reference import standards
from mcubench.results.choosing import HANDSHAKE
from mcubench.results.lines import intact_lines
from mcubench.results.statuses import CHECK_FAILED
from mcubench.results.store import Store
from mcubench.runner.boardless import Boardless
from mcubench.runner.measure import Outcome, Result, each_algorithm
from mcubench.runner.planner import Job, Selection, addon_jobs, suited_jobs
from mcubench.studies.exchange.page import APP

Proofs = Mapping[str, bytes]

_READING_BYTES = 128
"""A bound on a signed reading without its signature."""


def read_proofs(log: bytes) -> dict[str, bytes]:
    lines = (line for line in intact_lines(log) if line.kind == "proof")
    return {name: bytes.fromhex(value) for line in lines for name, value in line.fields.items()}


def _verify(algorithm: str, public_key: bytes, signature: bytes, message: bytes) -> None:
    if not standards.is_valid(algorithm, public_key, message, signature):
        raise ValueError("its signature is wrong")


def open_message(algorithm: str, proofs: Proofs, name: str) -> object:
    """Verify and decrypt the `command` or the `reply`, with a key that the host derives itself."""
    message = proofs[name]
    _verify(algorithm, proofs[f"{name}_signer"], proofs[f"{name}_signature"], message)
    agreement = "x25519" if algorithm == "ed25519" else algorithm
    shared = standards.shared_secret(agreement, proofs["peer_secret"], proofs["agreement_key"])
    key = hashlib.sha256(shared).digest()[:16]
    decryptor = Cipher(algorithms.AES(key), modes.CBC(message[:16])).decryptor()
    return json.loads(decryptor.update(message[16:]) + decryptor.finalize())


def open_reading(algorithm: str, proofs: Proofs) -> object:
    reading = json.loads(proofs["reading"])
    encoded = reading.pop("sig")
    signature = base64.urlsafe_b64decode(encoded + "==")
    if base64.urlsafe_b64encode(signature).rstrip(b"=").decode() != encoded:
        raise ValueError("its signature is not base64url")
    signed = json.dumps(reading, separators=(",", ":")).encode()
    _verify(algorithm, proofs["public_key"], signature, signed)
    return reading


def open_update(algorithm: str, proofs: Proofs) -> int:
    """The size of the image that the manifest vouches for."""
    _verify(algorithm, proofs["public_key"], proofs["manifest_signature"], proofs["manifest"])
    _, size, digest = struct.unpack("<II32s", proofs["manifest"])
    if hashlib.sha256(proofs["page"] * (size // len(proofs["page"]))).digest() != digest:
        raise ValueError("the manifest's digest is not the image's")
    return int(size)


def confirm(algorithm: str, proofs: Proofs) -> list[str]:
    """The messages that the host accepts: none, if it lacks the algorithm."""
    if algorithm != "ed25519" and algorithm not in standards.CURVES:
        return []
    openers: dict[str, Callable[[], object]] = {
        "command": lambda: open_message(algorithm, proofs, "command"),
        "reply": lambda: open_message(algorithm, proofs, "reply"),
        "reading": lambda: open_reading(algorithm, proofs),
        "manifest": lambda: open_update(algorithm, proofs),
    }
    present = [name for name in openers if name in proofs]
    for name in present:
        try:
            openers[name]()
        except (ValueError, KeyError, struct.error) as error:
            raise NoFigures(CHECK_FAILED, f"the host rejects the {name}: {error}") from error
    return present


@dataclass(frozen=True)
class Exchanged:
    result: Result
    confirmed: dict[str, list[str]] = field(default_factory=dict)
    """The messages that the host accepted, by algorithm."""


def _as_exchange(job: Job, image_kib: int) -> Job:
    recipe, application = job.recipe, job.recipe.application
    longest = max(application.algorithms[name].output_bytes or 0 for name in job.algorithms)
    recipe = replace(
        recipe,
        application=replace(application, name=APP),
        message_max=max(recipe.message_max, _READING_BYTES + longest * 4 // 3),
    )
    return replace(
        job,
        recipe=recipe,
        algorithms=tuple(name for name in job.algorithms if name not in job.unsigned),
        request=replace(job.request, sizes=(image_kib,), proofs=True),
    )


def exchange_jobs(selection: Selection, image_kib: int) -> list[Job]:
    return [_as_exchange(job, image_kib) for job in addon_jobs(selection, APP, lambda it: it.signs)]


def _is_handshake(algorithm: Algorithm) -> bool:
    return algorithm.kind.name == HANDSHAKE


def handshake_jobs(selection: Selection, *, every_library: bool) -> list[Job]:
    """They are ordinary jobs. Without `every_library`, only those that the selection names."""
    if every_library and not selection.apps:
        ours = all_applications().values()
        apps = tuple(it.name for it in ours if any(map(_is_handshake, it.algorithms.values())))
        selection = replace(selection, apps=apps)
    return suited_jobs(selection, _is_handshake)


def capture_exchanges(job: Job, build: Build, algorithm: str) -> Capture:
    # X25519 is an algorithm of its own, so only the whole application has it beside Ed25519.
    suites = ("only",) if job.recipe.application.links_apart else ("all", "only")
    image = build.image_for(algorithm, suites)
    return Boardless()(job, build, image, replace(job.request, algorithm=algorithm))


def run_exchanges(job: Job, store: Store, advance: Callable[[Job], None]) -> Exchanged:
    """A run whose messages the host rejects is not stored."""
    outcome, confirmed = Outcome(job), {}

    def exchange(build: Build, algorithm: str) -> NoFigures | None:
        capture = capture_exchanges(job, build, algorithm)
        confirmed[algorithm] = confirm(algorithm, read_proofs(capture.log))
        outcome.builds.append(build)
        outcome.captures.append(capture)
        return capture.failure

    failures = {}
    for algorithm, failure in each_algorithm(job, exchange):
        if failure:
            failures[algorithm] = failure
        advance(job)
    recipe = job.recipe
    subject = f"{recipe.board.name} exchange {recipe.application.library} ({recipe.firmware})"
    stored = store.add(outcome.entry()) if outcome.captures else None
    return Exchanged(Result(subject, stored, failures), confirmed)
