"""Every choice: in tables for `--all`, and as JSON for scripts."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

import click

from mcubench.report import units
from mcubench.report.export import row_values
from mcubench.report.legend import source_lines
from mcubench.report.table import TextTable, print_in_parts
from mcubench.results.record import Record
from mcubench.results.statuses import OK
from mcubench.studies.advice.asking import Advice
from mcubench.studies.advice.choices import Choice
from mcubench.studies.advice.doubts import doubts
from mcubench.studies.advice.question import UPDATE
from mcubench.studies.advice.ranking import ALTERNATIVES, Rated
from mcubench.studies.advice.suit import profile_of
from mcubench.studies.advice.update import Update
from mcubench.studies.advice.wording import namer, why_passed_over

_SIZES = ("stack", "flash", "ram", "heap", "verify_flash", "verify_ram")


def _origin(choice: Choice) -> str:
    record, sized = choice.record, choice.sized
    origin = " + ".join(dict.fromkeys(map(units.origin, choice.rows)))
    if sized is record:
        return origin
    compiler = "" if sized.compiler == record.compiler else f", {sized.compiler}"
    return f"{origin} (sizes: {units.origin(sized)}{compiler})"


def _cells(choice: Choice) -> dict[str, str]:
    update = choice if isinstance(choice, Update) else None
    time = units.duration(choice.time_us) if update else units.time_or_status(choice.record)
    return {
        "algorithm": choice.record.algorithm,
        "library": units.library_name(choice.record),
        "SHA-256": units.library_name(update.hashing.record) if update else "",
        "time": time if choice.record.ok else "",
        "flash": units.count(choice.flash_bytes),
        "RAM": units.count(choice.ram_bytes),
    }


def _in_full(advice: Advice, choice: Choice) -> dict[str, str]:
    return _cells(choice) | {
        "signature": units.count(choice.signature_bytes),
        "security": units.security(choice.algorithm),
        "sent": units.count(choice.record.sent_bytes),
        "received": units.count(choice.record.received_bytes),
        "SUIT profile": (profile_of(choice.record.algorithm) or "none")
        if isinstance(choice, Update)
        else "",
        "licence": choice.licence,
        "Wycheproof": advice.verdicts.conformance(choice.record).verdict,
        "timing": advice.verdicts.timing(choice.record).verdict,
        "source": _origin(choice),
    }


def _left_out(advice: Advice) -> Iterator[tuple[Choice, str]]:
    ranking, name = advice.ranking, namer(advice.choices)
    for it, better in (*((it, None) for it in ranking.passed_over), *ranking.rest):
        if it.against or not better:
            why = "; ".join(risk.words for risk in it.against)
            yield it.choice, why or why_passed_over(it, ranking.best[0])
        else:
            yield it.choice, f"beaten by {name(better.choice)}"
    yield from ((choice, ", ".join(map(str, reasons))) for choice, reasons in ranking.excluded)


def print_everything(advice: Advice) -> None:
    best = [_in_full(advice, it.choice) for it in advice.ranking.best]
    others = [_cells(it) | {"why": why, "source": _origin(it)} for it, why in _left_out(advice)]
    for title, rows in (
        ("The good choices. Sizes are in bytes, security in bits", best),
        ("Left out", others),
    ):
        if rows:
            table = TextTable.of(rows, title).without_empty_columns()
            print_in_parts(table, repeated=table.header.index("library") + 1)
    click.echo(f"\nFigures from {advice.origin}.")
    shown = (record for choice in advice.choices for record in (*choice.rows, choice.sized))
    for line in source_lines(advice.errors, shown):
        click.echo(line)
    for app, algorithms in advice.gaps.items():
        click.echo(f"Not measured: {app}: {', '.join(algorithms)}")


def _as_row(advice: Advice, choice: Choice) -> Record:
    """An update has no row of its own, so it gets its sums."""
    if not isinstance(choice, Update):
        sizes = {f"{name}_bytes": getattr(choice.sized, f"{name}_bytes") for name in _SIZES}
        return replace(choice.record, **sizes)
    return replace(
        choice.record.without_figures(OK, "the sum of its parts"),
        operation=UPDATE,
        message_bytes=advice.question.message_bytes,
        median_us=choice.time_us,
        flash_bytes=choice.flash_bytes,
        log="",
    )


def _values(advice: Advice, choice: Choice) -> dict[str, object]:
    whole = choice.footprint
    values = row_values(advice.errors, _as_row(advice, choice)) | {
        "licence": choice.licence,
        "conformance": advice.verdicts.conformance(choice.record).verdict,
        "timing": advice.verdicts.timing(choice.record).verdict,
        "library_flash_bytes": choice.flash_bytes,
        "library_ram_bytes": choice.ram_bytes,
        "firmware_flash_bytes": whole and whole.flash_bytes,
        "firmware_ram_bytes": whole and whole.ram_bytes,
        "firmware_heap_bytes": whole and whole.heap_bytes,
    }
    if isinstance(choice, Update):
        values["parts"] = [row_values(advice.errors, row) for row in choice.rows]
    return values


def as_json(advice: Advice, *, is_complete: bool, **more: object) -> str:
    ranking = advice.ranking

    def listed(rated: Sequence[Rated]) -> list[dict[str, object]]:
        return [_values(advice, it.choice) | {"risks": [r.words for r in it.risks]} for it in rated]

    misses = [] if ranking.best else ranking.nearest_misses[:ALTERNATIVES]
    passed_over = ranking.passed_over if is_complete else ranking.notable_passed_over
    margin = advice.errors.of_board(advice.question.board).margin
    answer = {
        "recommendation": next(iter(listed(ranking.best[:1])), None),
        "alternatives": listed(ranking.best[1:] if is_complete else ranking.alternatives),
        "passed_over": listed(passed_over),
        "nearest_misses": [
            _values(advice, choice) | {"reasons": list(map(str, reasons))}
            for choice, reasons in misses
        ],
        "warnings": list(doubts(advice.question, ranking, margin)),
    }
    if size := advice.question.operation == UPDATE and advice.question.message_bytes:
        answer["riot_suit"] = [
            {
                "variant": it.whole.variant,
                "source": it.whole.source,
                "median_us": it.time_us("check-update", size),
                "makefile_lines": list(it.makefile_lines()),
            }
            for it in advice.suits
        ]
    return json.dumps({**answer, **more}, indent=2)
