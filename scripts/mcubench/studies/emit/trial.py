"""Running an emitted update's verifier on the virtual board, with the user's image."""

import shlex
import struct
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs

from mcubench import paths
from mcubench.build.crates import build_crate
from mcubench.build.own_sources import matching
from mcubench.build.recipe import STANDALONE, Recipe
from mcubench.build.standalone import link_bare
from mcubench.catalogue.boards import Board, find_board
from mcubench.catalogue.compilers import CLANG, family_of
from mcubench.errors import BenchError, UsageError
from mcubench.files import fingerprint, partial_path, write_atomically
from mcubench.processes import check_stopping
from mcubench.reference import standards
from mcubench.results.record import VIRTUAL, Record
from mcubench.studies.emit.facts import TEMPLATES
from mcubench.studies.emit.project import Project, emitted_application
from mcubench.studies.emit.update import IMAGE_FILE, KEY_FILE, SIGNATURE_FILE, OwnUpdate
from mcubench.virtual.emulators import VirtualFault, start_board

_OWN = TEMPLATES / "trial"
_ANSWER = struct.Struct("<?I")
_LONGEST_S = 3600
_LARGEST_IMAGE_BYTES = 6 * 2**20


@dataclass(frozen=True)
class Trial:
    is_valid: bool
    time_us: int

    @property
    def values(self) -> dict[str, object]:
        return {"valid": self.is_valid, "time_us": self.time_us, "source": VIRTUAL}


def _with_room_for(board: Board, update: OwnUpdate) -> Board:
    """An image from an external flash lies in a larger one on the chip."""
    if update.image_bytes > _LARGEST_IMAGE_BYTES:
        limit = _LARGEST_IMAGE_BYTES // 2**20
        raise UsageError(f"--signature: a virtual board takes an image of up to {limit} MiB")
    more_kib = update.image_bytes // 1024 + 1 if update.is_external else 0
    return structs.replace(
        board, flash=structs.replace(board.flash, kib=board.flash.kib + more_kib)
    )


def _build(project: Project, rows: tuple[Record, ...], board: Board, scratch: Path) -> Path:
    """The code stays in the cache, to be compiled only once. The user's image does not."""
    theirs = (IMAGE_FILE, SIGNATURE_FILE, KEY_FILE, "update.c")
    code = {name: content for name, content in project.files.items() if name not in theirs}
    folder = paths.cache_dir() / "trials" / fingerprint(sorted(code.items()))
    for name, content in project.files.items():
        path = (scratch if name in theirs else folder) / name
        if not path.is_file() or path.read_bytes() != content:
            write_atomically(path, content)
    record, application = rows[0], emitted_application(rows[0])
    compiler = CLANG if family_of(record.compiler) == CLANG else ""
    recipe = Recipe(board, application, record.variant, STANDALONE, compiler=compiler)
    given = (*project.variables.get("CFLAGS", ()), *project.variables.get("INCLUDES", ()))
    flags = [word.replace("$(CURDIR)", str(folder)) for word in shlex.split(" ".join(given))]
    own = matching(folder, "*.c", "*.S", "lib/*.c", "lib/*.S")
    files = [file for file in own if file.name not in ("main.c", "board_setting.c")]
    crate = build_crate(application, record.variant, board.flags) if application.is_crate else None
    return link_bare(
        recipe,
        (files, folder),
        ([scratch / "update.c", _OWN / "main.c"], scratch),
        [*flags, f"-I{_OWN}"],
        crate.link_flags if crate else [],
        project.stack_bytes,
    )


def try_update(project: Project, rows: tuple[Record, ...], update: OwnUpdate) -> Trial:
    """The project's own files and flags, without RIOT around them."""
    record = rows[0]
    board = find_board(record.board)
    board.require_virtual()
    if board.arch == "avr":
        raise UsageError("--signature needs an Arm or RISC-V board")
    board = _with_room_for(board, update)
    scratch = paths.cache_dir() / "trials"
    scratch.mkdir(parents=True, exist_ok=True)
    with partial_path(scratch) as folder:
        image = _build(project, rows, board, folder)
        output = b""
        with start_board(
            board, image, clock_mhz=record.clock_mhz, board_config=record.board_config
        ) as virtual:
            try:
                while not virtual.idle and virtual.seconds < _LONGEST_S:
                    check_stopping()
                    output += virtual.run(0.05)
            except VirtualFault as fault:
                raise BenchError(f"the verifier has crashed: {fault}") from fault
    if len(output) != _ANSWER.size:
        raise BenchError(f"the verifier gave no verdict within {_LONGEST_S} s of the board's time")
    return Trial(*_ANSWER.unpack(output))


def likely_cause(update: OwnUpdate) -> str:
    """Of a refusal, where the files themselves show one."""
    signer, signature, image = update.signer, update.signature or b"", update.image or b""
    if signature.isascii() and len(signature) >= signer.signature_bytes:
        return "The signature is text. Give the binary file that the signer wrote."
    if signer.algorithm in standards.CURVES:
        is_der = signature[:1] == b"\x30" and signature[1:2] == bytes([(len(signature) - 2) % 256])
        return "" if is_der else "The signature is not whole, or not the DER that OpenSSL writes."
    if len(signature) != signer.signature_bytes:
        return f"It has {len(signature):,} bytes, where {signer.signature_bytes:,} were expected."
    if not signer.height and standards.is_valid(
        signer.algorithm, signer.public_key, image, signature
    ):
        return "It signs the whole image. Sign the 32 bytes of `openssl dgst -sha256 -binary`."
    return ""
