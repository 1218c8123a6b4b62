"""What the user asks: a board, an operation, limits and licences."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TYPE_CHECKING

from mcubench.catalogue.algorithms import operation_today
from mcubench.catalogue.applications import all_algorithms, all_applications
from mcubench.catalogue.boards import resolve_board
from mcubench.catalogue.names import find_name, resolve_name
from mcubench.results.choosing import licence_of
from mcubench.results.record import Record
from mcubench.studies.advice.licences import find_licence

if TYPE_CHECKING:
    from mcubench.studies.emit.signer import Signer

_QUANTITY = re.compile(r"\s*(\d{1,15}(?:\.\d{0,9})?|\.\d{1,9})\s*(\S*)\s*")
_MICROSECONDS = {"us": 1, "µs": 1, "μs": 1, "ms": 1000, "s": 1_000_000}
# As in a microcontroller's data sheet, a KB is 1,024 bytes.
_BYTES = {"": 1, "b": 1} | {
    prefix + suffix: scale
    for prefix, scale in (("k", 2**10), ("m", 2**20))
    for suffix in ("", "b", "ib")
}

UPDATE = "update"


@dataclass(frozen=True)
class Question:
    board: str
    operation: str
    message_bytes: int | None = None
    clock_mhz: float | None = None
    board_config: str = ""
    max_time_us: float | None = None
    max_flash_bytes: int | None = None
    max_ram_bytes: int | None = None
    max_signature_bytes: int | None = None
    min_security_bits: int | None = None
    post_quantum: bool = False
    licences: tuple[str, ...] = ()
    algorithms: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    allow_weak: bool = False
    allow_risky: bool = False
    prefer: str = "time"
    signer: "Signer | None" = None
    """The user's own key, for an update."""
    without_riot: bool = False
    """The choice is to be built here, so its code cannot come from RIOT."""


def _quantity(text: str, units: Mapping[str, int], example: str) -> Decimal:
    found = _QUANTITY.fullmatch(text.lower())
    if not found or found[2] not in units:
        raise ValueError(f"{text!r} is not {example}")
    return Decimal(found[1]) * units[found[2]]


def parse_time_us(text: str) -> float:
    return float(_quantity(text, _MICROSECONDS, "a time with its unit, such as 500us, 100ms or 2s"))


def parse_bytes(text: str) -> int:
    return int(_quantity(text, _BYTES, "a size, such as 512 or 12KB"))


def understood_question(question: Question, records: Sequence[Record]) -> Question:
    def in_rows(column: str) -> set[str]:
        return {getattr(record, column) for record in records}

    algorithms = {*all_algorithms(), *in_rows("algorithm")}
    libraries = {*in_rows("library"), *(app.library for app in all_applications().values())}
    licences = {*map(licence_of, records), *(app.licence for app in all_applications().values())}
    typed_licences = [name.strip() for names in question.licences for name in names.split(",")]
    named = tuple(find_name("algorithm", name, algorithms) for name in question.algorithms)
    known = {name for algorithm in all_algorithms().values() for name, _ in algorithm.rows()}
    operation = resolve_name(
        "operation", question.operation, {*in_rows("operation"), *known, UPDATE}
    )
    return replace(
        question,
        board=resolve_board(question.board, in_rows("board")),
        board_config=resolve_name("setting", question.board_config, in_rows("board_config")),
        operation=operation_today(operation, named),
        algorithms=named,
        libraries=tuple(find_name("library", name, libraries) for name in question.libraries),
        licences=tuple(find_licence(name, licences) for name in typed_licences),
    )
