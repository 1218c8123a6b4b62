"""Emitted applications with driver.c for their main.c, on a virtual board or on this computer."""

import os
import random
import re
import select
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from mcubench.build.crates import find_rust, rust_target
from mcubench.build.sources import source_folder
from mcubench.catalogue.applications import all_applications
from mcubench.catalogue.boards import find_board
from mcubench.catalogue.compilers import STANDALONE_PORT
from mcubench.files import locked
from mcubench.studies.emit.project import project
from mcubench.virtual.board import VirtualBoard
from support.firmware import RIOTBASE
from support.rows import row

HERE = Path(__file__).parent
STAND_IN = HERE / "riot"
BOARD = find_board("nucleo-f446re")
PATIENCE_S = 120


def measured(app, algorithm, operation=None, variant=None, **columns):
    """A made-up row of a real build."""
    application = all_applications()[app]
    facts = application.algorithms[algorithm]
    operation = operation or facts.kind.headline_operation
    usual = {
        "app": app,
        "firmware": "riot" if application.standalone is None else "standalone",
        "library_version": application.version,
        "message_bytes": dict(facts.rows(sizes=[32]))[operation],
    }
    variant = variant or application.first_variant
    return row(
        algorithm, application.library, operation=operation, variant=variant, **usual | columns
    )


def write(folder, *rows):
    for name, content in project(rows).files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def make(folder, *settings, base=STAND_IN):
    mbedtls = source_folder(all_applications()["pkg_mbedtls"].standalone[0].archive)
    command = ["make", "-s", "-C", folder, f"RIOTBASE={base}", f"MBEDTLS={mbedtls}", *settings]
    environment = dict(os.environ)
    if (folder / "crate").is_dir():
        is_here = base == STAND_IN and "CC=arm-none-eabi-gcc" not in settings
        rust = find_rust("" if is_here else rust_target(BOARD.flags))
        environment |= rust.environment() | {"CARGO_FLAGS": " ".join(rust.cargo_flags)}
        if is_here:
            said = subprocess.check_output(["rustc", "-vV"], text=True, env=environment, timeout=60)
            environment["CRATE_TARGET"] = re.search(r"host: (\S+)", said)[1]
    return subprocess.run(command, capture_output=True, text=True, env=environment, timeout=600)


def bare_board(stack_bytes):
    """The stand-in's settings for an image with start-up code and nothing else of ours."""
    symbols = {
        "stack_bytes": stack_bytes,
        "flash_base": BOARD.flash.base,
        "flash_bytes": BOARD.flash.size_bytes,
        "ram_base": BOARD.ram.base,
        "ram_bytes": BOARD.ram.size_bytes,
    }
    system = [
        *(str(STANDALONE_PORT / name) for name in ("runtime.c", "arm/start.c", "arm/sbrk.c")),
        *(f"-Wl,--defsym=bench_{name}={value}" for name, value in symbols.items()),
        f"-nostartfiles -T{STANDALONE_PORT / 'link.ld'}",
    ]
    machine = f"{BOARD.cflags} --specs=nano.specs -DON_BARE_BOARD -I{STANDALONE_PORT}"
    return "CC=arm-none-eabi-gcc", f"MACHINE={machine}", f"SYSTEM={' '.join(system)}"


class Device:
    """`send` and `receive` carry driver.c's protocol."""

    def __init__(self, send, receive, randomness):
        self._send, self._receive, self._unread = send, receive, b""
        self.randomness = randomness or random.Random(21)
        self.drawn = b""
        while self._line() != b"!":
            pass

    def _line(self):
        while b"\n" not in self._unread:
            self._unread += self._receive()
        line, _, self._unread = self._unread.partition(b"\n")
        return line.strip()

    def ask(self, request, *inputs):
        """Whether the call succeeded, and its two outputs."""
        values = [*inputs, *[b""] * (4 - len(inputs))]
        self._send((request + "".join(f"{it.hex()}," for it in values)).encode())
        while (line := self._line()).startswith(b"?"):
            drawn = self.randomness.randbytes(int(line[1:-1], 16))
            self.drawn += drawn
            self._send(f"{drawn.hex()},".encode())
        succeeded, first, second = (bytes.fromhex(it.decode()) for it in line[1:].split(b",")[:3])
        return succeeded == b"\1", first, second

    def accepts(self, request, *inputs):
        return self.ask(request, *inputs)[0]

    def __call__(self, request, *inputs):
        """The output, or both, of a call that must succeed."""
        succeeded, first, second = self.ask(request, *inputs)
        assert succeeded
        return (first, second) if second else first


def _with_driver(folder, app, algorithm, variant, room):
    facts = all_applications()[app].algorithms[algorithm]
    record = measured(app, algorithm, "sign" if facts.signs else None, variant, stack_bytes=None)
    write(folder, record)
    (folder / "glue_random.c").unlink(missing_ok=True)
    shutil.copy(HERE / "driver.c", folder / "main.c")
    kinds = [facts.kind.name, *(["key-agreement"] if "shared-secret" in facts.operations else [])]
    flags = [f"-DKIND_{kind.replace('-', '_')}" for kind in kinds]
    flags += [f"-DROOM={room}", *(["-DONLY_VERIFIES"] if facts.verifies_only else [])]
    makefile = folder / "Makefile"
    makefile.write_text(f"USEMODULE += stdin\nCFLAGS += {' '.join(flags)}\n{makefile.read_text()}")


@contextmanager
def on_virtual_board(folder, app, algorithm, variant=None):
    """A library that needs RIOT is built with the real one."""
    application = all_applications()[app]
    _with_driver(folder, app, algorithm, variant, room=2816)
    if application.standalone is not None:
        stack = application.stack_bytes_of(f"only_{algorithm.replace('-', '_')}", variant)
        done = make(folder, *bare_board(stack + 1024))
    else:
        with locked(Path(RIOTBASE)):
            done = make(folder, "ANY_VERSION=1", base=RIOTBASE)
    assert done.returncode == 0, done.stdout + done.stderr
    (image,) = [*folder.glob("bin/program"), *folder.glob("bin/*/*.elf")]
    with VirtualBoard(BOARD, image) as board:

        def receive():
            assert board.seconds < PATIENCE_S
            assert not board.idle
            return board.run(0.05)

        yield Device(board.send, receive, None)


@contextmanager
def on_this_computer(folder, app, algorithm, variant=None, randomness=None):
    _with_driver(folder, app, algorithm, variant, room=50_000)
    done = make(folder)
    assert done.returncode == 0, done.stdout + done.stderr
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([folder / "bin" / "program"], **pipes) as process:

        def receive():
            assert select.select([process.stdout], [], [], PATIENCE_S)[0]
            received = process.stdout.read(65536)
            assert received
            return received

        try:
            yield Device(process.stdin.write, receive, randomness)
        finally:
            process.kill()
