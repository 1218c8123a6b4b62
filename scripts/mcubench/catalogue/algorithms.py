"""Facts about algorithms and their kinds, from `data/algorithms.toml`."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from msgspec import structs

from mcubench.catalogue.names import ALGORITHMS, algorithms_file
from mcubench.errors import UsageError, unknown_name
from mcubench.schema import Schema, convert

SECURITY_BITS = 128
"""The least that is recommended, or plotted among the fastest."""


class Kind(Schema, frozen=True):
    title: str
    output: str
    """What `Algorithm.output_bytes` is the size of."""
    name: str = ""
    """That of its table."""
    operations: tuple[str, ...] = ()
    sized_operations: tuple[str, ...] = ()
    sizes: tuple[int, ...] = ()
    headline_size: int | None = None
    """The message size that comparisons show."""
    has_secret: bool = False
    """Whether the leak add-on can examine it."""
    grows_with_size: bool = False
    """Whether experiments must keep all its message sizes, because they change its time."""
    usual_mcycles: int = 100
    """For estimates, where an algorithm's bench.toml has none."""
    edge_sizes: tuple[int, ...] = ()
    """Message sizes at which padding and length fields go wrong. They are tried, not timed."""
    has_fixed_sizes: bool = False
    """Its firmware measures `sizes`, whichever are asked for."""
    is_whole_job: bool = False
    """It is made of primitives, and has a page of its own in place of theirs."""

    @property
    def all_operations(self) -> tuple[str, ...]:
        return self.operations + self.sized_operations

    @property
    def headline_operation(self) -> str:
        """The one by which the kind is ranked."""
        return self.all_operations[-1]


class _Facts(Schema, frozen=True, kw_only=True):
    public_key_bytes: int | None = None
    output_bytes: int | None = None
    security_bits: int | None = None
    weak: bool = False
    post_quantum: bool = False
    operations: tuple[str, ...] = ()
    """Those without a message size that it has beyond its kind's."""
    verifies_only: bool = False
    """No library here signs with it: its one row is of the signature that the host made."""
    former_name: str = ""
    """What older logs call it."""
    former_operation: str = ""
    """What older logs and commands call the one operation that it has."""
    caution: str = ""
    """For whoever chooses it."""
    standard: str = ""
    """The document that defines it, with its year."""
    draft: str = ""
    """Such a document that is not final."""
    about: str = ""
    """What a whole job's name stands for."""
    server: str = ""
    """A handshake's other end, on the host."""
    built_on: str = ""
    """The primitive that handles a handshake's secret keys."""


class _FactsTable(_Facts, frozen=True):
    kind: str


class Algorithm(_Facts, frozen=True):
    name: str
    kind: Kind

    @property
    def has_secret(self) -> bool:
        return self.kind.has_secret and not self.verifies_only

    @property
    def signs(self) -> bool:
        return "sign" in self.kind.sized_operations and not self.verifies_only

    @property
    def own_sizes(self) -> tuple[int, ...]:
        """Message sizes in place of its kind's. Beside post-quantum work, hashing is nothing."""
        size = self.kind.headline_size
        return (size,) if self.post_quantum and size else ()

    def rows(self, sizes: Sequence[int] = ()) -> list[tuple[str, int | None]]:
        """The operation and message size of each row that a run gives."""
        kind = self.kind
        if self.verifies_only:
            return [("verify", kind.headline_size)]
        sizes = (not kind.has_fixed_sizes and sizes) or self.own_sizes or kind.sizes
        return [
            *((operation, None) for operation in kind.operations + self.operations),
            *((name, size) for size in sizes for name in kind.sized_operations),
        ]


@cache
def all_kinds() -> dict[str, Kind]:
    kinds = convert(algorithms_file().kinds, dict[str, Kind], f"{ALGORITHMS} [kinds]")
    return {name: structs.replace(kind, name=name) for name, kind in kinds.items()}


def read_facts(tables: object, where: object) -> dict[str, Algorithm]:
    """The algorithms in the `[facts]` table of the document `where`."""
    found = {}
    for name, facts in convert(tables, dict[str, _FactsTable], f"{where} [facts]").items():
        if facts.kind not in all_kinds():
            problem = unknown_name("kind", facts.kind, all_kinds())
            raise UsageError(f"{where} [facts] [{name}]: {problem}")
        known: dict[str, Any] = {"name": name, "kind": all_kinds()[facts.kind]}
        found[name] = Algorithm(**structs.asdict(facts) | known)
    return found


@cache
def shared_algorithms() -> dict[str, Algorithm]:
    return read_facts(algorithms_file().facts, ALGORITHMS)


@cache
def renamed_algorithms() -> dict[str, str]:
    """Today's name, by the former one."""
    return {it.former_name: name for name, it in shared_algorithms().items() if it.former_name}


@cache
def renamed_operations() -> dict[tuple[str, str], str]:
    """Today's name, by algorithm and former name."""
    return {
        (name, algorithm.former_operation): algorithm.kind.headline_operation
        for name, algorithm in shared_algorithms().items()
        if algorithm.former_operation
    }


def operation_today(operation: str, algorithms: Iterable[str]) -> str:
    """What `operation` is now called, if that is the same for all these algorithms."""
    names = {renamed_operations().get((name, operation), operation) for name in algorithms}
    return names.pop() if len(names) == 1 else operation
