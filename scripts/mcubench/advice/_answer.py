"""The recommendation, and what stands beside it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from mcubench.advice.choices import Choice
from mcubench.advice.question import Question
from mcubench.advice.selection import PREFERENCES, Ranking, _costs, select

SECURITY_BITS = 128
_SHORT_LIST = 8
_NEARLY_AS_FAST = 1.1
_NOTABLE_BYTES = 1024


@dataclass(frozen=True)
class Answer:
    ranking: Ranking
    weaker: Sequence[Choice] = ()
    """Below the usual security, and better than the winner by what was preferred."""
    has_fallen_back: bool = False
    """Nothing with the usual security fits, so the ranking is of weaker ones."""

    @property
    def smaller(self) -> Choice | None:
        """A build that is nearly as fast as the winner, in much less flash."""
        winner, *others = self.ranking.best
        near = [
            choice
            for choice in others
            if (choice.time_us or 0) <= (winner.time_us or 0) * _NEARLY_AS_FAST
            and choice.flash_bytes is not None
            and choice.flash_bytes + _NOTABLE_BYTES <= (winner.flash_bytes or 0)
        ]
        return min(near, key=lambda choice: choice.flash_bytes or 0, default=None)

    @property
    def short_list(self) -> list[Choice]:
        """The winner, the ends of each trade-off, and then further algorithms and libraries."""
        best = self.ranking.best
        ends = [
            best[0],
            self.smaller,
            *(_least(best, place) for place in range(len(PREFERENCES))),
            next((it for it in best if it.algorithm.post_quantum), None),
            next((it for it in best if not it.algorithm.post_quantum), None),
        ]
        libraries = _firsts(best, lambda it: (it.algorithm.name, it.record.library))
        wanted = dict.fromkeys(id(it) for it in (*ends, *one_of_each(best), *libraries) if it)
        kept = list(wanted)[:_SHORT_LIST]
        return [choice for choice in best if id(choice) in kept]


def _least(choices: Sequence[Choice], place: int) -> Choice:
    return min(choices, key=lambda choice: _costs(choice)[place])


def _firsts(choices: Sequence[Choice], key: Callable[[Choice], object]) -> list[Choice]:
    first: dict[object, Choice] = {}
    for choice in choices:
        first.setdefault(key(choice), choice)
    return list(first.values())


def one_of_each(choices: Sequence[Choice]) -> list[Choice]:
    return _firsts(choices, lambda choice: choice.algorithm.name)


def with_usual_security(question: Question) -> Question:
    """Unless the user has said something about security."""
    is_told = question.min_security_bits is not None or question.allow_weak or question.algorithms
    return question if is_told else replace(question, min_security_bits=SECURITY_BITS)


def answer(question: Question, choices: Sequence[Choice]) -> Answer:
    every, usual = select(question, choices), with_usual_security(question)
    if usual == question:
        return Answer(every)
    strong = select(usual, choices)
    if not strong.best:
        return Answer(every, has_fallen_back=bool(every.best))
    first = PREFERENCES.index(question.prefer)
    bar = _costs(strong.best[0])[first]
    return Answer(strong, [choice for choice in every.best if _costs(choice)[first] < bar])
