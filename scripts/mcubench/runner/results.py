"""What came of a job, for the summary and the exit status."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mcubench.errors import NoFigures
from mcubench.records.record import Record
from mcubench.records.statuses import CHECK_FAILED, DAMAGED, DOES_NOT_FIT, EXPECTED
from mcubench.store.current import current_records
from mcubench.store.folder import Stored


@dataclass(frozen=True)
class Problem:
    subject: str
    algorithms: tuple[str, ...]
    status: str
    cause: str
    log: Path | None
    is_expected: bool


@dataclass(frozen=True)
class Result:
    subject: str
    stored: Stored | None
    failures: Mapping[str, NoFigures]
    """By algorithm, with messages in full: the stored ones lack this machine's paths."""
    known_to_fail: frozenset[str] = frozenset()
    """Algorithms whose failed check is a documented finding, not an error of this run."""

    @cached_property
    def records(self) -> list[Record]:
        return current_records([self.stored.reading]) if self.stored else []

    def _cause(self, failed: Record) -> str:
        """The firmware gives none for a message that is too long for the board."""
        if failed.note or failed.status != DOES_NOT_FIT:
            return failed.note
        rows = [row for row in self.records if row.algorithm == failed.algorithm]
        longest = max((row.message_bytes or 0 for row in rows if row.ok), default=0)
        if 0 < longest < (failed.message_bytes or 0):
            return f"Only messages of up to {longest:,} bytes were measured"
        return ""

    def problems(self) -> list[Problem]:
        """One for each cause, with the algorithms that it hit."""
        causes = {
            name: (failure.status, failure.message) for name, failure in self.failures.items()
        }
        for record in self.records:
            is_explained = record.status == DAMAGED and "" in self.failures
            if not record.ok and not is_explained:
                causes.setdefault(record.algorithm, (record.status, self._cause(record)))

        hit: dict[tuple[str, str, bool], list[str]] = {}
        for algorithm, (status, cause) in causes.items():
            is_known = status == CHECK_FAILED and algorithm in self.known_to_fail
            hit.setdefault((status, cause, is_known or status in EXPECTED), []).append(algorithm)
        log = self.stored.path if self.stored else None
        return [
            Problem(self.subject, tuple(filter(None, algorithms)), status, cause, log, is_expected)
            for (status, cause, is_expected), algorithms in hit.items()
        ]
