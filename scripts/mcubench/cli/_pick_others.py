"""Why the other choices fell out, and what was never measured."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import click

from mcubench.advice.choices import Choice
from mcubench.advice.selection import Ranking, Reason
from mcubench.catalogue.boards import all_boards
from mcubench.cli._pick_output import origin
from mcubench.present import units
from mcubench.present.terminal import print_table

_NAMES_SHOWN = 6
_ROWS_SHOWN = 6
_BEATEN = "beaten by another in every respect"


@dataclass(eq=False)
class _Other:
    """An algorithm of a library, by its nearest build."""

    choice: Choice
    why: str
    cause: str
    """`why` without its particulars."""
    is_near: bool = False
    """Only a limit on a figure or the licence is against it, so a looser one would admit it."""
    more_variants: int = 0


def _others(selection: Ranking, weaker: Sequence[Choice], every_variant: bool) -> list[_Other]:
    def distance(item: tuple[Choice, list[Reason]]) -> tuple[bool, int]:
        return bool(item[0].missing), len(item[1])

    builds = [_Other(one, f"beaten by {by._name}", _BEATEN) for one, by in selection.beaten]
    builds += [
        _Other(
            choice, ", ".join(map(str, reasons)), reasons[0].name, all(it.detail for it in reasons)
        )
        for choice, reasons in sorted(selection.excluded, key=distance)
    ]
    # An update has a choice for each hash, and its verifier is listed once.
    seen = {id(choice.record) for choice in (*selection.best, *weaker)}
    others: dict[object, _Other] = {}
    for other in builds:
        if id(record := other.choice.record) not in seen:
            seen.add(id(record))
            build = record.app, *(getattr(record, column) for column in record.contested)
            key = record.algorithm, build, every_variant and record.variant
            if others.setdefault(key, other) is not other:
                others[key].more_variants += 1
    return list(others.values())


def _nearest(others: Sequence[_Other]) -> list[_Other]:
    by_interest = sorted(others, key=lambda other: not other.is_near)
    return [other for other in others if other in by_interest[:_ROWS_SHOWN]]


def _by_cause(others: Sequence[_Other]) -> Iterator[str]:
    libraries: dict[str, dict[str, None]] = defaultdict(dict)
    for other in others:
        libraries[other.cause][other.choice.record.library] = None
    for cause, names in libraries.items():
        yield f"  {cause}: {', '.join(names)}"


def print_others(selection: Ranking, weaker: Sequence[Choice], every_variant: bool) -> None:
    others = _others(selection, weaker, every_variant)
    shown = others if every_variant else _nearest(others)
    rows = [
        [
            other.choice.record.algorithm,
            units.library_name(other.choice.record)
            + (f" (+{other.more_variants})" if other.more_variants else ""),
            other.why,
            origin(other.choice),
        ]
        for other in shown
    ]
    if rows:
        has_more = any(other.more_variants for other in shown)
        hint = " (+N more variants: --all shows them)" if has_more else ""
        print_table(f"Fell out{hint}:", ("algorithm", "library", "why", "source"), rows)
    if rest := [other for other in others if other not in shown]:
        click.echo(f"So did {len(rest)} more builds of these libraries, which --all lists:")
        click.echo("\n".join(_by_cause(rest)))


def unmeasured_line(missing: Mapping[str, Sequence[str]], board: str, has_tried: bool) -> str:
    names = [
        f"{app.removeprefix('pkg_')} ({first}{f' and {len(rest)} more' if rest else ''})"
        for app, (first, *rest) in missing.items()
    ]
    more = ", ..." if names[_NAMES_SHOWN:] else "."
    advice = ""
    if all_boards()[board].has_virtual and not has_tried:
        advice = " --measure runs them on the virtual board."
    return f"Never measured here: {', '.join(names[:_NAMES_SHOWN])}{more}{advice}"
