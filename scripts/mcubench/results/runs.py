"""From a log's intact lines to records. A row with a damaged or missing line gets no figure.

A token does not settle which build a line belongs to: older firmware gives different images the
same one. A log that is cut and followed by another then reads like one run that has lost lines.
"""

import math
import re
import statistics
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Any

from mcubench.results.lines import Line, intact_lines, intact_lines_of
from mcubench.results.record import HARDWARE, NATIVE, UNKNOWN, VIRTUAL, Record
from mcubench.results.statuses import CHECK_FAILED, DAMAGED, OK, shortfall

# A virtual board's unique ID is this, then the version of its model.
_VIRTUAL_ID = b"mcubench"

NAMING_KINDS = ("start", "end")
_CHANGES_IN_A_RUN = ("rows", "us", "flash")

_STATISTICS = ("min", "median", "mean", "max")
_ROUNDING_US = 0.002
PERCENTILE_RUNS = 100
_NUMBER = re.compile(r"\d{1,20}(\.\d{1,9})?")

_RowName = tuple[str, str]
"""An algorithm and a step, such as `sign:16`."""


def _source(board: str, chip_id: bytes) -> str:
    if board in ("native", "native32", "native64"):
        return NATIVE
    if chip_id.startswith(_VIRTUAL_ID):
        return VIRTUAL
    # Other emulators answer with zeros, or with one word over and over.
    repeats = chip_id[4:] == chip_id[:-4] if len(chip_id) > 4 else len(set(chip_id)) <= 1
    return UNKNOWN if repeats else HARDWARE


def blank_record(fields: Mapping[str, str]) -> Record:
    """What all rows of a run share. Raises KeyError or ValueError if a field is missing or bad."""
    chip_id = bytes.fromhex(fields["id"])
    source = _source(fields["board"], chip_id)
    flash_settings = fields.get("flash", "")
    if not re.fullmatch(r"\d{1,10}", fields["hz"]):
        raise ValueError(fields["hz"])
    return Record(
        board=fields["board"],
        unit=fields["id"] if source == HARDWARE else "",
        clock_mhz=int(fields["hz"]) / 1e6 or None,
        board_config=fields["config"],
        source=source,
        firmware=fields["firmware"],
        compiler=fields["compiler"],
        library=fields["library"],
        library_version=fields["version"],
        variant=fields["variant"],
        algorithm="",
        operation="",
        status="",
        app=fields["app"],
        riot_version=fields["riot"],
        flash_settings=f"0x{flash_settings}" if flash_settings.strip("0") else "",
        model_version=int.from_bytes(chip_id[8:], "little") if source == VIRTUAL else None,
    )


def _build(line: Line) -> dict[str, str]:
    return {name: value for name, value in line.fields.items() if name not in _CHANGES_IN_A_RUN}


def disagreement(start: Line, end: Line) -> str:
    """Such as `variant=default and variant=O3`. Empty if they name one build."""
    one, other = _build(start), _build(end)
    names = [name for name in one | other if one.get(name) != other.get(name)]
    sides = (" ".join(f"{name}={side.get(name, '')}" for name in names) for side in (one, other))
    return " and ".join(sides) if names else ""


def own_disagreement(run: list[Line]) -> str:
    has_both = bool(run) and (run[0].kind, run[-1].kind) == NAMING_KINDS
    return disagreement(run[0], run[-1]) if has_both else ""


def _may_follow(before: Line, line: Line) -> bool:
    if before.kind in ("end", "ready") or line.kind in ("start", "ready"):
        return False
    return line.token == before.token and line.sequence > before.sequence


def apparent_runs(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """One token's lines, counting up. A `start` can only come first, and an `end` last.

    Another line may come twice in a row: it is repeated, or two runs meet at a line they share.
    """
    run: list[Line] = []
    for line in lines:
        is_repeat = bool(run) and line == run[-1]
        if is_repeat and line.kind in NAMING_KINDS:
            continue
        if run and not is_repeat and not _may_follow(run[-1], line):
            yield run
            run = []
        run.append(line)
    if run:
        yield run


def without_repeats(run: list[Line]) -> list[Line]:
    return [line for line, _ in groupby(run)]


def unbroken_from_ends(run: list[Line]) -> list[Line]:
    """Its lines that reach its `start` or its `end` with no line missing or repeated on the way."""
    breaks = [
        index
        for index, (before, line) in enumerate(pairwise(run), 1)
        if line.sequence != before.sequence + 1
    ]
    if not breaks:
        return run
    head = run[: breaks[0]] if run[0].kind == "start" else []
    tail = run[breaks[-1] :] if run[-1].kind == "end" else []
    return head + tail


@dataclass(frozen=True)
class Collisions:
    """What a whole log shows of builds that share a token."""

    tokens: set[int]
    crossed: dict[Line, str]
    """A `start` and the next `end` of its token, where they disagree, each with how."""


def find_collisions(naming_lines: Iterable[Line]) -> Collisions:
    found = Collisions(set(), {})
    latest: dict[int, Line] = {}
    for line in naming_lines:
        before = latest.get(line.token, line)
        if how := disagreement(before, line):
            found.tokens.add(line.token)
            if (before.kind, line.kind) == NAMING_KINDS:
                found.crossed.update({before: how, line: how})
        latest[line.token] = line
    return found


@dataclass(frozen=True)
class Run:
    records: list[Record]
    problem: str
    """What was lost without even leaving a row behind, if anything."""


def split_runs(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """A run is one token's lines, counting up. A board that reboots counts from 0 again.

    Lines between a `start` and an `end` of different builds belong to neither.
    """
    for run in map(without_repeats, apparent_runs(lines)):
        parts = [run[:1], run[1:-1], run[-1:]] if own_disagreement(run) else [run]
        yield from filter(None, parts)


def _number(text: str) -> str:
    if not _NUMBER.fullmatch(text):
        raise ValueError(text)
    return text


def _check_agreement(figures: dict[str, Any], tick_hz: int) -> None:
    """A row's line must fit its samples and the board's timer, or they are of different runs."""
    low, median, mean, high = (figures[f"{name}_us"] for name in _STATISTICS)
    if not (figures["runs"] and low <= median <= high and low <= mean <= high):
        raise ValueError("the figures contradict each other")
    if samples := figures["samples_us"]:
        ends = (low, min(samples)), (high, max(samples))
        if not all(math.isclose(*pair, abs_tol=_ROUNDING_US) for pair in ends):
            raise ValueError("the samples are of another run")
    if "max_cycles" in figures:
        by_cycles = figures["max_cycles"] * 1e6 / tick_hz
        if not math.isclose(high, by_cycles, rel_tol=0.01, abs_tol=_ROUNDING_US):
            raise ValueError("the row is of a board with another clock")


def _figures(line: Line, ticks: list[int], tick_hz: int) -> dict[str, Any]:
    fields = line.fields
    runs = int(_number(fields["runs"]))
    if ticks and len(ticks) != runs:
        raise ValueError("samples are missing")
    figures: dict[str, Any] = {
        "runs": runs,
        "stack_bytes": int(_number(fields["stack"])),
        **{
            f"{name}_bytes": int(_number(fields[name])) if name in fields else None
            for name in ("heap", "sent", "received")
        },
        "samples_us": tuple(tick * 10**9 // tick_hz / 1000 for tick in ticks),
    }
    for unit, kind in (("us", float), ("cycles", int)):
        if unit == "us" or unit in fields:
            for name, text in zip(_STATISTICS, fields[unit].split("/"), strict=True):
                if (name, text) == ("median", "-"):  # more runs than the firmware keeps
                    middle = (statistics.median_low(ticks) + statistics.median_high(ticks)) // 2
                    text = str(middle * 10**9 // tick_hz / 1000 if unit == "us" else middle)
                figures[f"{name}_{unit}"] = kind(_number(text))
    _check_agreement(figures, tick_hz)
    if len(ticks) >= PERCENTILE_RUNS:
        figures["p95_us"] = sorted(figures["samples_us"])[math.ceil(0.95 * len(ticks)) - 1]
    return figures


def row_record(blank: Record, name: _RowName, **columns: Any) -> Record:
    algorithm, step = name
    operation, _, size = step.partition(":")
    size_bytes = int(size) if re.fullmatch(r"\d{1,10}", size) else None
    return replace(
        blank, algorithm=algorithm, operation=operation, message_bytes=size_bytes, **columns
    )


def missing_memory(line: Line) -> str:
    """A row's note, if the firmware says what it lacks."""
    if count := line.fields.get("heap_missing"):
        return f"{shortfall({'RAM': int(count)}, is_exact=False)}, for the heap"
    if count := line.fields.get("message_missing"):
        return f"{shortfall({'RAM': int(count)})}, for the message"
    return ""


def _rows(lines: list[Line], tick_hz: int) -> dict[_RowName, dict[str, Any]]:
    lost = {"status": DAMAGED, "note": "a line of this row is damaged or missing"}
    rows: dict[_RowName, dict[str, Any]] = {}
    ticks: dict[_RowName, list[int]] = defaultdict(list)
    for line in lines:
        if line.kind not in ("next", "sample", "row") or len(line.words) < 2:
            continue
        algorithm, *words = line.words
        name = (algorithm, words[0])
        try:
            if line.kind == "next":
                for step in words:
                    rows.setdefault((algorithm, step), lost)
                    ticks.pop((algorithm, step), None)
            elif line.kind == "sample":
                rows.setdefault(name, lost)
                ticks[name].append(int(_number(words[1])))
            elif words[1] == OK:
                rows[name] = {"status": OK, **_figures(line, ticks.pop(name, []), tick_hz)}
            else:
                rows[name] = {"status": words[1], "note": missing_memory(line)}
        except (IndexError, KeyError, ValueError, ZeroDivisionError):
            rows.setdefault(name, lost)

    # A library that fails one check has not earned its other figures.
    failed = {algorithm for (algorithm, _), row in rows.items() if row["status"] == CHECK_FAILED}
    return {
        name: {"status": CHECK_FAILED} if name[0] in failed else row for name, row in rows.items()
    }


def _count_rows(lines: list[Line]) -> int:
    return len({line for line in lines if line.kind == "row"})


def _spliced(disagreement: str) -> Run:
    return Run([], f"two runs are spliced, of {disagreement}: their rows cannot be told apart")


def read_run(lines: list[Line]) -> Run:
    if disagreement := own_disagreement(lines):
        return _spliced(disagreement)
    lines = without_repeats(lines)
    row_count = _count_rows(lines)
    ends = [line for line in lines if line.kind in NAMING_KINDS]
    try:
        fields = ends[-1].fields
        blank = blank_record(fields)
        rows = _rows(lines, int(_number(fields["tick_khz"])) * 1000)
        sent = int(_number(fields["rows"]))
    except (IndexError, KeyError, ValueError):
        lost = f"{row_count} rows have lost both lines that name their board" if row_count else ""
        return Run([], lost)

    problem = ""
    if ends[-1].kind != "end":
        problem = f"a run of {blank.app} has no end line"
    elif sent > len(rows):
        problem = f"{sent - len(rows)} of the {sent} rows of a run of {blank.app} are missing"
    return Run([row_record(blank, name, **columns) for name, columns in rows.items()], problem)


def _read_vouched(lines: list[Line], collisions: Collisions, is_asked_for: bool) -> Run:
    """Past a missing line another run may have begun, unless something shows that it has not."""
    ends = [line for line in lines if line.kind in NAMING_KINDS]
    if not ends or own_disagreement(lines):
        return read_run(lines)
    if len(ends) == 1 and ends[0] in collisions.crossed:
        return _spliced(collisions.crossed[ends[0]])
    if (len(ends) == 2 or is_asked_for) and lines[0].token not in collisions.tokens:
        return read_run(lines)

    vouched = unbroken_from_ends(lines)
    run = read_run(vouched)
    if left_out := _count_rows(lines) - _count_rows(vouched):
        problem = f"{left_out} rows lie beyond a break in the log, and may be another build's"
        return replace(run, problem=problem)
    return run


def read_runs(log: bytes, tokens: Container[int] | None = None) -> list[Run]:
    """The runs in a log, or only those with one of `tokens`, which the host chose for them."""
    collisions = find_collisions(intact_lines_of(log, *NAMING_KINDS))
    return [
        _read_vouched(lines, collisions, is_asked_for=tokens is not None)
        for lines in apparent_runs(intact_lines(log))
        if tokens is None or lines[0].token in tokens
    ]
