"""index.md: the libraries by the boards, for each job."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from mcubench.catalogue.algorithms import all_kinds
from mcubench.catalogue.firmwares import firmware_rank, main_firmware
from mcubench.report import markdown, stills, units
from mcubench.report.comparison import page_name
from mcubench.report.legend import source_legend
from mcubench.report.markdown import bold, italic, link
from mcubench.report.stills import at_headline_size
from mcubench.report.table import TextTable
from mcubench.results import choosing
from mcubench.results.choosing import DIGEST, algorithm_of, first_variants, is_of_whole_job
from mcubench.results.keys import grouped
from mcubench.results.load import Results
from mcubench.results.record import HARDWARE, PUBLISHED, VIRTUAL, Record
from mcubench.results.statuses import INCONCLUSIVE, UNSUPPORTED


def _is_other_firmware(record: Record) -> bool:
    return record.source == VIRTUAL and record.firmware != main_firmware()


def _cell(rows: Sequence[Record], size: int | None) -> str:
    """`rows` are one build's on one board, one for each size."""
    if not rows:
        return ""
    record = min(
        rows, key=lambda row: (row.source == PUBLISHED, abs((row.message_bytes or 0) - (size or 0)))
    )
    text = units.time_or_status(record)
    if not record.ok:
        return "-" if record.status == UNSUPPORTED else text
    if record.source == PUBLISHED:
        text += "†"
    if record.message_bytes not in (None, size):
        text += f" ({record.message_bytes:,} B)"
    if record.source == HARDWARE:
        return bold(text)
    return italic(text) if _is_other_firmware(record) else text


def _library(rows: Sequence[Record], names_compiler: bool) -> str:
    """With the main firmware's version."""
    record = min(rows, key=lambda row: (not row.library_version, firmware_rank(row.firmware)))
    return units.library_name(replace(record, contested=("compiler",) if names_compiler else ()))


def marks(records: Sequence[Record]) -> str:
    """In Markdown, what the cells for these rows can look like."""
    meanings = {
        "Plain figures come from virtual boards, which are models.": lambda row: (
            row.source == VIRTUAL and not _is_other_firmware(row)
        ),
        "*Italic* ones come from virtual boards without RIOT, where a library may have another "
        "version.": _is_other_firmware,
        "**Bold** ones were measured on hardware.": lambda row: row.source == HARDWARE,
        "Those with † were published by others.": lambda row: row.source == PUBLISHED,
        "A dash: the library does not support the board.": lambda row: row.status == UNSUPPORTED,
    }
    return " ".join(text for text, applies in meanings.items() if any(map(applies, records)))


def best_of_each(records: Sequence[Record]) -> list[Record]:
    """The rows that matrices are made of: each piece of work that was tried, by its best source."""
    best = (first for first, *_ in choosing.by_build(records))
    return [record for record in best if record.status not in INCONCLUSIVE]


def matrix(
    title: str, rows: Sequence[Record], boards: Sequence[str], heading: Callable[[Record], str]
) -> TextTable:
    """`rows` are one operation's, from `best_of_each`. It is sorted by the first of `boards`."""
    size = choosing.headline_size(rows)
    contested = {
        app: sorted({column for row in own for column in row.contested})
        for app, own in grouped(rows, lambda row: row.app).items()
    }
    headings = {units.board_name(row): heading(row) for row in rows}

    def build(row: Record) -> tuple[str, ...]:
        rivalry = (getattr(row, column) for column in contested[row.app])
        return row.app, row.library, row.variant, row.algorithm, *rivalry

    def slowness(line: list[Record]) -> tuple[int, float]:
        timed = (row for row in line if row.ok and row.message_bytes in (None, size))
        places = ((boards.index(units.board_name(row)), row.time_us or 0) for row in timed)
        return min(places, default=(len(boards), 0))

    def cells(line: list[Record]) -> dict[str, str]:
        algorithm = algorithm_of(line[0])
        on_board = grouped(line, units.board_name)
        return {
            "library": _library(line, "compiler" in contested[line[0].app]),
            "algorithm": line[0].algorithm,
            "security": units.security(algorithm) if algorithm else "",
            **{
                headings[name]: _cell(on_board.get(name, []), size)
                for name in boards
                if name in headings
            },
        }

    lines = sorted(grouped(rows, build).values(), key=slowness)
    sized = f"{title}, {size:,}-byte message" if size else title
    return TextTable.of(map(cells, lines), sized).without_empty_columns()


def _shown(results: Results) -> list[Record]:
    """A board's other clocks and settings are left to its page, unless it has only those."""
    rows = best_of_each(first_variants(row for row in results.records if not is_of_whole_job(row)))
    ours = [row for row in rows if row.source != PUBLISHED]
    usual = {row.board for row in ours if units.board_name(row) == row.board}
    return [row for row in rows if units.board_name(row) == row.board or row.board not in usual]


def _matrices(rows: list[Record]) -> Iterator[TextTable]:
    """The boards with most of our own figures come first."""
    counts = Counter(units.board_name(row) for row in rows if row.ok and row.source != PUBLISHED)
    boards = sorted(set(map(units.board_name, rows)), key=lambda name: (-counts[name], name))
    titles = {
        "verify": "Verify",
        "sign": "Sign",
        "shared-secret": "Key agreement",
        "hash": "Hash",
        "decrypt": "Decrypt",  # ciphers and AEADs share it
    }
    for kind in all_kinds().values():
        titles.setdefault(kind.headline_operation, f"{kind.title}: {kind.headline_operation}")
    work = grouped(rows, lambda row: row.operation)
    of_kinds = {name for kind in all_kinds().values() for name in kind.all_operations}
    titles |= {name: name for name in work if name not in of_kinds and not name.endswith(DIGEST)}

    def heading(row: Record) -> str:
        return link(units.board_name(row), page_name(row.board))

    for operation, title in titles.items():
        if operation in work:
            yield matrix(title, work[operation], boards, heading)


def _plots(results: Results) -> Iterator[tuple[str, str, str | None]]:
    """Each plot's path, description and content."""
    work, board = stills.headline_work(results.records), stills.featured_board(results)
    for operation, rows in work.items():
        shown = stills.fastest_variants(stills.on_main_board(at_headline_size(rows), board))
        if len(shown) > 1:
            picture = stills.ranking(results, shown, "Each library in its fastest variant.")
            yield f"plots/{operation}.svg", f"Time of {operation}, by library", picture
    if "hash" in work:
        picture_of_sizes = stills.sizes(results, stills.on_main_board(work["hash"], board))
        yield "plots/hash-sizes.svg", "Time of a hash, by message size", picture_of_sizes
    for operation in ("verify", "hash"):
        picture_of_boards = stills.boards(results, at_headline_size(work.get(operation, [])))
        yield f"plots/{operation}-boards.svg", f"Time of {operation}, by board", picture_of_boards


def render(results: Results) -> dict[str, str]:
    plots = [(path, what, picture) for path, what, picture in _plots(results) if picture]
    rows = _shown(results)
    blocks = [
        "Median time per call, with each library in its usual variant, and security in bits. "
        f"{marks(rows)} An empty cell was not measured. A board's name leads to its memory "
        "figures, and [its error](#sources) is below."
    ]
    for table in _matrices(rows):
        blocks += [f"## {markdown.escape(table.title)}", markdown.show(table)]
    blocks += [
        "## More",
        "[index.html](index.html) filters, sorts and plots every row in a browser, and "
        "[results.csv](results.csv) has every digit.",
        markdown.CONTENTS,
        *(stills.embed(what, path) for path, what, _ in plots),
        "## Sources",
        source_legend(results.errors, results.records),
    ]
    pictures = {path: picture for path, _, picture in plots}
    return {"index.md": markdown.page("Results", *blocks), **pictures}
