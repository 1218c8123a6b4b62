"""What `data/emit/facts.toml` says about emitted applications."""

from collections.abc import Mapping
from functools import cache

from mcubench import paths
from mcubench.schema import Schema, read_toml

TEMPLATES = paths.DATA / "emit"


class _System(Schema, frozen=True):
    flash: Mapping[str, int]
    ram: int


class _Signing(Schema, frozen=True):
    about: str
    commands: tuple[str, ...]


class EmitFacts(Schema, frozen=True):
    without_associated_data: tuple[str, ...]
    links_a_generator: tuple[str, ...]
    system: Mapping[str, _System]
    system_stack: Mapping[str, int]
    names: Mapping[str, str]
    only_measured_height: tuple[str, ...]
    signing: Mapping[str, _Signing]


@cache
def emit_facts() -> EmitFacts:
    return read_toml(TEMPLATES / "facts.toml", EmitFacts)
