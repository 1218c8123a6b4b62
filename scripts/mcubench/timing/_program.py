"""An ELF file from any build system, laid out in a board's memories."""

import struct
from dataclasses import dataclass, replace
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from mcubench.catalogue.boards import Board, Memory
from mcubench.errors import UsageError
from mcubench.timing._symbols import Symbols, read_symbols
from mcubench.virtual._elf import MACHINES, Section, sections_of
from mcubench.virtual.image import FlashImage

_FLASH_ALSO_AT_ZERO = ("f1", "f4", "l0", "l1", "l1-large", "l4", "wl")
_CORE_COUPLED = Memory(0x1000_0000, 0x1_0000)
STM32_PERIPHERALS = Memory(0x4000_0000, 0x0200_0000)
"""The backup RAM is among them, and like any register that is not modelled keeps its value."""
_VECTOR_ALIGNMENT = 128


@dataclass(frozen=True)
class Program:
    path: Path
    board: Board
    """With its flash at 0, if the image is linked for that alias."""
    image: FlashImage
    symbols: Symbols
    sections: tuple[Section, ...]
    stack_top: int
    has_vectors: bool
    second_ram: Memory | None
    """The core-coupled RAM of some STM32s, if the image has a section or its stack there."""

    @property
    def heap_start(self) -> int:
        """Where the C library's linker scripts say, or else after the last section in RAM."""
        ram = self.board.ram
        ends = (s.address + s.size_bytes for s in self.sections if holds(ram, s.address))
        last = max((end for end in ends if end < self.stack_top), default=ram.base)
        named = self.image.symbols.get("end", self.image.symbols.get("__end__", 0))
        return (named if holds(ram, named) else last) + 7 & ~7

    @property
    def roomiest_stack_top(self) -> int:
        """The first stack may be a small one for interrupts, below the data, as RIOT's is."""
        ram = self.board.ram
        ends = [s.address + s.size_bytes for s in self.sections if holds(ram, s.address)]
        below = max((end for end in ends if end < self.stack_top), default=ram.base)
        top = ram.base + ram.size_bytes
        has_more = top - max([self.stack_top, *ends]) > self.stack_top - below
        return top if has_more and holds(ram, self.stack_top - 1) else self.stack_top

    @property
    def is_alias_at_zero(self) -> bool:
        return has_alias_at_zero(self.board)


def holds(memory: Memory, address: int, size_bytes: int = 1) -> bool:
    return 0 <= address - memory.base <= memory.size_bytes - size_bytes


def _family(board: Board) -> str:
    return board.virtual.table("peripherals").get("family", str, "")


def has_alias_at_zero(board: Board) -> bool:
    return board.flash.base != 0 and _family(board) in _FLASH_ALSO_AT_ZERO


def read_program(path: Path, board: Board) -> Program:
    board._require_followed()
    try:
        with path.open("rb") as file:
            if file.read(4) != b"\x7fELF":
                raise UsageError(
                    f"{path} is not an ELF file. Give the file that the linker wrote: "
                    "a .bin or .hex has no names of functions."
                )
            return _read(ELFFile(file), path, board)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from error
    except (ELFError, ValueError, OverflowError) as error:
        raise UsageError(f"{path}: the ELF file is damaged or cut short: {error}") from error


def _check_kind(elf: ELFFile, path: Path, board: Board) -> None:
    if elf["e_machine"] != MACHINES.get(board.arch) or elf.elfclass != 32 or not elf.little_endian:
        order = "" if elf.little_endian else "big-endian "
        raise UsageError(
            f"{path} is for a {order}{elf.elfclass}-bit {elf.get_machine_arch()} processor, and "
            f"{board.name} has a {board.core}. `mcubench list` shows the boards."
        )
    if elf["e_type"] != "ET_EXEC":
        raise UsageError(f"{path} is an object file or a library. Link it into a firmware first.")


def _span(memory: Memory) -> str:
    return f"{memory.size_bytes // 1024} KiB at {memory.base:#010x}"


def _misfit(path: Path, board: Board, what: str) -> UsageError:
    return UsageError(
        f"{path}: {what} does not fit {board.name}, which has a flash of {_span(board.flash)} and "
        f"a RAM of {_span(board.ram)}. Name the board that it is linked for, or link it for this."
    )


def _find_vectors(flash: bytes, board: Board, entry: int, used: range) -> int | None:
    """A table begins with a stack pointer and the reset handler, which is mostly the entry."""
    candidates = []
    for offset in range(used.start & -_VECTOR_ALIGNMENT, used.stop - 7, _VECTOR_ALIGNMENT):
        stack, reset = struct.unpack_from("<II", flash, offset)
        is_code = reset & 1 and (reset - board.flash.base in used or holds(board.ram, reset))
        if is_code and stack % 4 == 0 and 0x1000_0000 < stack < 0x4000_0000:
            if offset == used.start or reset == entry | 1:
                return offset
            if all(word & 1 for word in struct.unpack_from("<II", flash + bytes(8), offset + 8)):
                candidates.append(offset)
    return min(candidates, default=None)


def _read(elf: ELFFile, path: Path, board: Board) -> Program:
    _check_kind(elf, path, board)
    symbols, sections, entry = read_symbols(elf, path), tuple(sections_of(elf)), elf["e_entry"]
    loaded = [section for section in sections if section.contents]
    if not loaded:
        raise UsageError(f"{path} holds no code. Is it a file of debugging information only?")
    if has_alias_at_zero(board) and min(s.load_address for s in loaded) < board.flash.size_bytes:
        board = replace(board, flash=replace(board.flash, base=0))
    rams = [board.ram, _CORE_COUPLED] if _family(board) in ("f4", "l4") else [board.ram]
    memories = [board.flash, *rams, *([STM32_PERIPHERALS] if board.virtual_runs_riot else [])]

    flash, offsets = bytearray(b"\xff" * board.flash.size_bytes), []
    for section in sections:
        size = section.size_bytes
        for address in (section.address, section.load_address):
            if not any(holds(memory, address, size) for memory in memories):
                what = f"section {section.name} ({size:,} bytes at {address:#010x})"
                raise _misfit(path, board, what)
        if section.contents and holds(board.flash, section.load_address):
            start = section.load_address - board.flash.base
            flash[start : start + len(section.contents)] = section.contents
            offsets += [start, start + size]

    stack_top, vectors = board.ram.base + board.ram.size_bytes, None
    if board.arch == "arm" and offsets:
        vectors = _find_vectors(bytes(flash), board, entry, range(min(offsets), max(offsets)))
    if vectors is not None:
        (stack_top,) = struct.unpack_from("<I", flash, vectors)
        if not any(holds(ram, stack_top - 1) for ram in rams):
            raise _misfit(path, board, f"the stack, which begins at {stack_top:#010x},")
    places = (stack_top - 1, *(section.address for section in sections))
    uses_second = len(rams) > 1 and any(holds(_CORE_COUPLED, place) for place in places)
    functions = [(f.address, f.size_bytes, f.name) for f in symbols.functions]
    image = FlashImage(bytes(flash), entry, symbols.values, functions, vectors or 0)
    second_ram = _CORE_COUPLED if uses_second else None
    return Program(
        path, board, image, symbols, sections, stack_top, vectors is not None, second_ram
    )
