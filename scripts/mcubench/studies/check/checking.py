"""Sending Wycheproof's cases to a virtual board or a real one, and judging each answer."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from mcubench.build.images import Build
from mcubench.capture.conversation import Capture, capture
from mcubench.capture.emulated import EmulatedTarget
from mcubench.capture.fields import Pieces, encode_fields
from mcubench.capture.serial_port import Port, capture_once, open_port
from mcubench.capture.target import Request
from mcubench.errors import BenchError, NoFigures, UsageError
from mcubench.results.keys import grouped
from mcubench.results.lines import Line
from mcubench.results.provenance import without_paths
from mcubench.results.record import HARDWARE, UNKNOWN, Record
from mcubench.results.runs import blank_record
from mcubench.results.statuses import (
    DAMAGED,
    DOES_NOT_FIT,
    FAULT,
    HANG,
    INCONCLUSIVE,
    PANIC,
    UNSUPPORTED,
)
from mcubench.results.verdicts import subject_of
from mcubench.runner.measure import each_algorithm
from mcubench.runner.planner import Job, Selection, addon_jobs
from mcubench.studies.check import vectors
from mcubench.studies.check.coverage import algorithms_with_cases
from mcubench.studies.check.vectors import ACCEPTABLE, INVALID, VALID, Case, cases_of
from mcubench.studies.check.verdicts import FAILED, PASSED, CheckVerdict
from mcubench.virtual.emulators import start_board

# The add-on's settings.mk gives the board a buffer of 256 bytes.
_PIECE_BYTES = 240
_NO_MORE_CASES = b"."
_ACCEPTED, _REFUSED = "accepted", "refused"
_ATTEMPTS = 3
_UNCOMPRESSED = b"\4"

USUAL_BOARD = "nucleo-f446re"

_MOST_CRASHES = 10
_FRUITLESS_RUNS = 3


@dataclass(frozen=True)
class FailedCase:
    case: Case
    what: str


@dataclass
class Tally:
    """Of one operation."""

    waiting: list[Case]
    """Not yet answered. Those that are left at a regular end could not be taken."""
    counts: Counter[str] = field(default_factory=Counter)
    findings: list[FailedCase] = field(default_factory=list)
    is_finished: bool = False


@dataclass(frozen=True)
class _Interface:
    """What a `takes` line says."""

    sizes: Mapping[str, range]
    tag_bytes: int

    @staticmethod
    def of(line: Line) -> "_Interface":
        fields = line.fields
        tag_bytes = int(fields.pop("tag"))
        bounds = {name: text.split("-") for name, text in fields.items()}
        sizes = {name: range(int(least), int(most) + 1) for name, (least, most) in bounds.items()}
        return _Interface(sizes, tag_bytes)

    def _fitted(self, case: Case, name: str, value: bytes) -> bytes:
        size = self.sizes[name][-1]
        if case.is_on_curve_of_sec1 and name == "secret_key":
            return value.lstrip(b"\0").rjust(size, b"\0")
        if case.is_on_curve_of_sec1 and name == "public_key" and len(value) == size + 1:
            return value.removeprefix(_UNCOMPRESSED)
        return value

    def encode(self, case: Case) -> bytes | None:
        """None if it cannot take the case."""
        if not case.inputs or case.inputs.keys() != self.sizes.keys():
            return None
        values = {name: self._fitted(case, name, case.inputs[name]) for name in self.sizes}
        if case.tag_bytes not in (0, self.tag_bytes) or any(
            len(value) not in self.sizes[name] for name, value in values.items()
        ):
            return None
        return encode_fields(values.values())


def _fault_in(case: Case, is_accepted: bool, output: bytes) -> str:
    """Empty if the answer is right."""
    # A tag is checked by making it again, and it may be shortened.
    is_same = output.startswith(case.output) if case.operation == "mac" else output == case.output
    if case.expected == INVALID:
        is_accepted &= is_same or case.operation != "mac"
        return "accepts an invalid input" if is_accepted else ""
    if not is_accepted:
        return "refuses a valid input" if case.expected == VALID else ""
    return "" if is_same else "gives a wrong output"


class CaseStream:
    """It outlasts a run of the firmware, so that another can go on where that one has stopped."""

    def __init__(self) -> None:
        self.tallies: dict[tuple[str, str], Tally] = {}
        """By algorithm and operation, for those that the firmware has offered."""
        self.answers = 0
        self._cases: dict[str, list[Case]] = {}
        self._tally = Tally([])
        self._queue: deque[tuple[Case, bytes]] = deque()
        self._pieces = Pieces(_PIECE_BYTES)
        self._attempts = 0

    def _begin(self, line: Line) -> None:
        algorithm, operation = line.words[:2]
        if algorithm not in self._cases:
            self._cases[algorithm] = list(cases_of(algorithm))
        cases = [case for case in self._cases[algorithm] if case.operation == operation]
        self._tally = self.tallies.setdefault((algorithm, operation), Tally(cases))
        self._tally.is_finished = False
        interface = _Interface.of(line)
        encoded = ((case, interface.encode(case)) for case in self._tally.waiting)
        self._queue = deque((case, text) for case, text in encoded if text)

    def _settle(self, fault: str) -> None:
        case, _ = self._queue.popleft()
        self._tally.waiting.remove(case)
        self.answers += 1
        self._attempts = 0
        if fault:
            self._tally.findings.append(FailedCase(case, fault))
        else:
            self._tally.counts[ACCEPTABLE if case.expected == ACCEPTABLE else VALID] += 1

    def _judge(self, line: Line) -> None:
        outcome = line.words[2]
        if outcome in (_ACCEPTED, _REFUSED):
            output = bytes.fromhex(line.fields["out"])
            self._settle(_fault_in(self._queue[0][0], outcome == _ACCEPTED, output))
        elif outcome != DAMAGED:
            raise NoFigures(outcome, "the library needs more memory than this image gives it")
        elif self._attempts >= _ATTEMPTS:
            self._attempts = 0
            raise NoFigures(DAMAGED, "cases arrive damaged. Check the cable and the baud rate.")

    def reply(self, line: Line) -> bytes:
        if line.kind == "next":
            raise BenchError("the image measures time: it has not been built with ADDON=check")
        if line.kind == "more":
            return self._pieces.next()
        if line.kind == "takes":
            self._begin(line)
        elif line.kind == "answer" and self._queue:
            self._judge(line)
        else:
            return b""
        if not self._queue:
            self._tally.is_finished = True
            return _NO_MORE_CASES
        self._attempts += 1
        return self._pieces.first(self._queue[0][1])

    def blame(self, crash: NoFigures) -> bool:
        """Counts a crash against the case that the library was working on, if there is one."""
        has_case = bool(self._queue) and not self._pieces.unsent
        if has_case:
            self._settle(f"crashes ({crash.status})")
        self._queue.clear()
        return has_case


@dataclass(frozen=True)
class Checked:
    verdict: CheckVerdict
    findings: Sequence[FailedCase] = ()


def _converse(session: CaseStream, run: Callable[[], Capture]) -> Capture:
    """Runs the firmware again after a crash or a lost line, while that brings more answers."""
    crashes = fruitless = 0
    identity = None
    while True:
        answers = session.answers
        result = run()
        identity = result.identity or identity
        failure = result.failure
        if failure and failure.status in (FAULT, HANG, PANIC) and session.blame(failure):
            crashes += 1
        elif failure and failure.status in INCONCLUSIVE and identity:
            fruitless = fruitless + 1 if session.answers == answers else 0
        else:
            return replace(result, identity=identity)
        if crashes >= _MOST_CRASHES or fruitless >= _FRUITLESS_RUNS:
            return replace(result, identity=identity)


def _summary(findings: Sequence[FailedCase]) -> Iterator[str]:
    groups = grouped(findings, lambda it: (it.what, it.case.flaw, it.case.file))
    for (what, flaw, file), members in groups.items():
        numbers = ", ".join(str(it.case.number) for it in members)
        yield f"{what}{f' ({flaw})' if flaw else ''}: {file} {numbers}"


def _checked(blank: CheckVerdict, tally: Tally, failure: NoFigures | None) -> Checked:
    """A run that stopped early can fail, but not pass."""
    verdict = replace(
        blank,
        passed=tally.counts[vectors.VALID],
        failed=len(tally.findings),
        acceptable=tally.counts[vectors.ACCEPTABLE],
        not_taken=len(tally.waiting) if tally.is_finished else 0,
        findings="; ".join(_summary(tally.findings)),
        vectors=vectors.release(),
    )
    if failure and not tally.is_finished:
        verdict = replace(verdict, note=f"stopped early: {without_paths(failure.message)}")
        if not tally.findings:
            return Checked(replace(verdict, status=failure.status))
    if not verdict.passed + verdict.failed:
        return Checked(replace(verdict, status=UNSUPPORTED, note="it can take none of the cases"))
    return Checked(replace(verdict, verdict=FAILED if tally.findings else PASSED), tally.findings)


def _without_verdict(subject: Record, algorithm: str, failure: NoFigures) -> Checked:
    note = without_paths(failure.message)
    return Checked(
        CheckVerdict(**subject_of(subject), algorithm=algorithm, status=failure.status, note=note)
    )


def _verdicts(session: CaseStream, subject: Record, failure: NoFigures | None) -> list[Checked]:
    found = []
    for (algorithm, operation), tally in session.tallies.items():
        if tally.waiting or tally.counts or tally.findings:
            blank = CheckVerdict(**subject_of(subject), algorithm=algorithm, operation=operation)
            found.append(_checked(blank, tally, failure))
    # It has stopped between two operations, so those after it are missing.
    if failure and found and all(tally.is_finished for tally in session.tallies.values()):
        found.append(_without_verdict(subject, found[-1].verdict.algorithm, failure))
    return found


def _no_cases(subject: str) -> UsageError:
    known = ", ".join(algorithms_with_cases())
    return UsageError(f"Wycheproof has no cases for {subject}. It has them for {known}.")


def require_cases(algorithms: Sequence[str]) -> None:
    if lacking := [name for name in algorithms if name not in algorithms_with_cases()]:
        raise _no_cases(", ".join(lacking))


def check_jobs(selection: Selection) -> list[Job]:
    """One for each algorithm, so that a large library does not keep one core busy alone."""
    known = algorithms_with_cases()
    selection = replace(selection, boards=selection.boards or (USUAL_BOARD,))
    if not selection.apps and not selection.algorithms:
        selection = replace(selection, algorithms=tuple(known))
    jobs = addon_jobs(selection, "check", lambda algorithm: algorithm.name in known)
    require_cases(selection.algorithms)
    if not jobs:
        raise _no_cases("what these options choose on a virtual board")
    return [replace(job, algorithms=(name,)) for job in jobs for name in job.algorithms]


def _on_virtual_board(job: Job, build: Build, algorithm: str) -> list[Checked]:
    recipe, session = job.recipe, CaseStream()
    signs = recipe.application.algorithms[algorithm].signs
    image = build.image_for(algorithm, ("only", "verify") if signs else ("only",))

    def run() -> Capture:
        with start_board(recipe.board, image.path) as board:
            target = EmulatedTarget(recipe.board.name, board)
            result = capture(target, Request(algorithm), 1, reply=session.reply)
        if result.failure and result.failure.status == DOES_NOT_FIT:
            raise result.failure
        return result

    result = _converse(session, run)
    found = (
        _verdicts(session, blank_record(result.identity), result.failure) if result.identity else []
    )
    if not found:
        raise result.failure or NoFigures(UNSUPPORTED, "it has no operation that has cases")
    return found


def check_virtual(job: Job) -> Iterator[list[Checked]]:
    """The verdicts of one algorithm at a time. A failure costs only its own."""
    blank = replace(job.blank, library_version=job.recipe.application.version)
    checked = each_algorithm(job, lambda build, name: _on_virtual_board(job, build, name))
    for algorithm, found in checked:
        yield [_without_verdict(blank, algorithm, found)] if isinstance(found, NoFigures) else found


def check_port(
    port: Port, algorithm: str, expected: Mapping[str, str], *, is_hardware: bool
) -> list[list[Checked]]:
    """By algorithm. Without an `algorithm`, all that the flashed image has."""
    session = CaseStream()
    with open_port(port):
        port = port.pinned()

    def run() -> Capture:
        try:
            return capture_once(port, Request(algorithm), expected, reply=session.reply)
        except NoFigures as failure:
            return Capture(b"", failure=failure)

    result = _converse(session, run)
    found = []
    if result.identity:
        subject = blank_record(result.identity)
        if is_hardware and subject.source == UNKNOWN:
            subject = replace(subject, source=HARDWARE)
        found = _verdicts(session, subject, result.failure)
    if not found:
        nothing = f"the image has no {algorithm or 'algorithm'} that Wycheproof has cases for"
        raise BenchError(f"{port.url}: {result.failure or nothing}")
    return list(grouped(found, lambda it: it.verdict.algorithm).values())
