"""The leak verdict that belongs to a choice."""

import csv
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mcubench.catalogue._programs import CLANG, family_of
from mcubench.catalogue.applications import all_applications
from mcubench.catalogue.boards import all_boards
from mcubench.leak.store import read_verdicts
from mcubench.leak.verdict import Verdict
from mcubench.query import load
from mcubench.records.record import Record
from mcubench.records.statuses import OK

NOT_EXAMINED = "not examined"
_WITH_SECRETS = frozenset(
    {"keygen", "sign", "shared-secret", "encaps", "decaps", "private", "encrypt", "decrypt", "mac"}
)


def handles_secrets(operation: str) -> bool:
    return operation.removesuffix("-digest") in _WITH_SECRETS


def _of_table(path: Path) -> Iterator[Verdict]:
    """A wheel has only the table."""
    if path.is_file():
        for row in csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()):
            texts: dict[str, Any] = row | {"runs": None, "t": None}
            yield Verdict(**texts)


def known_verdicts(path: Path | None) -> list[Verdict]:
    """From where `load_results` reads, the user's own first."""
    if path:
        return read_verdicts(path) if path.is_dir() else []
    is_reference = load.LOCAL.resolve() == load.REFERENCE.parent
    own = [] if is_reference else read_verdicts(load.LOCAL)
    return [*own, *_of_table(load.REFERENCE.with_name("leaks.csv"))]


def leak_wording(record: Record, verdicts: Sequence[Verdict]) -> str:
    """A verdict holds only for the build that was examined, so another variant's is named."""

    def work(row: Record | Verdict) -> tuple[str, ...]:
        operation = row.operation.removesuffix("-digest")
        what = row.app, row.library_version, row.algorithm, operation
        return row.board, family_of(row.compiler), *what

    ours = work(record)
    same = [verdict for verdict in verdicts if verdict.status == OK and work(verdict) == ours]
    others = (f"{NOT_EXAMINED} (as {it.variant}: {it.wording})" for it in same)
    exact = (verdict.wording for verdict in same if verdict.variant == record.variant)
    return next(exact, None) or next(others, NOT_EXAMINED)


def leak_command(record: Record, path: Path | None) -> str:
    """What traces this very build, and stores its verdict where `pick` looks, if anything does."""
    board, application = all_boards().get(record.board), all_applications().get(record.app)
    if not (board and board.has_virtual and board.arch == "arm") or (path and path.is_file()):
        return ""
    if not application or record.variant not in application.variants:
        return ""
    if application.algorithms[record.algorithm].kind.name == "rsa":
        return ""
    options = {
        "--board": record.board,
        "--app": record.app,
        "--algorithm": record.algorithm,
        "--variant": record.variant,
        "--firmware": record.firmware,
        "--compiler": CLANG if family_of(record.compiler) == CLANG else "",
        "--out": str(path or ""),
    }
    return shlex.join(
        ["mcubench", "leak", *(word for it in options.items() if it[1] for word in it)]
    )
