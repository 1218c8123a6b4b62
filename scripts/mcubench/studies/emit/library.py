"""What an emitted application needs of a library: its glue, and the source that was measured."""

import os
import re
import shlex
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from mcubench import paths
from mcubench.build import crates, sources
from mcubench.build.includes import SelfContained
from mcubench.build.own_sources import matching
from mcubench.catalogue.applications import Application
from mcubench.catalogue.boards import find_board
from mcubench.errors import BenchError
from mcubench.processes import run_program
from mcubench.results.record import Record
from mcubench.studies.emit.facts import TEMPLATES
from mcubench.studies.emit.footprint import is_from_riot

_VARIABLES = ("USEPKG", "USEMODULE", "PSEUDOMODULES", "CFLAGS", "LINKFLAGS")
_SHARED = paths.HARNESS / "include"
_WITH_MUL64 = "-DGLUE_MUL64"
_LICENCES = ("LICEN[CS]E*", "COPYING*")


@dataclass
class Needed:
    variables: dict[str, list[str]] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    exports: list[str] = field(default_factory=list)
    """Lines of the Makefile for a package's own build."""
    checks: list[str] = field(default_factory=list)
    """Blocks of the Makefile that need RIOTBASE."""

    def add(self, name: str, *words: str) -> None:
        self.variables[name] = list(dict.fromkeys([*self.variables.get(name, ()), *words]))


def _own_variables(application: Application, record: Record, scratch: Path) -> dict[str, list[str]]:
    """What the application's Makefile has set by the time that it includes the harness."""
    text = application.makefile_head()
    shown = "".join(f"$(info $({name}))\n" for name in _VARIABLES)
    (file := scratch / "Makefile").write_text(f"{text}{shown}all: ; @:\n")
    command = [
        "make",
        "-sf",
        str(file),
        f"ALGORITHM={record.algorithm}",
        f"VARIANT={record.variant}",
    ]
    done = run_program(command, env={"PATH": os.environ["PATH"]}, timeout_s=60)
    if done.status != 0:
        raise BenchError(f"this needs GNU make: {done.output.strip()}")
    return dict(zip(_VARIABLES, map(str.split, done.output.splitlines()), strict=True))


def _own_files(application: Application) -> dict[str, Path]:
    """All but the harness's main.c, and what stands in for RIOT."""
    folder = application.folder
    return {
        file.relative_to(folder).as_posix(): file
        for file in matching(folder, "*.c", "*.S", "*.h", "*/*.h")
        if file != folder / "main.c" and file.parent.name not in ("standalone", "bin")
    }


def _shared_headers(own: Collection[Path]) -> Iterator[tuple[str, bytes]]:
    """glue.h, and the headers in glue/ that these files include."""
    tree = SelfContained({"shared": _SHARED}, [_SHARED], {})
    for file in own:
        tree.add_source(file, PurePosixPath("none"))
    for file in sorted(tree.originals):
        if file == _SHARED / "glue.h" or file.parent == _SHARED / "glue":
            yield file.relative_to(_SHARED).as_posix(), file.read_bytes()


def _copy_source(
    application: Application, algorithm: str, own: Collection[Path], needed: Needed
) -> None:
    """The files that are compiled and all that they include, unchanged, in `lib`."""
    used = [source for source in application.standalone or () if source.on_riot]
    roots = {it.archive.package: sources.source_folder(it.archive) for it in used}
    search = [roots[it.archive.package] / name for it in used for name in it.include]
    compiled = [file for source in used for file in sources.source_files(source)]
    compiled += sources.part_files(application, algorithm)
    tree = SelfContained(roots, [application.folder, *search], {})
    for file in (*compiled, *own):
        tree.add_source(file, PurePosixPath("none"))
    for name, root in roots.items():
        folders = {root, root.parent, *(file.parent for file in compiled if root in file.parents)}
        licences = [it for folder in folders for it in matching(folder, *_LICENCES) if it.is_file()]
        for file in sorted({*tree.originals, *licences}):
            if file.is_relative_to(root):
                needed.files[f"lib/{name}/{file.relative_to(root)}"] = file.read_bytes()
            elif file in licences:
                needed.files.setdefault(f"lib/{name}/{file.name}", file.read_bytes())
        # RIOT compiles the files of one folder.
        for place in (f"{name}/{it.relative_to(root)}" for it in compiled if root in it.parents):
            needed.files[f"lib/{place.replace('/', '-')}"] = f'#include "{place}"\n'.encode()
    for source in used:
        folder = PurePosixPath("$(CURDIR)/lib", source.archive.package)
        needed.add("INCLUDES", *(f"-isystem{folder / name}" for name in source.include))
        needed.add("CFLAGS", *map(shlex.quote, source.cflags))
        needed.notes.append(
            f"lib/ has {sources.describe_archive(source.archive).partition(',')[0]}."
        )
    if compiled:
        needed.files["lib/Makefile"] = (
            b"MODULE = lib\nCFLAGS += -w\n\ninclude $(RIOTBASE)/Makefile.base\n"
        )
        needed.add("DIRS", "$(CURDIR)/lib")
        needed.add("USEMODULE", "lib")


def _copy_crate(application: Application, record: Record, needed: Needed) -> None:
    for file in crates.crate_files(application.folder):
        needed.files[f"crate/{file.relative_to(application.folder)}"] = file.read_bytes()
    settings, options = crates.cargo_settings(application, record.variant)
    archive = f"$(CURDIR)/crate/target/$(CRATE_TARGET)/release/{crates.archive_name(application)}"
    words = {
        "@TARGET@": crates.rust_target(find_board(record.board).flags),
        "@LINK@": " ".join(crates.link_flags(archive)),
        "@SETTINGS@": " ".join(f"{name}={value}" for name, value in settings.items()),
        "@OPTIONS@": " ".join(options),
    }
    rules = (TEMPLATES / "crate.mk").read_text()
    needed.checks.append(re.sub("|".join(words), lambda found: words[found[0]], rules))


def _version_check(application: Application, record: Record) -> str:
    """RIOT decides which version of its package, or of its own code, the application gets."""
    if package := application.riot.package:
        pins = application.riot.versions
        version = record.library_version
        pin = next((pin for pin, name in pins.items() if name == version), version)
        found, subject = f"grep '^PKG_VERSION' $(RIOTBASE)/pkg/{package}/Makefile", record.library
    else:
        pin = version = record.library_version.partition("+")[0]
        tag = "git --git-dir=$(RIOTBASE)/.git describe --tags --always 2>/dev/null"
        found, subject = f"{tag} || head -n 1 $(RIOTBASE)/release-notes.txt", "RIOT"
    return (
        f"ifeq (,$(ANY_VERSION)$(findstring {pin},$(shell {found})))\n"
        f"  $(error {subject} {version} was measured, and this RIOT tree has another version. "
        "ANY_VERSION=1 builds it anyway)\nendif"
    )


def add_library(
    application: Application, record: Record, glue_name: str, needed: Needed, scratch: Path
) -> None:
    """A row that was measured without RIOT's package gets the source that it had."""
    variables = _own_variables(application, record, scratch)
    is_copied = not is_from_riot(record)
    if is_copied:
        variables["USEPKG"] = variables["PSEUDOMODULES"] = []
    for name, words in variables.items():
        needed.add(name, *words)
    part = application.part_for(record.algorithm)
    needed.add(
        "CFLAGS", *map(shlex.quote, (*application.variants[record.variant].cflags, *part.cflags))
    )
    needed.add("INCLUDES", "-I$(CURDIR)")
    needed.exports += re.findall(r"(?m)^export (?:.*\\\n)*.*", application.makefile_head())
    own = _own_files(application)
    if _WITH_MUL64 in application.variants[record.variant].cflags:
        own[paths.MUL64.name] = paths.MUL64
    needed.files |= {glue_name if it == "glue.c" else it: own[it].read_bytes() for it in own}
    needed.files |= dict(_shared_headers(own.values()))
    if is_copied:
        _copy_source(application, record.algorithm, own.values(), needed)
        if application.is_crate:
            _copy_crate(application, record, needed)
        if record.library_version.partition("+rustc")[0] != application.version:
            needed.notes.append(
                f"Warning: those figures are of {record.library} {record.library_version}, which "
                f"mcubench cannot write. This is {application.version}: measure it again."
            )
    elif record.library_version:  # a published row may name none
        needed.checks.append(_version_check(application, record))
