"""A library's calls, cut out of the file that describes them to the harness."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from mcubench import paths
from mcubench.build._own_sources import matching
from mcubench.catalogue.applications import Application
from mcubench.emit._example import TEMPLATES
from mcubench.emit._items import COMMENT, Item, needed, read_items
from mcubench.errors import UsageError

_ABOUT_THE_SUITE = re.compile(
    r"(?i)harness|bench|counted|variant|\bcost\b|\btime\b|are fixed|@file"
)
_DRAWING = frozenset({"keygen", "sign", "encaps"})
_BLOCK_SIZES = {"iv": "BENCH_BLOCK_SIZE"}


def without_suite(text: str) -> str:
    """The harness's names, comments and counted heap give way to the application's."""
    text = COMMENT.sub(lambda it: "" if _ABOUT_THE_SUITE.search(it[0]) else it[0], text)
    text = text.replace('"bench/heap.h"', "<stdlib.h>").replace('"bench/random.h"', '"glue.h"')
    text = re.sub(r"\bbench_(malloc|calloc|free)\b", r"\1", text).replace('"bench/', '"')
    # A fixed seed for RIOT's generator makes a measurement repeat.
    text = re.sub(r" *random_init\(\d+\);\n", "", text)
    return re.sub(r"\bBENCH_", "GLUE_", re.sub(r"\bbench_", "glue_", text)).lstrip()


@dataclass(frozen=True)
class Description:
    application: Application
    algorithm: str
    items: Sequence[Item]
    item: Item
    files: Collection[Path]
    """All of the application's that describe something."""


def _constants() -> Iterator[Item]:
    for header in matching(paths.HARNESS / "include" / "bench", "*.h"):
        for line in re.findall(r"(?m)^#define BENCH_\w+ \d+$", header.read_text()):
            yield Item(line, "", ())


def describe(application: Application, algorithm: str, is_ecdh: bool, scratch: Path) -> Description:
    kind = "ECDH" if is_ecdh else r"(?!ECDH|RUN)\w+"
    start = re.compile(rf"BENCH_{kind}\({algorithm.replace('-', '_')}\)")
    inlined: set[Path] = set()
    read = {}
    for file in matching(application.folder, "*.c"):
        own: set[Path] = set()
        items = read_items(file, scratch, own)
        if any(item.text.startswith("BENCH_") for item in items):
            read[file.name] = items
            inlined |= own
    shared = [*_constants(), *read_items(TEMPLATES / "shared.c", scratch)]
    for name, items in read.items():
        if found := next((item for item in items if start.match(item.text)), None):
            main = () if name == "main.c" else read.get("main.c", ())
            public = [it for it in main if not it.text.startswith(("static", "#", "extern"))]
            texts = {item.text for item in items}
            every = [*shared, *items, *(item for item in public if item.text not in texts)]
            # Each constant once, and what describes is never code.
            unique = {(it.text, it.conditions): it for it in every if it.text[:6] != "BENCH_"}
            return Description(application, algorithm, list(unique.values()), found, inlined)
    raise UsageError(f"--emit: no file of {application.name} describes {algorithm}")


def _is_for_another_part(description: Description, include: str) -> bool:
    application = description.application
    folder = re.sub(r'.*["<](.*/)?.*[">]', r"\1", include)
    ours = application._part_for(description.algorithm).files
    theirs = application._part_for("").files
    return (
        bool(folder) and any(folder in it for it in theirs) and all(folder not in it for it in ours)
    )


def _preamble(description: Description) -> list[Item]:
    """The includes, and the settings that come before one."""
    items = [item for item in description.items if item.text.startswith(("#include", "#define"))]
    last = max(at for at, item in enumerate(items) if item.text.startswith("#include"))
    return [
        item
        for item in items[: last + 1]
        if not item.text.startswith("#define BENCH_")
        and not _is_for_another_part(description, item.text)
    ]


def _callbacks(description: Description, wanted: Collection[str]) -> set[str]:
    """Functions that only others call: RIOT at start, or the library to draw its randomness."""
    items = description.items
    public = {name for item in items if item.is_public_function for name in item.names}
    public = {name for name in public if not name.startswith("bench_")}
    called = {word for item in items for word in item.words - item.names}
    called |= {word for item in items if item.text.endswith(");") for word in item.names}
    is_drawing = bool(_DRAWING & set(wanted))
    return {name for name in public - called if is_drawing or name.startswith("auto_init_")}


def _accessors(fields: Mapping[str, str], wanted: Collection[str]) -> Iterator[str]:
    for name in wanted:
        field = name.removeprefix("set_")
        if field != name and field in fields:
            size = _BLOCK_SIZES.get(field) or fields[f"{field}_size"]
            yield (
                f"void bench_{name}(const uint8_t *{field}_bytes)\n"
                f"{{ memcpy({fields[field]}, {field}_bytes, {size}); }}"
            )
        elif name.endswith(("_size", "overhead")) and name in fields:
            yield f"const size_t bench_{name} = {fields[name]};"


def _exported(item: Item, names: Mapping[str, str]) -> Item:
    text = item.text.removeprefix("static ") if item.names & names.keys() else item.text
    for old, new in names.items():
        text = re.sub(rf"(?<![.\w])(?<!->){old}(?=\s*\()", new, text)
    return replace(item, text=text)


def _blocks(items: Sequence[Item], true: Collection[str]) -> Iterator[str]:
    def open_conditions(item: Item) -> list[str]:
        return [condition for condition in item.conditions if condition not in true]

    for conditions, group in groupby(items, open_conditions):
        yield from conditions
        for item in group:
            text = f"{item.comment}\n{item.text}".strip()
            yield text if item.text.startswith("#") else f"\n{text}\n"
        yield from ["#endif"] * len(conditions)


@dataclass(frozen=True)
class Glue:
    source: str
    declarations: Sequence[str]
    provided: Collection[str]
    """The part of what was wanted that this library has."""


def glue(description: Description, wanted: Sequence[str]) -> Glue:
    """`wanted` are the names after `glue_` that main.c uses."""
    fields, items = description.item.fields, description.items
    known = {name for item in items for name in item.names}
    functions = {
        fields[name]: f"bench_{name}"
        for name in wanted
        if name in fields and not name.endswith(("_size", "overhead"))
    }
    added = [Item(text, "", ()) for text in _accessors(fields, wanted)]
    roots = {*functions, *_callbacks(description, wanted), *(w for it in added for w in it.words)}
    if "set_associated" in wanted and not fields.get("lacks_associated_data"):
        roots.add("bench_set_associated")
    kept = {*needed(items, roots & known), *_preamble(description)}
    chosen = [*(_exported(item, functions) for item in items if item in kept), *added]
    head = '#include <stdlib.h>\n#include <string.h>\n\n#include "glue.h"\n\n'
    # The preamble first, since the shared items stand before the library's file.
    chosen.sort(key=lambda item: not item.text.startswith("#"))
    source = head + "\n".join(_blocks(chosen, description.item.conditions))
    public = {
        name[6:]: re.split(r"\s*[{=]", item.text)[0]
        for item in chosen
        for name in item.names
        if name.startswith("bench_") and name[6:] in wanted and not item.text.startswith("static")
    }
    declarations = [("" if "(" in it else "extern ") + f"{it};" for it in public.values()]
    return Glue(without_suite(source) + "\n", list(map(without_suite, declarations)), public.keys())
