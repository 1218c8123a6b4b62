"""Tables on the terminal."""

import os
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from mcubench.present.table import TextTable

_GAP = 2


def console(*, stderr: bool = False) -> Console:
    """Text from logs is never read as markup, and a pipe has no width unless COLUMNS gives one."""
    plain = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not plain.is_terminal and "COLUMNS" not in os.environ:
        plain.width = 240
    return plain


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    body = list(rows)
    for index, name in enumerate(header):
        is_numeric = sum(row[index][:1].isdigit() for row in body) > len(body) / 2
        table.add_column(name, justify="right" if is_numeric else "left", overflow="fold")
    for row in body:
        table.add_row(*row)
    console().print(f"\n{title}", style="bold")
    console().print(table)


def _column_groups(widths: Sequence[int], repeated: int, room: int) -> Iterator[list[int]]:
    names = list(range(repeated))
    group = names.copy()
    for column in range(repeated, len(widths)):
        needed = sum(widths[at] + _GAP for at in (*group, column)) - _GAP
        if needed > room and group != names:
            yield group
            group = names.copy()
        group.append(column)
    yield group


def _widths(table: TextTable) -> list[int]:
    return [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]


def _fits(table: TextTable) -> bool:
    return sum(width + _GAP for width in _widths(table)) - _GAP <= console().width


def _print_in_parts(table: TextTable, repeated: int) -> None:
    """Columns beyond the terminal's width go below, after the first `repeated` ones again."""
    for number, group in enumerate(_column_groups(_widths(table), repeated, console().width)):
        print_table(
            f"{table.title}, continued" if number else table.title,
            [table.header[at] for at in group],
            ([row[at] for at in group] for row in table.rows),
        )
