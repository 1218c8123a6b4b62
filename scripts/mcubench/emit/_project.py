"""All the files of an emitted application."""

import re
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mcubench import paths
from mcubench.build._own_sources import matching
from mcubench.catalogue._programs import CLANG, RIOT_TOOLCHAINS, family_of
from mcubench.catalogue.applications import _CONSOLE_STACK_BYTES, Application
from mcubench.catalogue.boards import Board, all_boards
from mcubench.emit._example import TEMPLATES, example_header
from mcubench.emit._glue import Description, describe, glue, without_suite
from mcubench.emit._library import Needed, add_library
from mcubench.errors import BenchError, UsageError
from mcubench.files import write_atomically
from mcubench.processes import run_program
from mcubench.query.facts import application_of
from mcubench.records.record import Record

_SEED = "    glue_random(seed, sizeof(seed));"
_KNOWN_SEED = """\
    /* For the example only: a real key comes from a secret seed. */
    memcpy(seed, example_seed, sizeof(seed));"""
_TRUE, _BLINDING, _NONE = "true", "blinding", "none"
_RANDOM_NOTES = {
    _TRUE: "It makes secrets, so it needs a hardware generator, and RIOT refuses a board that has "
    "none. For such a board, write glue_random.c around a true source of your own.",
    _BLINDING: "The library blinds its work with RIOT's generator, which is predictable unless the "
    "board has a hardware one to seed it. Make no keys with it.",
}


@dataclass(frozen=True)
class Project:
    files: Mapping[str, bytes]
    notes: Sequence[str]


def _application(record: Record) -> Application:
    application = application_of(record)
    if not application or application.folder.parent != paths.APPLICATIONS:
        raise UsageError(f"--emit knows the suite's libraries, and {record.app} is not one of them")
    if record.variant not in application.variants:
        raise UsageError(f"--emit cannot repeat the flags behind the variant {record.variant}")
    return application


def _template(record: Record, description: Description) -> str:
    kind = description.application.algorithms[record.algorithm].kind.name
    operation = record.operation.removesuffix("-digest")
    has_answer = "known_answer" in description.item.fields
    is_own = operation in ("verify", "shared-secret") or (operation == "decaps" and has_answer)
    return operation if is_own else kind


def _used(prefix: str, text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(rf"\b{prefix}_(\w+)", text)))


def _randomness(record: Record, template: str, source: str, support: Sequence[str]) -> str:
    draws = re.search(r'glue_random|\brng\b|"random\.h"', source)
    # A library may blind with a generator of its own, which its support files feed.
    if template == "shared-secret" and any("glue_random(" in text for text in support):
        return _BLINDING
    if record.operation in ("keygen", "encaps"):
        return _TRUE
    if not draws or template in ("verify", "update", "decaps", "hash", "mac"):
        return _NONE
    return _BLINDING if template == "shared-secret" else _TRUE


def _stack_bytes(records: Sequence[Record], template: str) -> int:
    """A quarter more than was measured. A main.c with several operations gets the suite's."""
    record = records[0]
    application = _application(record)
    measured = [row.stack_bytes or 0 for row in records]
    if template in ("verify", "update", "shared-secret", "hash", "mac") and all(measured):
        stack = max(measured) * 5 // 4
    else:
        option = application.variants[record.variant].option
        stack = application.stack_bytes_of(f"only_{record.algorithm.replace('-', '_')}", option)
    return -(-(stack + _CONSOLE_STACK_BYTES) // 256) * 256


def _add_board(board: Board, record: Record, needed: Needed) -> Iterator[str]:
    own = (board._folder or paths.BOARDS) / board.name
    if own.is_dir():
        for file in filter(Path.is_file, sorted(own.rglob("*"))):
            needed.files[f"boards/{file.relative_to(own.parent)}"] = file.read_bytes()
        needed.add("EXTERNAL_BOARD_DIRS", "$(CURDIR)/boards")
    elif board._folder:
        needed.notes.append(f"If RIOT has no board {board.name}, set BOARD to one with its chip.")
    harness = (paths.HARNESS / "make" / "riot.mk").read_text()
    yield from re.findall(rf"(?ms)^ifeq \({re.escape(board.name)},\$\(BOARD\)\).*?^endif", harness)
    if not board.runs_at(round(record.clock_mhz or board.clock_mhz)):
        needed.notes.append(
            f"RIOT sets {board.clock_mhz} MHz. Configure {record.clock_mhz:g} yourself."
        )
    for file in matching(paths.HARNESS / "configs", f"{record.board_config}.*"):
        if file.suffix == ".mk":
            yield file.read_text()
        else:
            needed.files["board_setting.c"] = without_suite(file.read_text()).encode()


def _makefile(
    record: Record, needed: Needed, stack_bytes: int, lines: Sequence[str]
) -> Iterator[str]:
    yield f"APPLICATION = {record.operation}-{record.algorithm}"
    yield f"BOARD ?= {record.board}\nDEVELHELP ?= 1\n"
    for name, words in needed.variables.items():
        yield from (f"{name} += {word}" for word in words)
    if (level := _application(record).variants[record.variant].level) != "Os":
        yield f"CFLAGS_OPT = -{level}"
    if family_of(record.compiler) == CLANG:
        yield f"TOOLCHAIN = {RIOT_TOOLCHAINS[CLANG]}"
    yield "\n# What the library and the console need. Add what your own code does."
    yield f"CFLAGS += -DTHREAD_STACKSIZE_MAIN={stack_bytes}\n"
    yield from lines
    yield "ifeq (,$(RIOTBASE))\n  $(error Set RIOTBASE to your RIOT tree)\nendif"
    yield "include $(RIOTBASE)/Makefile.include\n"


def _formatted(files: Mapping[str, str], scratch: Path) -> dict[str, bytes]:
    for name, text in files.items():
        (scratch / name).write_text(text)
    start = [sys.executable, "-c", "import clang_format; clang_format.clang_format()"]
    style = f"--style=file:{TEMPLATES / 'style.yaml'}"
    done = run_program([*start, "-i", style, *files], cwd=scratch, timeout_s=120)
    if done.status != 0:
        raise BenchError(f"clang-format failed: {done.output.strip()}")
    return {name: (scratch / name).read_bytes() for name in files}


def _project(records: Sequence[Record], scratch: Path) -> Project:
    record, needed = records[0], Needed()
    descriptions = []
    for row in records:
        application = _application(row)
        is_ecdh = row.operation in application.algorithms[row.algorithm].operations
        is_ecdh = is_ecdh and row.operation == "shared-secret"
        descriptions.append(describe(application, row.algorithm, is_ecdh, scratch))
    template = "update" if len(records) > 1 else _template(record, descriptions[0])
    main = (TEMPLATES / f"{template}.c").read_text()
    wanted = [name for name in _used("glue", main) if name != "random"]
    texts: dict[str, str] = {}
    declarations: list[str] = []
    for row, description, name in zip(
        records, descriptions, ("glue.c", "glue_hash.c"), strict=False
    ):
        made = glue(description, wanted)
        wanted = [name for name in wanted if name not in made.provided]
        texts[name] = made.source
        declarations += made.declarations
        add_library(description, row, made.source, needed, scratch)
    for lacking in wanted:  # such as the set-up, or a nonce
        main = re.sub(rf"(?m)^ *glue_{lacking}\(.*\);\n", "", main)

    support = [it.decode() for name, it in needed.files.items() if "/" not in name]
    randomness = _randomness(record, template, texts["glue.c"], support)
    if randomness == _NONE:
        main = main.replace(_SEED, _KNOWN_SEED)
    if any("glue_random(" in text for text in (main, *texts.values(), *support)):
        texts["glue_random.c"] = (TEMPLATES / f"random-{randomness}.c").read_text()
        declarations.append("void glue_random(void *out, size_t size);")
    if randomness == _TRUE:
        needed.add("FEATURES_REQUIRED", "periph_hwrng")
    if randomness != _NONE:
        needed.add(
            "USEMODULE", "random", "prng_hwrng" if randomness == _TRUE else "prng_sha256prng"
        )
        needed.notes.append(_RANDOM_NOTES[randomness])

    lines = list(_add_board(all_boards()[record.board], record, needed))
    if "board_setting.c" in needed.files:
        declarations.append("void glue_configure_board(void);")
        main = main.replace(
            "int main(void)\n{\n", "int main(void)\n{\n    glue_configure_board();\n"
        )
    if names := _used("example", main):
        answer = descriptions[0].item.fields.get("known_answer", "")
        texts["example.h"] = example_header(record.algorithm, answer, names, scratch)
    else:
        main = main.replace('#include "example.h"\n', "")
    texts["main.c"] = main
    texts["glue.h"] = (TEMPLATES / "glue.h").read_text() + "\n" + "\n".join(declarations) + "\n"
    makefile = "\n".join(_makefile(record, needed, _stack_bytes(records, template), lines))
    files = {"Makefile": makefile.encode(), **_formatted(texts, scratch), **needed.files}
    return Project(files, list(dict.fromkeys(needed.notes)))


def project(records: Sequence[Record]) -> Project:
    """For one row, or for an update's two: its verification, then its hash."""
    with tempfile.TemporaryDirectory() as scratch:
        return _project(records, Path(scratch))


def write_project(made: Project, folder: Path) -> None:
    for name, content in made.files.items():
        write_atomically(folder / name, content)
