"""The rig file."""

import os
import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from mcubench.build.riot_tree import _riot_board_names
from mcubench.catalogue._board_names import resolve_board
from mcubench.catalogue._names import resolve_name
from mcubench.catalogue.boards import Board, _unlisted_board, all_boards
from mcubench.catalogue.tables import Table
from mcubench.errors import UsageError, unknown_name
from mcubench.targets.serial_port import DEFAULT_BAUD, DEFAULT_PATIENCE_S, Port

DEFAULT_FLASH_TIMEOUT_S = 180.0
MAX_RIG_BYTES = 2**20

# RIOT pastes these values into make expressions and shell commands, unquoted. So they are limited
# to characters that mean nothing to either.
_PLAIN_WORD = re.compile(r"(?!-)[\w.:/@+,=-]*", re.ASCII)
_PLAIN_TEXT = re.compile(r"[\w .:/@+,=-]*", re.ASCII)
_VARIABLE = re.compile(r"[A-Z][A-Z0-9_]*")
_OUR_VARIABLES = (
    "BOARD", "BOARD_CONFIG", "VARIANT", "RUNS", "SIZES", "ALGORITHM", "MESSAGE_MAX", "RIOTBASE",
    "BINDIR", "BINDIRBASE", "ELFFILE", "DEBUG_ADAPTER_ID",
)  # fmt: skip


@dataclass(frozen=True)
class Slot:
    """One board on the bench."""

    board: Board
    label: str
    """Tells it from the others in messages."""
    port: Port
    probe: str = ""
    board_config: str = ""
    make_variables: tuple[tuple[str, str], ...] = ()
    flash_timeout_s: float = DEFAULT_FLASH_TIMEOUT_S
    is_virtual: bool = False


def _board(table: Table, variables: dict[str, str]) -> Board:
    known = _riot_board_names(variables)
    name = resolve_board(table.get("name", str), known)
    if name in all_boards():
        return all_boards()[name]
    if name not in known or not _PLAIN_WORD.fullmatch(name):
        raise UsageError(f"{table.where}: {unknown_name('board', name, known | set(all_boards()))}")
    return _unlisted_board(name)


def _plain(table: Table, key: str, value: str, pattern: re.Pattern[str] = _PLAIN_WORD) -> str:
    if not pattern.fullmatch(value):
        raise UsageError(
            f"{table.where}: {key} = {value!r} has a character that make or the shell would act on"
        )
    return value


def _make_variables(table: Table) -> dict[str, str]:
    variables = {}
    for name, value in table.values.items():
        if not _VARIABLE.fullmatch(name):
            raise UsageError(f"{table.where}: {name!r} is not the name of a make variable")
        if name in _OUR_VARIABLES:
            raise UsageError(f"{table.where}: {name} is set by mcubench, from a key or an option")
        text = str(value) if type(value) is int else table.get(name, str)
        variables[name] = _plain(table, name, text, _PLAIN_TEXT)
    return variables


def _positive(table: Table, key: str, default: float) -> float:
    value = table.get(key, float, float(default))
    if not 0 < value < 1e8:
        raise UsageError(f"{table.where}: {key!r} must be above 0, not {value:g}")
    return value


def _level(table: Table, key: str) -> bool | None:
    """RIOT's terminal takes 0 and 1, so those are understood too."""
    value = table.values.get(key)
    return bool(value) if value in (0, 1) else table.optional(key, bool)


def read_slot(table: Table) -> Slot:
    """One `[[board]]` table, checked."""
    table.allow(
        "name", "probe", "port", "baud", "dtr", "rts", "config", "make", "virtual", "timeout_s",
        "flash_timeout_s",
    )  # fmt: skip
    variables = _make_variables(table.table("make"))
    board = _board(table, variables)
    if board.is_native:
        raise UsageError(
            f"{table.where}: {board.name} is a process, with nothing to flash. Name a board, or "
            f"measure it with `mcubench run --board {board.name}`"
        )
    probe = _plain(table, "probe", table.get("probe", str, ""))
    url = table.get("port", str, "")
    if "://" not in url:  # a URL goes to pyserial alone
        _plain(table, "port", url.replace("*", ""))
    is_virtual = table.get("virtual", bool, False)
    if is_virtual and not board.has_virtual:
        raise UsageError(f"{table.where}: {board.name} has no virtual board")
    if is_virtual and (url or probe):
        raise UsageError(f"{table.where}: a virtual board has its own port and needs no probe")
    if not (is_virtual or url or probe):
        raise UsageError(f"{table.where}: give {board.name} a port, or the probe that has its port")
    config = resolve_name("setting", table.get("config", str, ""), board.configs.values)
    if config and config not in board.configs:
        raise UsageError(f"{table.where}: {unknown_name('setting', config, board.configs.values)}")

    baud = int(_positive(table, "baud", DEFAULT_BAUD))
    patience_s = _positive(table, "timeout_s", DEFAULT_PATIENCE_S)
    dtr, rts = _level(table, "dtr"), _level(table, "rts")
    return Slot(
        board=board,
        label=board.name,
        port=Port(url, "" if url else probe, baud, patience_s, dtr, rts),
        probe=probe,
        board_config=config,
        make_variables=tuple(sorted(variables.items())),
        flash_timeout_s=_positive(table, "flash_timeout_s", DEFAULT_FLASH_TIMEOUT_S),
        is_virtual=is_virtual,
    )


def _refuse_collisions(path: Path, slots: list[Slot]) -> None:
    real = [slot for slot in slots if not slot.is_virtual]
    ports = [os.path.realpath(url) if url[:1] == "/" else url for url in (s.port.url for s in real)]
    for what, values in (("port", ports), ("probe", [slot.probe for slot in real])):
        for value, count in Counter(filter(None, values)).items():
            if count > 1:
                raise UsageError(f"{path}: {count} boards have the {what} {value}")
    # Without a serial number, a flasher takes the first probe that it finds.
    for slot in real:
        has_twin = sum(other.board.name == slot.board.name for other in real) > 1
        if has_twin and not slot.probe and not slot.make_variables and slot.board.arch == "arm":
            raise UsageError(f"{path}: give each {slot.board.name} its `probe`")


def read_rig(path: Path) -> list[Slot]:
    if path.is_file() and path.stat().st_size > MAX_RIG_BYTES:
        raise UsageError(f"{path}: larger than the limit of 1 MiB for a rig file")
    document = Table.read(path).allow("board")
    if not isinstance(document.values.get("board"), list) or not document.values["board"]:
        raise UsageError(f"{path} has no [[board]] table. `mcubench doctor --draft` writes some.")
    tables = document.list_of("board", dict)
    slots = [read_slot(Table(f"{path}, board {n}", table)) for n, table in enumerate(tables, 1)]
    _refuse_collisions(path, slots)
    types = Counter(slot.board.name for slot in slots)
    return [
        replace(slot, label=f"{slot.label} #{number}") if types[slot.label] > 1 else slot
        for number, slot in enumerate(slots, 1)
    ]
