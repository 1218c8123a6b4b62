"""The applications: one folder each under `riot/`, described by its `bench.toml`."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from mcubench import paths
from mcubench.catalogue.algorithms import Algorithm, read_facts, shared_algorithms
from mcubench.catalogue.names import find_name
from mcubench.errors import UsageError, unknown_name
from mcubench.schema import Schema, convert, read_toml

OPTIMISATION_LEVELS = ("O2", "O3")
MANIFEST = "Cargo.toml"

# These values pass through make, a shell and the firmware's lines. `riot/bench/make/bench.awk`
# applies the same limits to plain make.
_Word = Annotated[
    str,
    Meta(
        pattern=r"(?a)\A[\w.,:=+/@~-]*\Z", description="one word of letters, digits and _.,:=+/@~-"
    ),
]
_OptionName = Annotated[
    str,
    Meta(
        pattern=r"(?a)\A(?!(O[23s]|all)\Z)[\w.-]+\Z",
        description="a variant's name: letters, digits and _.-, but no level such as O2",
    ),
]
_OptionFlags = Annotated[
    str,
    Meta(
        pattern=r"""(?s)\A(?!.*([^\t\n -~]|[$`]))([^'"\\]|\\.|'[^']*'|"([^"\\]|\\.)*")*\Z""",
        description="flags in ASCII, with closed quotes and no $ or `",
    ),
]
_NEEDS = ("stack", "keygen_stack", "verify_stack", "mcycles", "runs", "sign_mcycles")


class Archive(Schema, frozen=True):
    """A registry's package that holds a library's C source in `folder`."""

    registry: str
    package: str
    version: str
    sha256: str
    folder: str


@dataclass(frozen=True)
class Source:
    """What the standalone firmware compiles from one archive."""

    archive: Archive
    files: tuple[str, ...]
    include: tuple[str, ...]
    cflags: tuple[str, ...]
    on_riot: bool = True
    """False if it only stands in for something that RIOT has."""


@dataclass(frozen=True)
class Needs:
    """What one algorithm takes, where the application's defaults do not do. 0 is the default."""

    stack: int = 0
    keygen_stack: int = 0
    """For an image that leaves out signing."""
    verify_stack: int = 0
    """For one that only verifies the known answer, on a board too small for the rest."""
    option_stacks: Mapping[str, int] = field(default_factory=dict)
    """By `OPTION`, `OPTION_keygen_stack` and `OPTION_verify_stack`."""
    mcycles: int = 0
    """Roughly one run with its checks on a Cortex-M4, in millions of cycles, for estimates."""
    runs: int = 1
    """As many as the library's file asks for, also for estimates."""
    sign_mcycles: int = 0
    """The part of `mcycles` that a signature takes, if it may take minutes."""

    @property
    def stacks(self) -> tuple[object, ...]:
        return self.stack, self.keygen_stack, self.verify_stack, self.option_stacks


class Finding(Schema, frozen=True):
    """A build that is known to fail its check."""

    algorithm: str
    reason: str
    variants: tuple[str, ...] = ()
    cores: tuple[str, ...] = ()


@dataclass(frozen=True)
class Variant:
    name: str
    cflags: tuple[str, ...]
    level: str
    option: str


@dataclass(frozen=True)
class LibraryPart:
    """A share of a large library, which is compiled without the rest."""

    algorithms: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    """In the first archive, beyond the files that every build has."""
    cflags: tuple[str, ...] = ()
    """For those files, and for the application's own."""


class OnRiot(Schema, frozen=True):
    """The `[riot]` table."""

    package: str = ""
    if_missing: str = ""
    """What make says to a RIOT without that package."""
    lacks: tuple[str, ...] = ()
    """Algorithms that RIOT's version of the library does not have."""
    versions: Mapping[str, _Word] = {}
    """By what the package pins."""


class Upkeep(Schema, frozen=True):
    """The `[upkeep]` table: whether anyone looks after the library."""

    state: Literal["maintained", "retired", "unknown"]
    source: str
    """What shows it."""
    checked: Annotated[
        str, Meta(pattern=r"\A\d{4}-\d\d-\d\d\Z", description='a date, such as "2027-01-31"')
    ]
    replaced: Mapping[str, str] = {}
    """For each version that its makers have replaced, the one that they now offer."""


@dataclass(frozen=True)
class Application:
    name: str
    folder: Path
    library: str
    licence: str
    version: str
    """Of the standalone firmware's library. A RIOT build reports what its package pins."""
    stack_bytes: int
    algorithms: Mapping[str, Algorithm]
    options: Mapping[str, str]
    """Compiler flags by the name of the library's option. The first is the first choice."""
    own_facts: Mapping[str, Any]
    """Its `[facts]` table."""
    riot: OnRiot
    standalone: tuple[Source, ...] | None
    """None if the library is in no registry."""
    not_built: str
    """Why no one has built this application, if so. It then runs only when named."""
    quick: tuple[str, ...]
    """The algorithms that a run takes when nothing is named."""
    needs: Mapping[str, Needs]
    build_seconds: int
    """Roughly how long it takes to compile, for estimates."""
    uses_heap: bool
    has_long_calls: bool
    """Whether to save the untimed pass where the port allows it."""
    findings: tuple[Finding, ...]
    surveyed: Mapping[str, tuple[str, ...]]
    """For an option that the survey does not take with every algorithm, those that it takes."""
    parts: tuple[LibraryPart, ...]
    public: Mapping[str, str]
    """The functions that handle only public data, each with the reason."""
    varies: Mapping[str, str]
    """Algorithms that `leak` cannot trace and whose source shows a leak, each with the place."""
    upkeep: Upkeep | None
    remark: str
    """What `pick` must say beside its figures."""
    is_crate: bool
    """Whether it has Rust of its own, for cargo to build."""

    @property
    def is_ours(self) -> bool:
        return self.folder.parent == paths.APPLICATIONS

    def part_for(self, algorithm: str) -> LibraryPart:
        """All parts together, if none has the algorithm."""
        for part in self.parts:
            if algorithm in part.algorithms:
                return part
        files = dict.fromkeys(name for part in self.parts for name in part.files)
        cflags = dict.fromkeys(flag for part in self.parts for flag in part.cflags)
        return LibraryPart((), tuple(files), tuple(cflags))

    def makefile_head(self) -> str:
        """What its Makefile says before it includes the harness."""
        return re.split(r"(?m)^include .*bench\.mk", (self.folder / "Makefile").read_text())[0]

    def needs_of(self, algorithm: str) -> Needs:
        return self.needs.get(algorithm, Needs())

    @property
    def links_apart(self) -> bool:
        """Whether each algorithm gets an image of its own, with a stack to suit."""
        return any(needs.stack for needs in self.needs.values())

    def stack_bytes_of(self, suite: str, option: str) -> int:
        """For a suite of `bench/suite.h`. `bench.awk` gives make the same answer."""
        if suite == "all":
            return max([self.stack_bytes, *(needs.stack for needs in self.needs.values())])
        prefix, _, identifier = suite.partition("_")
        by_identifier = {name.replace("-", "_"): needs for name, needs in self.needs.items()}
        needs = by_identifier.get(identifier, Needs())
        stacks = {"only": needs.stack, "keygen": needs.keygen_stack, "verify": needs.verify_stack}
        if prefix not in stacks:
            return self.stack_bytes
        whole = needs.stack or self.stack_bytes
        usual, with_option = stacks[prefix] or whole, needs.option_stacks.get(option, 0)
        # An option that needs less for the whole needs no more for a part of it.
        if 0 < with_option <= whole:
            with_option = min(with_option, usual)
        return needs.option_stacks.get(f"{option}_{prefix}_stack") or with_option or usual

    @property
    def first_variant(self) -> str:
        return next(iter(self.options))

    def usual_variant(self, core: str) -> str:
        """The first that is not known to fail on this core."""
        failing = {name for it in self.findings if core in it.cores for name in it.variants}
        return next((name for name in self.options if name not in failing), self.first_variant)

    @property
    def default_variant(self) -> str:
        """The library as RIOT builds it: the option that adds no flags."""
        return next((name for name, flags in self.options.items() if not flags), self.first_variant)

    @property
    def variants(self) -> dict[str, Variant]:
        """Each option at each optimisation level, by its name in the `variant` column."""
        found = {}
        for option, flags in self.options.items():
            for level in ("Os", *OPTIMISATION_LEVELS):
                name = f"{option}+{level}".removesuffix("+Os").removeprefix("default+")
                found[name] = Variant(name, tuple(shlex.split(flags)), level, option)
        return found


class _SourceTable(Schema, frozen=True):
    """It has either `archive_of`, or the keys of an `Archive`."""

    archive_of: str | None = None
    registry: str | None = None
    package: str | None = None
    version: str | None = None
    sha256: str | None = None
    folder: str | None = None
    files: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    cflags: str = ""
    riot: bool = True


class _PartTable(Schema, frozen=True):
    algorithms: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    cflags: str = ""


class _BenchFile(Schema, frozen=True):
    library: _Word
    licence: str
    stack_bytes: Annotated[int, Meta(ge=1, le=2**30)]
    version: _Word = ""
    algorithms: tuple[str, ...] = ()
    not_built: str = ""
    quick: tuple[str, ...] | None = None
    build_seconds: int = 5
    heap: bool = False
    long_calls: bool = False
    variants: Mapping[_OptionName, _OptionFlags] = {}
    needs: Mapping[str, Mapping[str, Annotated[int, Meta(ge=0, le=2**30)]]] = {}
    survey: Mapping[str, tuple[str, ...]] = {}
    known_to_fail: tuple[Finding, ...] = ()
    facts: Mapping[str, Any] = {}
    riot: OnRiot = OnRiot()
    standalone: tuple[_SourceTable, ...] | None = None
    parts: Mapping[str, _PartTable] = {}
    public: Mapping[str, Annotated[str, Meta(pattern=r"\S", description="the reason")]] = {}
    varies: Mapping[str, str] = {}
    upkeep: Upkeep | None = None
    remark: str = ""

    def __post_init__(self) -> None:
        """Its tables may name only what it has."""
        if any(part.files for part in self.parts.values()) and not self.standalone:
            raise ValueError("[parts] needs a [[standalone]] table for its files")
        in_parts = (part.algorithms or [name] for name, part in self.parts.items())
        failing = (finding.algorithm for finding in self.known_to_fail)
        named = chain(
            self.quick or (), self.needs, self.varies, failing, *self.survey.values(), *in_parts
        )
        ends = ("", "_keygen_stack", "_verify_stack")
        stacks = (option + end for option in self.variants for end in ends)
        for what, names, known in (
            ("key", chain(*self.needs.values()), (*_NEEDS, *stacks)),
            ("key", self.survey, tuple(self.variants)),
            ("algorithm", named, self.algorithms),
        ):
            if unknown := [name for name in names if name not in known]:
                raise ValueError(unknown_name(what, unknown[0], known))


@cache
def _first_archive(application: str) -> Archive:
    path = paths.APPLICATIONS / application / "bench.toml"
    if not (tables := read_toml(path, _BenchFile).standalone):
        raise UsageError(f"{path} has no [[standalone]] table for 'archive_of' to name")
    return _source(tables[0], path).archive


def _source(table: _SourceTable, path: Path) -> Source:
    given = {key: getattr(table, key) for key in Archive.__struct_fields__}
    if table.archive_of:
        archive = _first_archive(table.archive_of)
    else:
        keys = {key: value for key, value in given.items() if value is not None}
        archive = convert(keys, Archive, f"{path} [[standalone]]")
    return Source(archive, table.files, table.include, tuple(table.cflags.split()), table.riot)


def _needs(table: Mapping[str, int]) -> Needs:
    options = {key: value for key, value in table.items() if key not in _NEEDS}
    return Needs(**{key: table[key] for key in _NEEDS if key in table}, option_stacks=options)


def read_application(folder: Path) -> Application:
    path = folder / "bench.toml"
    file = read_toml(path, _BenchFile)
    known = shared_algorithms() | read_facts(file.facts, path)
    for name in file.algorithms:
        if name not in known:
            raise UsageError(f"{path}: describe {name!r} in a [facts.{name}] table")
    sources = tuple(_source(table, path) for table in file.standalone or ())
    is_crate = (folder / MANIFEST).is_file()
    return Application(
        # It is one word in the firmware's lines.
        name=re.sub(r"[^\w.+@=~-]", "_", folder.name, flags=re.ASCII),
        folder=folder,
        library=file.library,
        licence=file.licence,
        version=file.version,
        stack_bytes=file.stack_bytes,
        algorithms={name: known[name] for name in file.algorithms},
        options=file.variants or {"default": ""},
        own_facts=file.facts,
        riot=file.riot,
        standalone=None if file.standalone is None and not is_crate else sources,
        not_built=file.not_built,
        quick=file.algorithms if file.quick is None else file.quick,
        needs={name: _needs(table) for name, table in file.needs.items()},
        build_seconds=file.build_seconds,
        uses_heap=file.heap,
        has_long_calls=file.long_calls,
        findings=file.known_to_fail,
        surveyed=file.survey,
        parts=tuple(
            LibraryPart(part.algorithms or (name,), part.files, tuple(part.cflags.split()))
            for name, part in file.parts.items()
        ),
        public=file.public,
        varies=file.varies,
        upkeep=file.upkeep,
        remark=file.remark,
        is_crate=is_crate,
    )


@cache
def all_applications() -> dict[str, Application]:
    folders = sorted(path.parent for path in paths.APPLICATIONS.glob("*/bench.toml"))
    return {folder.name: read_application(folder) for folder in folders}


@cache
def all_algorithms() -> dict[str, Algorithm]:
    found = dict(shared_algorithms())
    for application in all_applications().values():
        found = dict(application.algorithms) | found
    return found


def find_application(name: str) -> Application:
    """A folder name under `riot/`, or the path of an application folder anywhere."""
    if name in all_applications():
        return all_applications()[name]
    if (Path(name) / "bench.toml").is_file():
        return read_application(Path(name).resolve())
    return all_applications()[find_name("application", name, all_applications())]
