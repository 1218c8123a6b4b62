"""RIOT firmware, built by RIOT's own make from the user's tree."""

import os
import re
import shlex
import shutil
import sys
import time
from functools import partial
from pathlib import Path

import click

from mcubench import paths
from mcubench.build.crates import crate_digests
from mcubench.build.images import Build, BuildFailed
from mcubench.build.own_sources import advice_on_subfolders, make_program
from mcubench.build.receipts import (
    Receipt,
    Step,
    last_receipt,
    linker_reports,
    own_files,
    search_variables,
)
from mcubench.build.recipe import DEFAULT_MESSAGE_MAX, Recipe, given_settings
from mcubench.build.riot_inputs import Inputs, folders_state, tracing
from mcubench.build.riot_tree import (
    HOW_TO_GET_RIOT,
    check_path,
    describe_package,
    riot_base,
    tree_state,
)
from mcubench.catalogue.compilers import GCC, RIOT_TOOLCHAINS, all_toolchains, choose_compiler
from mcubench.errors import NoFigures, UsageError
from mcubench.files import digest, fingerprint, locked, write_atomically
from mcubench.processes import Finished, run_program
from mcubench.results.statuses import NEEDS_RIOT, NEEDS_SOURCE, NEEDS_TOOLCHAIN, UNSUPPORTED

_IMAGE_LIFE_S = 2 * 86400

# Environment variables by which a user changes a RIOT build, beside those that go into its label
_BUILD_SETTING = re.compile(
    r"TOOLCHAIN|TARGET_ARCH\w*|PREFIX|INCLUDES|BUILD_DIR|PKGDIRBASE|STACK_BYTES|LOG_LEVEL|WERROR"
    r"|RAM_LEN|ROM_LEN|ROM_OFFSET|CPU_MODEL|LINKER_SCRIPT|THREAD_NAMES|MARKER_PIN|CONSOLE_\w+"
    r"|EXTERNAL_\w+|PKG_SOURCE_LOCAL\w*|MCUBENCH_SOURCE_\w+|(RIOT_)?CONFIG_\w+|RIOT_MAKEFILES_\w+"
)
# Our own settings, and those that an outer make would pass down
_NOT_INHERITED = (
    "BOARD", "VARIANT", "RUNS", "SIZES", "ALGORITHM", "BOARD_CONFIG", "MESSAGE_MAX", "ADDON",
    "VERIFY_ONLY", "BINDIR", "BENCH_NAMING", "MAKEFLAGS", "MAKEOVERRIDES", "MFLAGS", "MAKELEVEL",
)  # fmt: skip
# make's line about a package's checkout, or its archive
_FAILED_DOWNLOAD = re.compile(
    r"\*\*\* \[(?:\S+ )?(\S+?)(?:/\.git|/[^/]*git-downloaded|\.zip|\.tar\.\w+)\] Error"
)
_DOWNLOADERS_LINE = re.compile(r"(?m)^(?:fatal|curl|wget|Error): .*")
# Flags that do not change the code, or that name this machine's paths
_UNTELLING_FLAG = re.compile(r"-W|-g|-include|-fdiagnostics|-DBENCH_|.*/")


def make_environment(recipe: Recipe) -> dict[str, str]:
    """RIOT refuses some variables as arguments, and appends to others, so all go this way."""
    inherited = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
    places = {"RIOTBASE": str(riot_base()), "BENCH_MK": str(paths.HARNESS / "bench.mk")}
    places["MCUBENCH"] = f"{shlex.quote(sys.executable)} -m mcubench"
    environment = inherited | places | dict(recipe.make_variables)
    if folder := recipe.board.folder:
        others = environment.get("EXTERNAL_BOARD_DIRS", "")
        environment["EXTERNAL_BOARD_DIRS"] = f"{others} {folder}".strip()
    return environment


def _compiler_settings(recipe: Recipe) -> list[str]:
    """RIOT's makefiles assign CC and LINK, so only make's arguments can replace them."""
    program = choose_compiler(recipe.board, recipe.compiler).program
    if program is None:
        return [f"TOOLCHAIN={RIOT_TOOLCHAINS[GCC]}"] if recipe.compiler else []
    check_path("the compiler", Path(program.command))
    settings = [f"TOOLCHAIN={RIOT_TOOLCHAINS[program.family]}", f"CC={program.command}"]
    if program.family == GCC:
        settings.append(f"LINK={program.command}")
        # RIOT asks $(PREFIX)gcc for the C library's headers.
        prefix = program.command.rpartition(GCC)[0]
        if all(shutil.which(prefix + tool) for tool in (GCC, "ar", "objcopy", "size")):
            settings.append(f"PREFIX={prefix}")
    return settings


def _settings(recipe: Recipe) -> list[str]:
    settings = [f"BOARD={recipe.board.name}", f"VARIANT={recipe.variant}"]
    settings += _compiler_settings(recipe)
    if recipe.application.parts:
        settings.append(f"REGISTRY_ALGORITHM={recipe.algorithm}")
    if recipe.board_config:
        settings.append(f"BOARD_CONFIG={recipe.board_config}")
    if recipe.message_max != DEFAULT_MESSAGE_MAX:
        settings.append(f"MESSAGE_MAX={recipe.message_max}")
    return settings


def _users_settings(recipe: Recipe) -> list[tuple[str, str]]:
    environment = make_environment(recipe)
    others = (item for item in environment.items() if _BUILD_SETTING.fullmatch(item[0]))
    return sorted({*others, *given_settings(recipe).items(), *search_variables()})


def build_folder(recipe: Recipe) -> Path:
    """One per compiler and set of settings, so that builds for different ones never meet."""
    application = recipe.application
    toolchain = all_toolchains().get(recipe.board.arch)
    name = fingerprint(
        riot_base(),
        application.folder,
        toolchain and toolchain.identity(),
        # Decides on a compiler that the catalogue does not know
        os.environ.get("PATH") if not toolchain or "TOOLCHAIN" in os.environ else None,
        choose_compiler(recipe.board, recipe.compiler).label,
        _settings(recipe),
        _users_settings(recipe),
        recipe.make_variables,
    )
    return paths.cache_dir() / "riot" / f"{application.name}-{name}"


def make_command(recipe: Recipe, *arguments: str) -> list[str]:
    return [
        make_program(),
        "--no-print-directory",
        "-C",
        str(recipe.application.folder),
        *_settings(recipe),
        f"BINDIRBASE={build_folder(recipe)}",
        "CFLAGS_DBG=-g",  # the same code, compiled faster than with RIOT's -g3
        *arguments,
    ]


def _inputs(recipe: Recipe, base: Path) -> Inputs:
    users_folders = [
        Path(folder)
        for key, value in _users_settings(recipe)
        if key.startswith(("EXTERNAL_", "PKG_SOURCE_LOCAL"))
        for folder in value.split()
    ]
    ours = [paths.HARNESS, paths.APPLICATIONS / "pkg"]
    ours += [folder for folder in sorted(paths.BOARDS.iterdir()) if folder.is_dir()]
    own = recipe.application.folder
    others = (tree_state(base), folders_state(ours + users_folders), digest(own / "bench.toml"))
    return Inputs(
        base=base,
        objects=build_folder(recipe) / recipe.board.name,
        environment=make_environment(recipe),
        surroundings=fingerprint(others, crate_digests(recipe.application)),
        application=folders_state([own]),
    )


def _remove_old_images(images: Path) -> None:
    """Recent ones may be in use by another process."""
    for folder in images.glob("*"):
        if folder.stat().st_mtime < time.time() - _IMAGE_LIFE_S:
            shutil.rmtree(folder, ignore_errors=True)


def _obstacle(finished: Finished) -> NoFigures | None:
    """A failure that is not the application's."""
    output = click.unstyle(finished.output)
    if found := re.search(r"Compiler (\S+) is required but not found", output):
        return NoFigures(NEEDS_TOOLCHAIN, f"{found[1]} is not installed")
    if found := re.search(r"The specified board (\S+) does not exist", output):
        return NoFigures(UNSUPPORTED, f"RIOT has no board {found[1]}, nor is one beside its file")
    if found := re.search(r"(?:unsatisfied|blacklisted) feature requirements: *(.*)", output):
        return NoFigures(UNSUPPORTED, f"RIOT's feature check refuses the board: {found[1]}")
    if found := re.search(r"The selected (TOOLCHAIN=\w+) is (not supported|blacklisted)", output):
        what = "one of this application's packages" if found[2] == "blacklisted" else "this board"
        return NoFigures(UNSUPPORTED, f"RIOT refuses {found[1]} for {what}")
    if found := re.search(r"Error: (.*(?:needs|install) Rust.*)", output):
        return NoFigures(NEEDS_TOOLCHAIN, found[1])
    if found := _FAILED_DOWNLOAD.search(output):
        package = re.sub(r".*/(build|pkg)/", "", found[1])
        said = _DOWNLOADERS_LINE.search(output)
        return NoFigures(
            NEEDS_SOURCE, f"RIOT could not download {package}.", said[0] if said else ""
        )
    return None


def _check_usable(recipe: Recipe, base: Path) -> None:
    check_path("RIOTBASE", base)
    check_path("mcubench's folder", paths.ROOT)
    check_path("the application", recipe.application.folder)
    check_path("the cache", paths.cache_dir())
    if make_environment(recipe).get("BUILD_IN_DOCKER") == "1":
        raise UsageError(
            "mcubench links each image on this machine, so it cannot use BUILD_IN_DOCKER=1. "
            "Unset that, or save what `make flash term` prints and `mcubench import` it."
        )


def _compile(recipe: Recipe, inputs: Inputs, outdated: list[Path]) -> Receipt:
    base, folder, environment = inputs.base, inputs.objects.parent, inputs.environment
    trace = folder / "trace"
    for old in (*outdated, trace):
        shutil.rmtree(old, ignore_errors=True)
    trace.mkdir()
    goals = ["..compiler-check", "bench-objects"]
    if any(name.startswith("PKG_SOURCE_LOCAL") for name in environment):
        goals.insert(0, "clean")  # only then does RIOT copy the folder again
    # RIOT checks out packages and generates headers inside its tree, without a lock.
    with locked(base):
        step = Step(own=[base])
        command = make_command(recipe, f"-j{os.cpu_count()}", *goals)
        finished = run_program(command, env={**environment, **tracing(trace)})
        if not finished.ok:
            raise _obstacle(finished) or BuildFailed(finished, folder / "build.log")
        return inputs.receipt(step)


def build_riot(recipe: Recipe) -> Build:
    base = riot_base()
    if base is None:
        raise NoFigures(NEEDS_RIOT, HOW_TO_GET_RIOT)
    _check_usable(recipe, base)
    inputs = _inputs(recipe, base)
    folder, objects, environment = inputs.objects.parent, inputs.objects, inputs.environment

    with locked(folder):
        receipt = last_receipt(folder / "receipt")
        outdated = inputs.outdated(receipt) if receipt else [objects]
        if receipt is None or outdated is not None:
            _remove_old_images(folder / "images")
            receipt = _compile(recipe, inputs, outdated or [])
            receipt.save(folder / "receipt")
        link = (objects / "bench.link").read_text().strip()
        flags = (objects / "bench.cflags").read_text().split()
        # Another job may compile again while this one still links and runs its images.
        identity = folder / "images" / fingerprint(receipt) / "identity.o"
        write_atomically(identity, (objects / "bench" / "identity.o").read_bytes())

    def run_linker(suite: str, output: Path) -> Finished:
        command = link.replace("bench_selected=bench_all", f"bench_selected=bench_{suite}")
        # Debian's linker for the AVR is too old to list the files that it reads.
        reports = [] if recipe.board.arch == "avr" else linker_reports(output)
        command += " " + shlex.join([*reports, "-o", str(output)])
        with locked(folder):
            return run_program(
                ["sh", "-c", command], cwd=recipe.application.folder, env=environment
            )

    package = recipe.application.riot.package
    return Build(
        board=recipe.board,
        folder=identity.parent,
        run_linker=run_linker,
        identity_object=identity,
        provenance={
            "flags": " ".join(flag for flag in flags if not _UNTELLING_FLAG.match(flag)),
            "sources": describe_package(base, package) if package else "RIOT",
        },
        own_files=own_files(
            {**receipt.read, **crate_digests(recipe.application)}, recipe.application.folder, base
        ),
        linker_cwd=recipe.application.folder,
        link_advice=partial(advice_on_subfolders, recipe.application.folder, receipt.read),
    )
