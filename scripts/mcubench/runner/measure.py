"""Carrying out one job: build, run each algorithm, and gather one log with its provenance."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from mcubench.build.images import Build, Image, build_firmware, memory_figures, suites_for
from mcubench.build.recipe import DEFAULT_MESSAGE_MAX, RIOT, Recipe, naming
from mcubench.capture.conversation import Capture
from mcubench.capture.target import Request
from mcubench.catalogue.applications import Application
from mcubench.catalogue.boards import Board
from mcubench.catalogue.firmwares import find_firmware
from mcubench.errors import NoFigures
from mcubench.results.choosing import description_of
from mcubench.results.entries import Entry, current_records, step_name
from mcubench.results.inputs import application_inputs, board_inputs
from mcubench.results.lines import fields_of, intact_lines_of
from mcubench.results.provenance import Failure, Provenance, without_paths
from mcubench.results.record import HARDWARE, VIRTUAL, Key, Record
from mcubench.results.runs import blank_record
from mcubench.results.statuses import (
    BUILD_FAILED,
    CHECK_FAILED,
    DAMAGED,
    DOES_NOT_FIT,
    EXPECTED,
    OK,
    SKIPPED,
    SPLIT,
    STACK_OVERFLOW,
    shortfall,
)
from mcubench.results.store import Stored
from mcubench.results.verdicts import BuildCheck
from mcubench.runner.boardless import with_instructions
from mcubench.runner.confirming import rejections
from mcubench.runner.planner import LONGEST_SIGNING_S, Job

T = TypeVar("T")

Executor = Callable[[Job, Build, Image, Request], Capture]
"""Gets an image to run somewhere and captures one request. It may raise `NoFigures`."""

_SETUP_COLUMNS = (*Key._fields[:-3], "app")


def _attempt(step: Callable[..., T], *arguments: object) -> T | NoFigures:
    try:
        return step(*arguments)
    except NoFigures as failure:
        return failure


def each_algorithm(
    job: Job, work: Callable[[Build, str], T], obstacle: NoFigures | None = None
) -> Iterator[tuple[str, T | NoFigures]]:
    """What `work` gives for each algorithm, or why it gave nothing.

    A failure costs only its own algorithm. That of a build costs those that it was for, and an
    `obstacle` that is known beforehand costs all.
    """
    builds: dict[str, Build | NoFigures] = {}
    for algorithm in job.algorithms:
        recipe = job.recipe.for_algorithm(algorithm)
        if recipe.algorithm not in builds:
            builds[recipe.algorithm] = obstacle or _attempt(build_firmware, recipe)
        build = builds[recipe.algorithm]
        yield algorithm, build if isinstance(build, NoFigures) else _attempt(work, build, algorithm)


def inputs_of(job: Job, builds: Iterable[Build]) -> dict[str, str]:
    recipe = job.recipe
    application = recipe.application
    inputs = board_inputs(recipe.board, recipe.board_config) if job.source == VIRTUAL else {}
    for build in {build.folder: build for build in builds}.values():
        version = fields_of(build.identity().split()).get("version", "")
        option = application.variants[recipe.variant].option
        inputs |= application_inputs(application, version, option, build.own_files)
    return dict(sorted(inputs.items()))


@dataclass
class Outcome:
    job: Job
    builds: list[Build] = field(default_factory=list)
    captures: list[Capture] = field(default_factory=list)
    failures: dict[str, NoFigures] = field(default_factory=dict)
    figures: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def build(self) -> Build | None:
        return self.builds[-1] if self.builds else None

    def _setup(self) -> dict[str, Any]:
        """The key columns, from the best source that there is: the board, the build, the job."""
        for capture in self.captures:
            if capture.identity:
                blank = blank_record(capture.identity)
                return {name: getattr(blank, name) for name in _SETUP_COLUMNS}
        built = fields_of(self.build.identity().split()) if self.build else {}
        blank = replace(
            self.job.blank,
            compiler=built.get("compiler", self.job.blank.compiler),
            library_version=built.get("version", ""),
            variant=built.get("variant") or naming(self.job.recipe).label,
        )
        return {name: getattr(blank, name) for name in _SETUP_COLUMNS if name != "unit"}

    def _failure(self, name: str, error: NoFigures) -> Failure:
        rows = self.job.recipe.application.algorithms[name].rows(self.job.request.sizes)
        message = without_paths(error.message)
        return Failure(name, error.status, message, [step_name(*row) for row in rows])

    def entry(self) -> Entry:
        ratios = (capture.clock_ratio for capture in self.captures if capture.clock_ratio)
        provenance = Provenance(
            tokens=[token for capture in self.captures for token in capture.tokens],
            build=dict(self.build.provenance) if self.build else {},
            described=description_of(self.job.recipe.application),
            figures=with_instructions(self.figures, self.captures),
            clock_ratio=next(ratios, None),
            setup=self._setup() if self.failures else {},
            failures=[self._failure(name, error) for name, error in self.failures.items()],
            inputs=inputs_of(self.job, self.builds),
        )
        return Entry(b"".join(capture.log for capture in self.captures), provenance)


def _request(job: Job, algorithm: str, *, signs: bool) -> Request:
    facts = job.recipe.application.algorithms[algorithm]
    # Without signing, the only message is that of the known answer.
    has_fixed_size = not signs or facts.verifies_only
    sizes = () if has_fixed_size else job.request.sizes or facts.own_sizes
    return replace(job.request, algorithm=algorithm, sizes=sizes, proofs=True)


def _lack_of_ram(job: Job, image: Image, capture: Capture) -> NoFigures | None:
    """If that ended the run. An overflow counts where the stack had all the RAM that is left."""
    failure = capture.failure
    if failure and failure.status == DOES_NOT_FIT:
        return failure
    statuses = {failure.status} if failure else {row.status for row in capture.records()}
    if STACK_OVERFLOW not in statuses:
        return None
    if not find_firmware(job.recipe.firmware).stack_is_free_ram:
        return image.if_overflowing
    found = re.search(r"overflow by (\d+) bytes", str(failure))
    needs = shortfall({"RAM": int(found[1]) if found else 1}, is_exact=False)
    return NoFigures(DOES_NOT_FIT, f"{needs}, for the stack")


def _with_keys_of_agreement(
    figures: dict[str, dict[str, int | None]], algorithm: str, capture: Capture
) -> dict[str, dict[str, int | None]]:
    """Every other kind's key pair lies in the library's static RAM. This kind's is the caller's."""
    proofs = {
        name: text
        for it in intact_lines_of(capture.log, "proof")
        for name, text in it.fields.items()
    }
    columns = figures.get(f"{algorithm} shared-secret", figures[algorithm])
    if "peer_key" in proofs and (ram_bytes := columns.get("ram_bytes")) is not None:
        columns["ram_bytes"] = ram_bytes + len(proofs["secret_key"] + proofs["peer_key"]) // 2
    return figures


def _suites(job: Job, algorithm: str) -> list[str]:
    application = job.recipe.application
    if not find_firmware(job.recipe.firmware).stack_is_free_ram:
        return suites_for(application, algorithm)
    # Other algorithms' constants would take from the stack.
    return ["only", "verify"] if application.algorithms[algorithm].signs else ["only"]


def _with_smaller_buffer(job: Job, algorithm: str) -> Job | None:
    """The job without its largest message size, if that has made the firmware's buffer grow."""
    recipe, largest = job.recipe, max(job.request.sizes, default=0)
    if recipe.addon or recipe.message_max != largest or largest <= DEFAULT_MESSAGE_MAX:
        return None
    facts = recipe.application.algorithms[algorithm]
    sizes = tuple(size for size in job.request.sizes if size < largest)
    if not sizes:
        if all(size for _, size in facts.rows(job.request.sizes)):
            return None
        # Steps without a message, such as keygen, are measured along with one.
        sizes = (facts.own_sizes or facts.kind.sizes)[:1]
    recipe = replace(recipe, message_max=max((DEFAULT_MESSAGE_MAX, *sizes)))
    return replace(job, recipe=recipe, request=replace(job.request, sizes=sizes))


def _run_largest_image(
    outcome: Outcome, execute: Executor, job: Job, build: Build, algorithm: str, *, is_last: bool
) -> None:
    """Raises `NoFigures` for the rows that are left out. Only the last try gives up signing."""
    application = job.recipe.application
    suites, left_out = _suites(job, algorithm), None
    if algorithm in job.unsigned and job.verified_only:
        advice = "the survey only verifies on this board: `mcubench run` measures the rest"
        suites, left_out = ["verify"], NoFigures(SKIPPED, advice)
    elif algorithm in job.unsigned:
        advice = f"signing takes over {LONGEST_SIGNING_S} s: name it with --algorithm to run it"
        suites, left_out = ["keygen", "verify"], NoFigures(SKIPPED, advice)
    elif not is_last:
        suites = suites[: suites.index("only") + 1]
    while True:
        image = build.image_for(algorithm, suites, tightly=True)
        left_out = image.left_out or left_out
        figures = memory_figures(build, application, algorithm)
        capture = execute(job, build, image, _request(job, algorithm, signs=not left_out))
        suites = suites[suites.index(image.suite.partition("_")[0]) + 1 :]
        if lack := _lack_of_ram(job, image, capture):
            if not suites:
                raise lack
            left_out = lack if suites[0] != "only" else left_out
            continue
        outcome.figures |= _with_keys_of_agreement(figures, algorithm, capture)
        outcome.captures.append(capture)
        if rejected := rejections(capture, partial(execute, job, build, image), application):
            raise rejected[algorithm]
        unfit = [row for row in capture.records() if row.status == DOES_NOT_FIT]
        if capture.failure or (is_last and not suites) or not unfit:
            break
        if suites[:1] != ["only"]:
            left_out = NoFigures(DOES_NOT_FIT, unfit[0].note)
        if not suites:
            break
    if reason := capture.failure or left_out:
        raise reason


def _measure_algorithm(outcome: Outcome, execute: Executor, build: Build, algorithm: str) -> None:
    """A message size that does not fit costs only its own rows."""
    job = replace(outcome.job, recipe=outcome.job.recipe.for_algorithm(algorithm))
    outcome.builds.append(build)
    too_large = None
    while True:
        smaller = _with_smaller_buffer(job, algorithm)
        try:
            _run_largest_image(outcome, execute, job, build, algorithm, is_last=not smaller)
            break
        except NoFigures as failure:
            if failure.status != DOES_NOT_FIT or not smaller:
                raise
            size = job.recipe.message_max
            too_large = NoFigures(DOES_NOT_FIT, f"with a message of {size} bytes, {failure}")
        job, build = smaller, build_firmware(smaller.recipe)
    facts = job.recipe.application.algorithms[algorithm]
    if too_large and facts.kind.sized_operations and not facts.verifies_only:
        raise too_large


def measure(
    job: Job,
    execute: Executor,
    advance: Callable[[], None] = lambda: None,
    *,
    obstacle: NoFigures | None = None,
) -> Outcome:
    """`advance` is called after each algorithm. With an `obstacle`, nothing is built or run."""
    outcome = Outcome(job)
    for algorithm, failure in each_algorithm(
        job, partial(_measure_algorithm, outcome, execute), obstacle
    ):
        if failure:
            outcome.failures[algorithm] = failure
        advance()
    return outcome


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
        if failed.status != DOES_NOT_FIT or not failed.note.endswith("for the message"):
            return failed.note
        rows = [row for row in self.records if row.algorithm == failed.algorithm]
        longest = max((row.message_bytes or 0 for row in rows if row.ok), default=0)
        if 0 < longest < (failed.message_bytes or 0):
            return f"Only messages of up to {longest:,} bytes were measured"
        return failed.note

    def problems(self) -> list[Problem]:
        """One for each cause, with the algorithms that it hit."""
        causes = {name: (failure.status, str(failure)) for name, failure in self.failures.items()}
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


def check_build(board: Board, application: Application) -> BuildCheck:
    recipe = Recipe(board, application, application.usual_variant(board.known_core), RIOT)
    job = Job(recipe, HARDWARE, find_firmware(RIOT).algorithms_of(application), Request())
    versions, suites = [], set()

    def link(build: Build, algorithm: str) -> None:
        versions.append(fields_of(build.identity().split()).get("riot", ""))
        image = build.image_for(algorithm, suites_for(application, algorithm))
        if image.left_out:
            raise image.left_out
        suites.add(image.suite)

    failures = {name: failure for name, failure in each_algorithm(job, link) if failure}
    notes = {name: without_paths(failure.message) for name, failure in failures.items()}
    if not versions and len(set(notes.values())) == 1:
        notes = {"": notes.popitem()[1]}
    statuses = [SPLIT if suites - {"all"} else OK, *(it.status for it in failures.values())]
    status = BUILD_FAILED if BUILD_FAILED in statuses else statuses[-1]
    return BuildCheck(board.name, application.name, "".join(versions[:1]), status, notes)
