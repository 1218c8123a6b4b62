"""The jobs that repeat, on virtual boards, what was measured on real ones."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from mcubench.catalogue._firmwares import find_firmware
from mcubench.catalogue.applications import all_applications
from mcubench.catalogue.boards import all_boards
from mcubench.query import keys
from mcubench.records._keys import grouped
from mcubench.records.record import Record
from mcubench.runner._firmwares import Take, is_at_hand
from mcubench.runner.jobs import Job, Selection, board_jobs


def _jobs(rows: Sequence[Record], only: str | None) -> Iterable[Job]:
    first = rows[0]
    board, application = all_boards().get(first.board), all_applications().get(first.app)
    if not board or not board.has_virtual or not application or not first.clock_mhz:
        return
    algorithms = tuple(
        name for name in application.algorithms if any(r.algorithm == name for r in rows)
    )
    is_known = not first.board_config or first.board_config in board.configs
    if not algorithms or not is_known or first.clock_mhz % 1:
        return
    sizes = tuple(sorted({row.message_bytes for row in rows if row.message_bytes}))
    usual = all(set(sizes) <= set(application.algorithms[name].kind.sizes) for name in algorithms)
    selection = Selection(
        variants=(first.variant,),
        firmwares=(only,) if only else (),
        algorithms=algorithms,
        # The usual sizes make it the same run as `mcubench run` makes, which is kept.
        sizes=() if usual else sizes[:16],
        clock_mhz=None if first.clock_mhz == board.clock_mhz else int(first.clock_mhz),
        board_config=first.board_config,
    )
    for job in board_jobs(selection, application, board, Take.MAIN):
        if is_at_hand(find_firmware(job.recipe.firmware), board):
            yield job


def jobs_for(measured: Iterable[Record], firmware: str | None = None) -> list[Job]:
    """Rows that no available firmware can repeat are left out."""
    builds = grouped(measured, keys.same_job)
    return [job for rows in builds.values() for job in _jobs(rows, firmware)]


def shortened(job: Job) -> Job:
    """For experiments that repeat a job many times. A signature's time hardly depends on size."""
    kinds = [job.recipe.application.algorithms[name].kind for name in job.algorithms]
    if any(kind.grows_with_size for kind in kinds):
        return job
    return replace(job, request=replace(job.request, sizes=(16,)))
