"""What this machine has and lacks."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from mcubench.build import arduino
from mcubench.build.riot_tree import HOW_TO_GET_RIOT, riot_base
from mcubench.capture.flashing import board_lacks, board_tools, probe_lacks
from mcubench.capture.rig import Attached, read_rig
from mcubench.catalogue.boards import all_boards
from mcubench.catalogue.compilers import all_compilers, all_toolchains
from mcubench.errors import UsageError
from mcubench.processes import run_program
from mcubench.virtual import avr

_IS_MACOS = sys.platform == "darwin"

_PYTERM_NEEDS = {"serial": "pyserial", "psutil": "psutil"}


@dataclass(frozen=True)
class Diagnosis:
    subject: str
    is_fine: bool
    detail: str
    """What it is for, and if it is missing, how to get it."""
    is_required: bool = False
    """By `make bench`, or by a board that is attached."""
    debian_packages: tuple[str, ...] = ()


def _installable(
    subject: str,
    is_fine: bool,
    purpose: str,
    debian: tuple[str, ...],
    homebrew: str,
    required: bool,
) -> Diagnosis:
    command = homebrew if _IS_MACOS else f"sudo apt-get install {' '.join(debian)}"
    detail = purpose if is_fine or not (_IS_MACOS or debian) else f"{purpose}. Run: {command}"
    return Diagnosis(subject, is_fine, detail, required, debian)


def _program(
    name: str, purpose: str, debian: str, homebrew: str, required: bool = False
) -> Diagnosis:
    is_there = bool(shutil.which(name))
    return _installable(name, is_there, purpose, tuple(debian.split()), homebrew, required)


def _riot() -> Diagnosis:
    try:
        base = riot_base()
    except UsageError as error:
        return Diagnosis("RIOT", False, str(error), is_required=True)
    purpose = "real boards and RIOT-only libraries"
    return Diagnosis(
        "RIOT", bool(base), f"{purpose}: {base}" if base else f"{purpose}. {HOW_TO_GET_RIOT}"
    )


def _pyterm() -> Diagnosis:
    """It starts with `env python3`, so the packages of our own environment do not help it."""
    subject, purpose = "pyterm", "RIOT's `make term`"
    python = shutil.which("python3")
    if not python:
        return Diagnosis(subject, False, f"{purpose}. It needs python3 on the PATH.")
    missing = [
        module
        for module in _PYTERM_NEEDS
        if not run_program([python, "-c", f"import {module}"], timeout_s=60).ok
    ]
    if not missing:
        return Diagnosis(subject, True, purpose)
    packages = [_PYTERM_NEEDS[module] for module in missing]
    debian = tuple(f"python3-{module}" for module in missing)
    command = f"python3 -m pip install {' '.join(packages)}"
    if Path(python).parent in (Path("/usr/bin"), Path("/bin")) and shutil.which("apt-get"):
        command = f"sudo apt-get install {' '.join(debian)}"
    detail = f"{purpose}. {python} lacks {' and '.join(packages)}. Run: {command}"
    return Diagnosis(subject, False, detail, debian_packages=debian)


def check_tools() -> Iterator[Diagnosis]:
    yield _program("cc", "virtual boards", "gcc libc6-dev", "xcode-select --install", required=True)
    quick = {board.arch for board in all_boards().values() if board.quick}
    for compiler in all_compilers():
        is_usual = compiler == all_toolchains()[compiler.arch]
        purpose = f"firmware for {compiler.arch} boards"
        yield _installable(
            compiler.gcc,
            compiler.identity() is not None,
            purpose if is_usual else f"{purpose}, with --compiler {compiler.name}",
            tuple(dict.fromkeys(compiler.debian_packages + compiler.linker.debian_packages)),
            compiler.homebrew_command,
            required=compiler.arch in quick and is_usual,
        )
    yield _installable(
        arduino.BUILDER,
        arduino.is_installed(),
        "firmware for AVR boards",
        arduino.DEBIAN_PACKAGES,
        "Homebrew has no Arduino builder: use `mcubench sketch` and the Arduino IDE",
        required=False,
    )
    yield _installable(
        "simavr",
        avr.is_installed(),
        "virtual AVR boards",
        avr.DEBIAN_PACKAGES,
        "brew install osx-cross/avr/simavr",
        required=False,
    )
    yield _program("cargo", "sources of most standalone libraries", "cargo", "brew install rust")
    yield _program("npm", "sources of other standalone libraries", "npm", "brew install node")
    yield _program("openssl", "the server for DTLS 1.2", "openssl", "brew install openssl")
    yield _riot()
    yield _program("gmake" if _IS_MACOS else "make", "RIOT builds", "make", "brew install make")
    yield _program("git", "RIOT's packages", "git", "brew install git")
    yield _pyterm()
    yield _program("openocd", "flashing most Arm boards", "openocd", "brew install open-ocd")


def check_port(port: Attached) -> Diagnosis:
    detail = " ".join(filter(None, (port.description, port.serial_number)))
    if port.other_devices:
        detail += f", also on {', '.join(port.other_devices)}"
    if port.programmer == "edbg":
        detail += ", flashed with edbg"
    lacks = []
    if not os.access(port.device, os.R_OK | os.W_OK):
        lacks.append(
            "No permission: join the group that owns it, usually dialout, and log in again."
        )
    if flasher := probe_lacks(port.programmer):
        lacks.append(flasher)
    return Diagnosis(port.device, not lacks, " ".join([f"{detail}.", *lacks]), is_required=True)


def check_flasher(board: str, make_variables: Mapping[str, str]) -> Diagnosis:
    """The program that RIOT really starts for this board."""
    tools = board_tools(board, make_variables)
    lacks = board_lacks(tools, make_variables)
    detail = f"flashed with {tools.programmer or Path(tools.flasher).name or 'nothing'}"
    if tools.is_fetched:
        detail += ", which RIOT fetches at the first flash"
    return Diagnosis(board, not lacks, f"{detail}. {lacks}".strip(), is_required=True)


def missing_packages(findings: Iterable[Diagnosis], *, with_compilers: bool) -> list[str]:
    """Debian's, for `make bench`."""
    compilers = {arduino.BUILDER, "simavr", *(compiler.gcc for compiler in all_compilers())}
    wanted = (
        it for it in findings if it.is_required or (with_compilers and it.subject in compilers)
    )
    return list(
        dict.fromkeys(name for it in wanted if not it.is_fine for name in it.debian_packages)
    )


def check_flashers(boards: tuple[str, ...], rig: Path | None) -> list[Diagnosis]:
    findings = [check_flasher(board.lower(), {}) for board in boards]
    for slot in read_rig(rig) if rig else ():
        if not slot.is_virtual:
            finding = check_flasher(slot.board.name, dict(slot.make_variables))
            findings.append(replace(finding, subject=slot.label))
    return findings
