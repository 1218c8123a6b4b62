"""The standalone firmware: the harness and a library, bare-metal, with the flags RIOT uses."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from mcubench import paths
from mcubench.build import sources
from mcubench.build.crates import build_crate, crate_digests
from mcubench.build.images import Build, BuildFailed, is_runnable
from mcubench.build.own_sources import advice_on_subfolders, matching, own_modules
from mcubench.build.receipts import (
    Receipt,
    Step,
    linker_reports,
    own_files,
    prerequisites,
    search_folders,
    search_variables,
    valid_receipt,
)
from mcubench.build.recipe import Recipe, given_settings, naming
from mcubench.catalogue.applications import find_application
from mcubench.catalogue.boards import Board, all_boards
from mcubench.catalogue.compilers import GCC, STANDALONE_PORT, Toolchain, choose_compiler
from mcubench.errors import NoFigures, UsageError
from mcubench.files import fingerprint, locked
from mcubench.processes import Finished, run_program
from mcubench.results.statuses import NEEDS_TOOLCHAIN, UNSUPPORTED
from mcubench.schema import Schema, read_toml

Compile = Callable[[Sequence[Path], Sequence[str]], list[Path]]

# Those of RIOT's flags that change the code, from its makefiles/cflags.inc.mk
_RIOT_CFLAGS = (
    "-std=c11", "-fwrapv", "-fno-common", "-ffunction-sections", "-fdata-sections",
    "-fno-delete-null-pointer-checks", "-DDEVELHELP",
)  # fmt: skip
_WARNINGS = ("-Wall", "-Wextra", "-Wstrict-prototypes", "-Wcast-align", "-Werror")
_LEAST_STACK_BYTES = 512
_LEAST_HEAP_BYTES = 1024  # the hash contexts of PQClean and liboqs
_SETTINGS_TAKEN = ("CFLAGS", "CFLAGS_OPT")
_HARNESS_INCLUDES = (paths.HARNESS / "include", paths.HARNESS / "port", STANDALONE_PORT)


def _compile_all(
    command: Sequence[str], files: Sequence[Path], cwd: Path, folder: Path, family: str
) -> Receipt:
    step = Step()
    partial, headers, assembled = (folder / f"partial{end}" for end in ("", ".d", ".as"))
    listing = ["-MD", "-MF", str(headers)]
    knows_assembler = family == GCC and not any(word.startswith("-flto") for word in command)
    if knows_assembler:
        listing += ["-Xassembler", f"--MD={assembled}"]

    read, objects = list(files), []
    for index, file in enumerate(files):
        # Keeps the machine's paths out of the image, where they would move code.
        no_path = f"-fmacro-prefix-map={file.parent}/="
        finished = run_program([*command, *listing, no_path, file, "-o", partial], cwd=cwd)
        if not finished.ok:
            raise BuildFailed(finished, folder / f"{file.stem}.log")
        read += [cwd / name for rules in (headers, assembled) for name in prerequisites(rules)]
        # Named by content, so that a link command stands for what it links.
        content = fingerprint(partial.read_bytes())
        objects.append(partial.replace(folder / f"{index:04}-{file.stem}-{content}.o"))
    searched = [cwd, *search_folders(command, cwd)]
    return step.receipt(read, objects, searched, knows_assembler=knows_assembler)


@dataclass(frozen=True)
class Compiler:
    toolchain: Toolchain
    flags: tuple[str, ...]
    read: dict[str, str] = field(default_factory=dict)
    """The digests of all that it has read so far."""

    def command(self, flags: Sequence[str]) -> list[str]:
        return [self.toolchain.gcc, *self.flags, *flags, *self.toolchain.header_flags(), "-c"]

    def compile(
        self, files: Sequence[Path], flags: Sequence[str], cwd: Path = paths.HARNESS
    ) -> list[Path]:
        """An object for each file. `cwd` is where the assembler looks first, as with RIOT."""
        if not files:
            return []
        command = self.command(flags)
        names = list(map(str, (cwd, *files)))
        key = fingerprint(self.toolchain.identity(), command, names, search_variables())
        folder = paths.cache_dir() / "objects" / key
        with locked(folder):
            receipt = valid_receipt(folder / "receipt")
            if receipt is None:
                receipt = _compile_all(command, files, cwd, folder, self.toolchain.family)
                receipt.save(folder / "receipt")
        self.read.update(receipt.read)
        return [Path(name) for name in receipt.written]


def addon_flags(addon: str) -> list[str]:
    """For the harness's files. RIOT defines the same name."""
    return [f"-DMODULE_BENCH_{addon.upper()}"] if addon else []


class _Borrowed(Schema, frozen=True):
    archive_of: str
    cflags: str
    include: tuple[str, ...] = ()


def _borrowed(folder: Path, compile_files: Compile) -> list[Path]:
    """What RIOT would supply, built from another application's archive."""
    description = folder / "standalone" / "source.toml"
    if not description.is_file():
        return []
    table = read_toml(description, _Borrowed)
    lender = find_application(table.archive_of).standalone or ()
    archive = sources.source_folder(lender[0].archive)
    flags = [f"-isystem{archive / name}" for name in table.include]
    files = matching(description.parent, "*.c")
    return compile_files(files, [*flags, *table.cflags.split()])


def addon_link_inputs(addon: str, compile_files: Compile) -> list[str | Path]:
    """Its objects, and the options that put its `__wrap_` functions in the harness's place."""
    if not addon:
        return []
    folder = paths.HARNESS / "addons" / f"bench_{addon}"
    files = matching(folder, "*.c")
    wrapped = (folder / "wraps.txt").read_text().split()
    return [
        *compile_files(files, [f"-iquote{paths.HARNESS}", *addon_flags(addon)]),
        *_borrowed(folder, compile_files),
        *(f"-Wl,--wrap={name}" for name in wrapped),
    ]


def _check_flags(board: Board) -> None:
    """Without a core, a compiler makes code for its own default, which no microcontroller runs."""
    if any(flag.startswith(("-mcpu=", "-march=")) for flag in board.flags):
        return
    ours = (it for it in all_boards().values() if it.flags and not it.folder)
    nearest = max(
        ours, key=lambda it: (it.virtual.core == board.virtual.core, it.core == board.core)
    )
    raise UsageError(
        f"{board.name}.toml: 'cflags' must name the core for the compiler. "
        f'{nearest.name} has: cflags = "{nearest.cflags}"'
    )


def _toolchain(recipe: Recipe) -> Toolchain:
    toolchain = choose_compiler(recipe.board, recipe.compiler).toolchain
    if toolchain is None:
        raise NoFigures(NEEDS_TOOLCHAIN, f"no standalone port for {recipe.board.arch}")
    _check_flags(recipe.board)
    linker = toolchain.linker
    if linker.identity() is None:
        raise NoFigures(
            NEEDS_TOOLCHAIN, f"{linker.gcc} or its C library is missing: see `mcubench doctor`"
        )
    return toolchain


def _harness_files(toolchain: Toolchain) -> list[Path]:
    harness = paths.HARNESS
    folders = (harness, harness / "kinds", harness / "answers", STANDALONE_PORT, toolchain.folder)
    files = [file for folder in folders for file in matching(folder, "*.c")]
    return [file for file in files if file.name != "identity.c" and file != paths.MUL64]


def users_flags_of(recipe: Recipe, settings: Mapping[str, str]) -> list[str]:
    """Without the optimisation level, which `naming` gives. RIOT's other settings are refused."""
    for name in sorted(settings.keys() - _SETTINGS_TAKEN):
        if naming(recipe, {name: settings[name]}).label != recipe.variant:
            raise NoFigures(
                UNSUPPORTED, f"the {recipe.firmware} firmware does not take {name}: RIOT does"
            )
    text = " ".join(settings.get(name, "") for name in _SETTINGS_TAKEN)
    try:
        flags = shlex.split(text)
    except ValueError as error:
        raise UsageError(f"CFLAGS={text.strip()}: {error}") from error
    if any(flag.startswith("-flto") for flag in flags):
        raise NoFigures(
            UNSUPPORTED, f"the {recipe.firmware} firmware does not take -flto: RIOT does"
        )
    return [flag for flag in flags if not flag.startswith("-O")]


def identity_flags_of(recipe: Recipe, has_local_source: bool) -> list[str]:
    application = recipe.application
    names = {
        "APP": application.name,
        "BOARD": recipe.board.name,
        "BOARD_CONFIG": recipe.board_config,
        "LIBRARY": application.library,
        "LIBRARY_VERSION": "local" if has_local_source else application.version,
        "VARIANT": naming(recipe).label,
    }
    return [f'-DBENCH_{name}="{value}"' for name, value in names.items()]


def _link_flags(recipe: Recipe) -> list[str]:
    board = recipe.board
    symbols = {
        "flash_base": board.flash.base,
        "flash_bytes": board.flash.size_bytes,
        "ram_base": board.ram.base,
        "ram_bytes": board.ram.size_bytes,
    }
    return [
        *(f"-Wl,--defsym=bench_{name}={value}" for name, value in symbols.items()),
        "-nostartfiles",
        "-Wl,--gc-sections",
        f"-T{STANDALONE_PORT / 'link.ld'}",
    ]


def link_bare(
    recipe: Recipe,
    kept: tuple[Sequence[Path], Path],
    passing: tuple[Sequence[Path], Path],
    flags: Sequence[str],
    libraries: Sequence[str],
    stack_bytes: int,
) -> Path:
    """A program with its own `main`. It gets the start-up code, and no harness.

    Each pair is files with their folder. The objects of `kept` go into the cache, and those of
    `passing` into its folder, as does the image.
    """
    toolchain, (own, folder) = _toolchain(recipe), passing
    common = [*recipe.board.flags, *_RIOT_CFLAGS]
    level = f"-{naming(recipe, {}).level}"
    compiler = Compiler(toolchain, (*common, *toolchain.cflags, level, f"-I{STANDALONE_PORT}"))
    start_up = [STANDALONE_PORT / "runtime.c", *matching(toolchain.folder, "*.c")]
    objects = compiler.compile([*kept[0], *start_up], flags, kept[1])
    receipt = _compile_all(
        compiler.command([*flags, *_WARNINGS]), own, folder, folder, toolchain.family
    )
    image, linker = folder / "bare.elf", toolchain.linker
    stack = f"-Wl,--defsym=bench_stack_bytes={stack_bytes}"
    inputs: list[str | Path] = [*objects, *receipt.written, *_link_flags(recipe), *libraries]
    finished = run_program([linker.gcc, stack, *common, *linker.cflags, *inputs, "-o", image])
    if not finished.ok:
        raise BuildFailed(finished, kept[1].with_suffix(".log"))
    return image


def build_standalone(recipe: Recipe) -> Build:
    application = recipe.application
    variant = application.variants[recipe.variant]
    toolchain = _toolchain(recipe)
    users_flags = users_flags_of(recipe, given_settings(recipe))
    libraries = [
        (source, sources.source_folder(source.archive)) for source in application.standalone or ()
    ]
    local = [folder for source, folder in libraries if sources.local_copy(source.archive)]

    core_flags = (*recipe.board.flags, *toolchain.cflags, *_RIOT_CFLAGS)
    settings = [f"-DBENCH_MESSAGE_MAX={recipe.message_max}"]
    if application.uses_heap:
        settings.append("-DBENCH_HEAP")
    if application.has_long_calls:
        settings.append("-DBENCH_LONG_CALLS")
    includes = (f"-I{folder}" for folder in _HARNESS_INCLUDES)
    # The user's flags go first and to every file, as with RIOT.
    compiler = Compiler(
        toolchain, (*users_flags, *core_flags, "-DBENCH_STANDALONE", "-g", *includes)
    )

    chosen = [f"-{naming(recipe).level}", *variant.cflags]
    chosen += [flag for source, _ in libraries for flag in source.cflags]
    library_flags = [*chosen, f"-I{application.folder}", f"-I{application.folder / 'standalone'}"]
    for source, folder in libraries:
        library_flags += [f"-isystem{folder / include}" for include in source.include]

    library_files = [
        file for source, folder in libraries for file in sources.files_in(folder, source)
    ]
    top, *below = own_modules(application.folder, recipe.board.name)
    top = replace(top, files=(*top.files, *matching(top.folder / "standalone", "*.[csS]")))
    identity_flags = identity_flags_of(recipe, bool(local))
    crate = None
    if application.is_crate:
        crate = build_crate(application, recipe.variant, recipe.board.flags)
        identity_flags.append(f'-DBENCH_BACK_ENDS="{crate.version_suffix}"')
    # A -Wno-... has to come after what it turns off.
    warnings = [*_WARNINGS, *(flag for flag in users_flags if flag.startswith("-Wno-"))]

    def compile_harness(files: Sequence[Path], flags: Sequence[str]) -> list[Path]:
        return compiler.compile(files, ["-Os", *warnings, *settings, *flags])

    part_flags = application.part_for(recipe.algorithm).cflags
    part_files = sources.part_files(application, recipe.algorithm)

    # Ours first: they may refuse the core.
    own_objects: list[Path] = []
    for module in (top, *below):
        # RIOT's -Os comes last, so a level in the Makefile has no effect there.
        flags = [*warnings, *module.flags, *library_flags, *part_flags, *settings]
        own_objects += compiler.compile(module.files, flags, module.folder)
    objects = [
        *compiler.compile(library_files, [*top.flags, *library_flags], top.folder),
        *compiler.compile(part_files, [*top.flags, *library_flags, *part_flags], top.folder),
        *own_objects,
        *compile_harness([paths.MUL64], variant.cflags),
        *compile_harness(_harness_files(toolchain), addon_flags(recipe.addon)),
        *compiler.compile([paths.HARNESS / "identity.c"], [*identity_flags, *warnings]),
    ]
    compiled = [file for module in (top, *below) for file in module.files]
    shown_flags = [flag for flag in (*users_flags, *top.flags) if "/" not in flag]
    linker = toolchain.linker
    link: list[str | Path] = [linker.gcc, *recipe.board.flags, *linker.cflags, *_RIOT_CFLAGS]
    link += [*objects, *_link_flags(recipe)]
    link += addon_link_inputs(recipe.addon, compile_harness)
    link += crate.link_flags if crate else []

    stacks = (application.stack_bytes, application.needs, variant.option)
    folder = paths.cache_dir() / "images" / fingerprint(link, stacks, linker.identity())

    def run_linker(suite: str, output: Path, stack_bytes: int = 0) -> Finished:
        if not is_runnable(suite):
            stack_bytes = _LEAST_STACK_BYTES
        stack_bytes = stack_bytes or application.stack_bytes_of(suite, variant.option)
        stack = f"-Wl,--defsym=bench_stack_bytes={stack_bytes}"
        selected = f"-Wl,--defsym=bench_selected=bench_{suite}"
        # The linker script reads the stack's size, so that comes before it.
        command = [link[0], stack, *link[1:], selected, *linker_reports(output), "-o", output]
        return run_program(command)

    def with_less_stack(suite: str, missing_bytes: int) -> Build | None:
        missing_bytes += _LEAST_HEAP_BYTES if application.uses_heap else 0
        left = (application.stack_bytes_of(suite, variant.option) - missing_bytes) // 16 * 16
        linker = partial(run_linker, stack_bytes=left)
        smaller = replace(build, folder=folder / f"stack-{left}", run_linker=linker)
        return smaller if left >= _LEAST_STACK_BYTES else None

    described = [sources.describe_archive(source.archive) for source, _ in libraries]
    described += ["the crates of its Cargo.lock"] if crate else []
    build = Build(
        board=recipe.board,
        folder=folder,
        run_linker=run_linker,
        with_less_stack=with_less_stack,
        identity_object=objects[-1],
        provenance={
            "compiler": toolchain.identity() or "",
            "flags": " ".join([*shown_flags, *core_flags, *chosen]),
            "sources": "; ".join(described),
        },
        link_advice=partial(advice_on_subfolders, application.folder, compiled),
        own_files=own_files(compiler.read | crate_digests(application), application.folder),
    )
    return build
