"""The arduino firmware: a sketch that needs no options, and its build by Arduino's builder."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from textwrap import fill

from mcubench import paths
from mcubench.build import sources
from mcubench.build.images import Build, TooLarge
from mcubench.build.includes import SelfContained
from mcubench.build.own_sources import matching, own_modules
from mcubench.build.receipts import own_files
from mcubench.build.recipe import DEFAULT_MESSAGE_MAX, Recipe, given_settings, naming
from mcubench.build.standalone import identity_flags_of, users_flags_of
from mcubench.catalogue.boards import Board, hertz
from mcubench.catalogue.compilers import GCC
from mcubench.elf.file import ElfFile
from mcubench.errors import NoFigures
from mcubench.files import digest, fingerprint, fingerprint_files
from mcubench.processes import Finished, run_program
from mcubench.results.statuses import NEEDS_TOOLCHAIN, UNSUPPORTED

Files = dict[PurePosixPath, bytes]

SUITE_FILE = PurePosixPath("src/suite.c")

_PORT = paths.HARNESS / "port" / "arduino"
_SETTINGS = PurePosixPath("settings.h")
_ALREADY_ON = ("-fomit-frame-pointer",)
_TINY_RAM_BYTES = 4096

_MAIN = """\
// {title}
//
// Upload it, and open the serial monitor at 115200 baud. Each run ends in a table.
// To keep the figures, save all that it prints, and run: mcubench import --hardware FILE

extern "C" int bench_main(void);

void setup() {{
  bench_main();
}}

void loop() {{
}}
"""

BUILDER = "arduino-builder"
DEBIAN_PACKAGES = (BUILDER, "arduino-core-avr")

_NAME = "bench"
_PREFERENCES = (
    "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__",  # the core needs it with GCC 5
    "upload.maximum_size=",  # its own check does not say how much is missing
)
# Nor does the linker's, so it gets all that an AVR can address.
_ROOMY_LINK = (
    "-Wl,--defsym=__DATA_REGION_LENGTH__=0xfe00",
    "-Wl,--defsym=__TEXT_REGION_LENGTH__=0x100000",
)


def _message_max(recipe: Recipe) -> int:
    """With 2 KB of RAM, what is usual would leave no room for a library."""
    is_tiny = 0 < recipe.board.ram.size_bytes < _TINY_RAM_BYTES
    if not is_tiny or recipe.message_max != DEFAULT_MESSAGE_MAX:
        return recipe.message_max
    application = recipe.application
    names = application.part_for(recipe.algorithm).algorithms or application.algorithms
    facts = [application.algorithms[name] for name in names]
    # A hash's known answer has 200 bytes.
    if any(one.kind.grows_with_size for one in facts):
        return 256
    return 128 if any(not one.public_key_bytes for one in facts) else 32


def _macros(flags: Iterable[str]) -> dict[str, str | None]:
    """None undefines."""
    macros: dict[str, str | None] = {}
    for flag in flags:
        name, equals, value = flag[2:].partition("=")
        if flag.startswith(("-D", "-U")):
            macros[name] = None if flag.startswith("-U") else value if equals else "1"
        elif not flag.startswith(("-I", "-W")) and flag not in _ALREADY_ON:
            raise NoFigures(UNSUPPORTED, f"an Arduino sketch cannot pass {flag} to the compiler")
    return macros


def _settings(recipe: Recipe, macros: Mapping[str, str | None]) -> Iterator[str]:
    yield "/* What other builds pass to the compiler. Every source file includes this first. */\n"
    yield "#pragma once\n"
    if macro := recipe.board.arduino.macro:
        board = recipe.board.name
        yield f"#ifndef {macro}"
        yield f'#error "This sketch is for {board}. Select that, or write one for your --board."'
        yield "#endif\n"
    for name, value in macros.items():
        yield f"#undef {name}" if value is None else f"#define {name} {value}"


def _answer_arrays(algorithms: Iterable[str]) -> Iterator[str]:
    for name in (algorithm.replace("-", "_") for algorithm in algorithms):
        if (path := paths.HARNESS / "answers" / "large" / f"{name}.kat").is_file():
            numbers = fill(", ".join(map(str, path.read_bytes())), 100)
            yield f"_Alignas(8) const uint8_t bench_file_{name}[] = {{\n{numbers}\n}};"


def suite_source(suite: str) -> bytes:
    """Other builds choose the suite with a linker option."""
    return (
        '#include "harness/include/bench/suite.h"\n\n'
        f"extern bench_suite_t bench_{suite};\n\n"
        f"BENCH_SUITE(selected)\n{{\n    bench_{suite}();\n}}\n"
    ).encode()


def _harness_files() -> list[Path]:
    folders = (paths.HARNESS, paths.HARNESS / "kinds", paths.HARNESS / "answers", _PORT)
    return [file for folder in folders for file in matching(folder, "*.c", "*.cpp")]


def _check_possible(recipe: Recipe) -> None:
    if recipe.application.is_crate:
        raise NoFigures(UNSUPPORTED, "Arduino's builder does not compile Rust")
    if naming(recipe).level != "Os":
        raise NoFigures(UNSUPPORTED, "an Arduino core chooses the optimisation level itself")
    if recipe.addon or recipe.board_config:
        what = f"{recipe.addon} add-on" if recipe.addon else "board settings"
        raise NoFigures(UNSUPPORTED, f"the arduino firmware has no {what}")


def sketch_files(
    recipe: Recipe, name: str, suite: str, defines: Iterable[str] = ()
) -> tuple[Files, set[Path]]:
    """By their place in the folder `name`, with their originals. `defines` are `-D` options."""
    _check_possible(recipe)
    application = recipe.application
    variant, part = application.variants[recipe.variant], application.part_for(recipe.algorithm)
    libraries = {it: sources.source_folder(it.archive) for it in application.standalone or ()}
    modules = own_modules(application.folder, recipe.board.name)
    is_local = any(sources.local_copy(source.archive) for source in libraries)
    flags = [
        *users_flags_of(recipe, given_settings(recipe)),
        *(flag for module in modules for flag in module.flags),
        *variant.cflags,
        *(flag for source in libraries for flag in source.cflags),
        *part.cflags,
        *identity_flags_of(recipe, is_local),
        f"-DBENCH_MESSAGE_MAX={_message_max(recipe)}",
        f"-DBENCH_STACK_BYTES={application.stack_bytes_of(suite, variant.option)}",
        *(["-DBENCH_HEAP"] if application.uses_heap else []),
        "-DBENCH_STANDALONE",  # without RIOT, a library comes from its registry
        "-DBENCH_ANSWER_ARRAYS",
        "-Dmain=bench_main",
        *defines,
    ]
    macros = _macros(flags)

    tree = SelfContained(
        roots={
            "harness": paths.HARNESS,
            "application": application.folder,
            **{re.sub(r"\W", "_", it.archive.package): at for it, at in libraries.items()},
        },
        search=[
            *(paths.HARNESS / "include", paths.HARNESS / "port", _PORT),
            *(Path(flag[2:]) for flag in flags if flag.startswith("-I")),
            *(application.folder, application.folder / "standalone"),
            *(at / include for it, at in libraries.items() for include in it.include),
        ],
        macros={name: value for name, value in macros.items() if value},
    )
    for file in (
        *_harness_files(),
        *(file for module in modules for file in module.files),
        *matching(application.folder / "standalone", "*.[csS]"),
        *(file for source in libraries for file in sources.source_files(source)),
        *sources.part_files(application, recipe.algorithm),
    ):
        tree.add_source(file, _SETTINGS)

    title = f"mcubench: {application.library} {recipe.variant} on {recipe.board.name}"
    texts = {
        "src/harness/answers/arrays.h": _answer_arrays(part.algorithms or application.algorithms),
        f"src/{_SETTINGS}": _settings(recipe, macros),
    }
    files = {
        PurePosixPath(f"{name}.ino"): _MAIN.format(title=title).encode(),
        SUITE_FILE: suite_source(suite),
        **{"src" / place: content for place, content in tree.files.items()},
        **{PurePosixPath(at): "\n".join([*lines, ""]).encode() for at, lines in texts.items()},
    }
    return files, tree.originals


def write_files(folder: Path, files: Files) -> None:
    for place, content in files.items():
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / place).write_bytes(content)


def _hardware() -> Path:
    return Path(os.environ.get("MCUBENCH_ARDUINO_HARDWARE") or "/usr/share/arduino/hardware")


def is_installed() -> bool:
    return bool(shutil.which(BUILDER)) and (_hardware() / "arduino" / "avr").is_dir()


def compiler_identity() -> str:
    return run_program(["avr-gcc", "--version"]).output.partition("\n")[0] if is_installed() else ""


def builder_command(board: Board, sketch: Path, objects: Path, *linking: str) -> list[str | Path]:
    """For the folder `sketch`. The image is left in `objects`, which must exist."""
    settings = (
        *_PREFERENCES,
        f"build.f_cpu={hertz(board.clock_mhz)}L",
        f"compiler.c.elf.extra_flags={' '.join((*_ROOMY_LINK, *linking))}",
    )
    own = Path(shutil.which(BUILDER) or BUILDER).resolve().parents[1] / "share" / BUILDER
    return [
        *(BUILDER, "-compile", "-fqbn", board.arduino.fqbn),
        *("-hardware", _hardware(), "-hardware", own, "-tools", own),
        *(f"-prefs={setting}" for setting in settings),
        *("-build-path", objects, sketch / f"{sketch.name}.ino"),
    ]


def _check_fit(board: Board, image: Path) -> None:
    used = zip(ElfFile(image).memory_use(), (board.flash, board.ram), ("flash", "RAM"), strict=True)
    missing = {name: size - it.size_bytes for size, it, name in used if size > it.size_bytes}
    if missing:
        raise TooLarge(missing)


def _check_usable(recipe: Recipe) -> None:
    if not recipe.board.arduino.fqbn:
        raise NoFigures(UNSUPPORTED, f"{recipe.board.name}'s file has no [arduino] table")
    if recipe.compiler not in ("", GCC):
        raise NoFigures(UNSUPPORTED, "an Arduino core chooses the compiler itself")
    if not is_installed():
        raise NoFigures(
            NEEDS_TOOLCHAIN,
            "Arduino's builder or its AVR core is missing. "
            f"Run: sudo apt-get install {' '.join(DEBIAN_PACKAGES)}",
        )


def build_arduino(recipe: Recipe) -> Build:
    _check_usable(recipe)
    board, (files, originals) = recipe.board, sketch_files(recipe, _NAME, "none")
    read = {str(file): digest(file) for file in originals}
    compiler = compiler_identity()
    core = _hardware() / "arduino" / "avr"
    platform = (core / "platform.txt").read_text()
    tools = (compiler, platform, fingerprint_files([core / "cores"]), _PREFERENCES)
    folder = paths.cache_dir() / "arduino" / fingerprint(files, board, tools)
    sketch, objects = folder / _NAME, folder / "objects"

    def run_linker(suite: str, output: Path) -> Finished:
        """Only the suite's file changes, so the builder compiles the rest once."""
        if not objects.is_dir():
            write_files(sketch, files)
            objects.mkdir()
        write_files(sketch, {SUITE_FILE: suite_source(suite)})
        (objects / "sketch" / f"{SUITE_FILE}.o").unlink(missing_ok=True)
        finished = run_program(builder_command(board, sketch, objects))
        if "R_AVR_13_PCREL" in finished.output:  # it shortens a call that spans exactly 4 KB
            finished = run_program(builder_command(board, sketch, objects, "-Wl,--no-relax"))
        if finished.ok:
            (objects / f"{_NAME}.ino.elf").replace(output)
            _check_fit(board, output)
        return finished

    settings = dict(re.findall(r"(?m)^([\w.]+)=(.*)", platform))
    flags = settings.get("compiler.c.flags", "").split()
    libraries = (sources.describe_archive(it.archive) for it in recipe.application.standalone or ())
    build = Build(
        board=board,
        folder=folder,
        run_linker=run_linker,
        identity_object=folder / "none.elf",
        own_files=own_files(read, recipe.application.folder),
        provenance={
            "compiler": compiler,
            "flags": " ".join(flag for flag in flags if flag.startswith(("-O", "-f", "-std"))),
            "sources": "; ".join([f"Arduino AVR core {settings.get('version')}", *libraries]),
        },
    )
    build.link("none")
    return build
