"""updates.md: what RIOT's own check of an update costs, beside what `pick` recommends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mcubench.errors import UsageError
from mcubench.report import markdown, units
from mcubench.report.legend import source_legend
from mcubench.report.table import TextTable
from mcubench.results import choosing
from mcubench.results.keys import grouped
from mcubench.results.load import Results
from mcubench.results.record import Record
from mcubench.studies.advice.asking import advice_from
from mcubench.studies.advice.question import UPDATE, Question
from mcubench.studies.advice.ranking import Rated
from mcubench.studies.advice.suit import ADAPTER, RiotSuit, riot_suits
from mcubench.studies.advice.update import Update
from mcubench.studies.advice.verdicts import Verdicts
from mcubench.studies.advice.wording import namer

PAGE = "updates.md"
IMAGE_KB = 200

_IMAGE_BYTES = IMAGE_KB * 1024
_FEATURED = "thingsat-up4"

_METHOD = (
    f"Every time is for an image of {IMAGE_KB} KB in the chip's flash, and is extrapolated from "
    "smaller ones. Downloading, writing and reading an external flash are not counted. Sizes are "
    "in bytes: what the code adds to a firmware, and its static RAM, stack and heap together."
)
_ABOUT_RIOT = (
    "RIOT's SUIT checks an envelope from RIOT's own tools, which has it hash the image twice. It "
    "verifies only Ed25519, through one of libcose's back ends. The first row is RIOT's default. "
    f"Monocypher also needs the file `{ADAPTER}` of mcubench."
)
_ABOUT_OURS = (
    "These are the answers of `mcubench pick --operation update`. Each hashes the image once and "
    "verifies one signature, and `--emit` writes it out. None of them reads a SUIT manifest, so "
    "the version and the kind of device are yours to check."
)


@dataclass(frozen=True)
class _OnBoard:
    suits: Sequence[RiotSuit]
    results: Results
    verdicts: Verdicts

    @property
    def name(self) -> str:
        return units.board_name(self.suits[0].whole)

    def answer(self, algorithm: str = "", *, post_quantum: bool = False) -> Rated | None:
        row = self.suits[0].whole
        question = Question(row.board, UPDATE, _IMAGE_BYTES, row.clock_mhz, row.board_config)
        named = (algorithm,) if algorithm else ()
        question = replace(question, algorithms=named, post_quantum=post_quantum)
        try:
            return next(iter(advice_from(self.results, question, self.verdicts).ranking.best), None)
        except UsageError:  # the folder has no such primitives
            return None


def _total(suit: RiotSuit) -> float:
    return suit.time_us("check-update", _IMAGE_BYTES)


def _riot_row(suit: RiotSuit) -> dict[str, str]:
    steps = {"parse": "parse-manifest", "verify": "verify-manifest", "hash": "hash-image"}
    return {
        "build": suit.whole.variant,
        **{name: units.duration(suit.time_us(it, _IMAGE_BYTES)) for name, it in steps.items()},
        "together": units.duration(_total(suit)),
        "flash": units.count(suit.whole.flash_bytes),
        "RAM": units.count(choosing.ram_needed(suit.whole)),
        "lines for the Makefile": "; ".join(suit.makefile_lines()),
        "source": units.origin(suit.whole),
    }


def _name(it: Rated) -> str:
    return namer([it.choice])(it.choice)


def _sources(rows: Sequence[Record]) -> str:
    return ", ".join(dict.fromkeys(row.source for row in rows))


def _answer_row(wish: str, it: Rated) -> dict[str, str]:
    update = it.choice
    assert isinstance(update, Update)
    return {
        "for": wish,
        "choice": _name(it),
        "verify": units.duration(update.verifying_us),
        "hash": units.duration(update.hashing_us),
        "together": f"{units.duration(update.time_us)} ({_sources(update.rows)})",
        "flash": units.count(update.flash_bytes),
        "RAM": units.count(update.ram_bytes),
        "licence": update.licence,
        "but": "; ".join(risk.words for risk in it.risks),
    }


def _in_detail(board: _OnBoard) -> Iterator[str]:
    usual, fastest, best = board.suits[0], min(board.suits, key=_total), board.answer()
    text = f"On {board.name}, RIOT's own check takes **{units.duration(_total(usual))}**"
    text += f" as {usual.whole.variant}" if any(usual.makefile_lines()) else ""
    if fastest is not usual:
        text += f", or {units.duration(_total(fastest))} in its fastest build"
    if best:
        what = "The best choice, which has risks," if best.hazards else "The best safe choice"
        text += f". {what} takes **{units.duration(best.choice.time_us)}**"
    yield f"{text}. The figures are {_sources([usual.whole])}: see [their sources](#sources)."
    yield _METHOD
    yield from (f"## RIOT's SUIT on {markdown.escape(board.name)}", _ABOUT_RIOT)
    yield markdown.show(TextTable.of(map(_riot_row, board.suits)).without_empty_columns())
    answers = {
        "any key": best,
        "RIOT's Ed25519 key": board.answer("ed25519"),
        "post-quantum": board.answer(post_quantum=True),
    }
    if rows := [_answer_row(wish, it) for wish, it in answers.items() if it]:
        yield from (f"## The best choices on {markdown.escape(board.name)}", _ABOUT_OURS)
        yield markdown.show(TextTable.of(rows).without_empty_columns())


def _in_brief(board: _OnBoard) -> dict[str, str]:
    usual, fastest, best = board.suits[0], min(board.suits, key=_total), board.answer()
    return {
        "board": board.name,
        "RIOT's default": "" if any(usual.makefile_lines()) else units.duration(_total(usual)),
        "RIOT's fastest": f"{units.duration(_total(fastest))} ({fastest.whole.variant})",
        "pick's answer": units.duration(best.choice.time_us) if best else "",
        "which is": _name(best) if best else "",
        "source": _sources([usual.whole, *(best.choice.rows if best else ())]),
    }


def render(results: Results) -> dict[str, str]:
    if not (suits := riot_suits(results.records)):
        return {}
    rows = grouped(results.records, lambda row: row.board)
    verdicts = Verdicts(results.folder, reads_raw=True)
    boards = [
        _OnBoard(own, replace(results, records=rows[own[0].whole.board]), verdicts)
        for _, own in sorted(grouped(suits, lambda it: units.board_name(it.whole)).items())
    ]
    blocks = list(_in_detail(min(boards, key=lambda it: it.name != _FEATURED)))
    if len(boards) > 1:
        table = TextTable.of(map(_in_brief, boards)).without_empty_columns()
        blocks += ["## On each board", markdown.show(table)]
    blocks += ["## Sources", source_legend(results.errors, (it.whole for it in suits))]
    return {PAGE: markdown.page("Checking a firmware update", *blocks)}
