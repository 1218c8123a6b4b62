"""Where a recommendation could be wrong."""

from collections.abc import Iterator

from mcubench.advice.choices import Choice
from mcubench.advice.question import Question
from mcubench.advice.selection import TOO_SLOW, Ranking
from mcubench.present import units
from mcubench.records.record import VIRTUAL


def _could_cross(choice: Choice, limit_us: float, error: float) -> bool:
    """An error is the model's excess over hardware, as a part of the hardware's time."""
    time = choice.time_us or 0
    return time / (1 + error) <= limit_us and time >= limit_us * (1 - error)


def _about_the_model(limit_us: float, selection: Ranking, error: float | None) -> Iterator[str]:
    only_slow = [
        choice
        for choice, reasons in selection.excluded
        if [reason.name for reason in reasons] == [TOO_SLOW]
    ]
    warned = set()
    for choice in (*selection.best, *only_slow):
        if choice.record.source != VIRTUAL:
            continue
        if error is None:
            yield (
                f"the virtual {choice.record.board} is not validated, so a real one may fall on "
                "either side of the time limit. Measure on the board."
            )
            return
        case = choice.record.app, choice.record.algorithm, choice in only_slow
        if case not in warned and _could_cross(choice, limit_us, error):
            warned.add(case)
            yield (
                f"{choice._name} takes {units.duration(choice.time_us)}: the "
                f"limit of {units.duration(limit_us)} is within a virtual board's error "
                f"(worst {error:.1%}) when the compiler or layout may differ, so a real one may "
                f"{'meet' if choice in only_slow else 'miss'} it. Measure on the board."
            )


def doubts(question: Question, selection: Ranking, worst_error: float | None) -> Iterator[str]:
    """`worst_error` is the virtual board's, for the same binary or another build, as a fraction.

    It is None if the board is not validated.
    """
    limit_us = question.max_time_us
    if limit_us is not None:
        yield from _about_the_model(limit_us, selection, worst_error)
    for choice in selection.best:
        record, name = choice.record, units.build_name(choice.record)
        if limit_us is not None and len(choice._rows) == 1 and (record.max_us or 0) > limit_us:
            yield (
                f"{name} meets the time limit with its median, but the slowest of its "
                f"{record.runs} runs took {units.duration(record.max_us)}."
            )
        if record.is_doubtful:
            yield f"{name} is {record.note}."
    for winner in selection.best[:1]:
        algorithm = winner.algorithm
        if algorithm.security_bits is None:
            yield f"nothing is known about the security of {algorithm.name}."
        elif algorithm.weak or algorithm.security_bits == 0:
            yield f"{algorithm.name} is weak or broken. Use it only where a protocol demands it."
        if algorithm.caution:
            yield f"with {algorithm.name}, {algorithm.caution}."
