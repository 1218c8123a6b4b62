"""The lines that give a choice's build in the user's own RIOT application."""

import re

from mcubench import paths
from mcubench.advice.choices import Choice
from mcubench.catalogue._firmwares import main_firmware
from mcubench.catalogue._programs import CLANG, RIOT_TOOLCHAINS, family_of
from mcubench.catalogue.applications import _CONSOLE_STACK_BYTES, Application
from mcubench.query.facts import application_of
from mcubench.records.record import Record

_REGISTRY = "USEPKG += registry"
# Comments, and what replaces a random generator or leaves it unseeded.
_FOR_BENCHMARKS = re.compile("^#|--wrap|auto_init_random")


def _own_lines(application: Application) -> list[str]:
    before = application._makefile_head().replace("$(CURDIR)", str(application.folder))
    return [line for line in before.splitlines() if line and not _FOR_BENCHMARKS.search(line)]


def _library_lines(application: Application, record: Record) -> list[str]:
    packages = paths.APPLICATIONS / "pkg"
    lines = _own_lines(application)
    if record.algorithm in application.riot_lacks:
        lines = [_REGISTRY]
    if _REGISTRY in lines and application.uses_heap:
        # Its configuration names the harness's counting heap, which is the C library's underneath.
        plain = " ".join(f"-Dbench_{name}={name}" for name in ("malloc", "calloc", "free"))
        lines += [f"INCLUDES += -I{paths.HARNESS / 'include'}", f"CFLAGS += {plain}"]
    if _REGISTRY in lines:
        return [
            f"EXTERNAL_PKG_DIRS += {packages}",
            f"REGISTRY_APP = {application.folder}",
            f"REGISTRY_ALGORITHM = {record.algorithm}",
            *lines,
        ]
    if application.riot_package and (packages / application.riot_package).is_dir():
        lines.insert(0, f"EXTERNAL_PKG_DIRS += {packages}")
    if record.firmware != main_firmware():
        version = record.library_version
        lines.append(f"# Measured without RIOT, on {version}. RIOT may pin another version.")
    return lines


def _compiler_lines(record: Record) -> list[str]:
    if family_of(record.compiler) != CLANG:
        return []
    return [f"# Measured with {record.compiler}.", f"TOOLCHAIN = {RIOT_TOOLCHAINS[CLANG]}"]


def makefile_lines(choice: Choice) -> list[str]:
    """They go above the line that includes RIOT's Makefile.include. `pick --emit` writes all."""
    record = choice.record
    application = application_of(record)
    if application is None or record.variant not in application.variants:
        return [
            f"# As in the Makefile of {record.app}, with the flags of {record.variant}.",
            *_compiler_lines(record),
        ]
    variant = application.variants[record.variant]
    lines = _library_lines(application, record)
    lines += _compiler_lines(record)
    if variant.cflags:
        lines.append(f"CFLAGS += {' '.join(variant.cflags)}")
    if variant.level != "Os":
        lines.append(f"CFLAGS_OPT = -{variant.level}")
    if cflags := application._part_for(record.algorithm).cflags:
        lines.append(f"CFLAGS += {' '.join(cflags)}")
    suite = f"only_{record.algorithm.replace('-', '_')}"
    stack_bytes = application.stack_bytes_of(suite, variant.option) + _CONSOLE_STACK_BYTES
    lines.append(f"CFLAGS += -DTHREAD_STACKSIZE_MAIN={stack_bytes}")
    if (paths.BOARDS / record.board).is_dir():
        lines.append(f"EXTERNAL_BOARD_DIRS += {paths.BOARDS}")
    for source in (paths.HARNESS / "configs").glob(f"{record.board_config}.*"):
        lines.append(f"# At start, set the board up as {source} does.")
    return [
        *lines,
        f"# Take the calls, and any files that go with them, from {application.folder}",
        "# Randomness there is seeded for benchmarks: give the library a real generator.",
    ]
