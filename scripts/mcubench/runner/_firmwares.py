"""Which firmwares measure an application on a board. Every planner's choice is made here."""

from collections.abc import Sequence
from enum import Enum, auto

from mcubench.build.riot_tree import _riot_board_names, riot_base
from mcubench.catalogue._firmwares import Firmware, all_firmwares
from mcubench.catalogue.applications import Application
from mcubench.catalogue.boards import Board


class Take(Enum):
    EVERY = auto()
    MAIN = auto()
    """One: the nearest to what a device runs."""
    LIGHTEST = auto()
    """One: the quickest to build and to emulate."""


def _riot_has(board: Board) -> bool:
    """A user's board file may describe a chip for which nobody has written a RIOT board."""
    own = board._folder
    return not own or (own / board.name).is_dir() or board.name in _riot_board_names({})


def is_at_hand(firmware: Firmware, board: Board) -> bool:
    """If not, its jobs only record what is missing."""
    return not firmware.uses_riot or (bool(riot_base()) and _riot_has(board))


def _runs(firmware: Firmware, board: Board, clock_mhz: int | None, is_real: bool) -> bool:
    if is_real:
        return firmware.runs_on_real(board)
    if board.is_native:
        return firmware.uses_riot and board.runs_at(clock_mhz)
    return firmware.runs_on_virtual(board, clock_mhz)


def choose_firmwares(
    application: Application,
    board: Board,
    take: Take,
    *,
    named: Sequence[str] = (),
    clock_mhz: int | None = None,
    is_real: bool = False,
) -> list[Firmware]:
    """The lightest first. One that is not at hand is taken only if it is named, or the only one."""
    possible = [
        firmware
        for firmware in reversed(all_firmwares().values())
        if firmware.builds(application) and _runs(firmware, board, clock_mhz, is_real)
    ]
    if named:
        chosen = [firmware for firmware in possible if firmware.name in named]
    else:
        chosen = [firmware for firmware in possible if is_at_hand(firmware, board)] or possible
    return {Take.EVERY: chosen, Take.MAIN: chosen[-1:], Take.LIGHTEST: chosen[:1]}[take]
