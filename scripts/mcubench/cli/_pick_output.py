"""The recommendation, and the choices that stand beside it."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import click

from mcubench import paths
from mcubench.advice._answer import SECURITY_BITS, Answer, one_of_each
from mcubench.advice._update import SUIT, Update
from mcubench.advice.choices import Choice
from mcubench.catalogue.boards import all_boards
from mcubench.catalogue.tables import Table
from mcubench.leak.verdict import VARIES
from mcubench.present import units
from mcubench.present.table import TextTable
from mcubench.present.terminal import _fits, print_table
from mcubench.records.record import Record

Leaks = Callable[[Record], str]
_FIRST_HALF = ("algorithm", "library", "SHA-256", "time", "flash", "RAM")


def origin(choice: Choice) -> str:
    record, sized = choice.record, choice.sized
    origin = " + ".join(dict.fromkeys(map(units.origin, choice._rows)))
    if sized is record:
        return origin
    compiler = "" if sized.compiler == record.compiler else f", {sized.compiler}"
    return f"{origin} (sizes: {units.origin(sized)}{compiler})"


def _row(choice: Choice, leaks: Leaks) -> dict[str, str]:
    update = choice if isinstance(choice, Update) else None
    return {
        "algorithm": choice.record.algorithm,
        "library": units.library_name(choice.record),
        "SHA-256": units.library_name(update.hashing.record) if update else "",
        "time": units.duration(choice.time_us) if update else units.time_or_status(choice.record),
        "flash": units.count(choice.flash_bytes),
        "RAM": units.count(choice.ram_bytes),
        "signature": units.count(choice.signature_bytes),
        "security": units.security(choice.algorithm),
        "SUIT": SUIT.get(choice.record.algorithm, "no") if update else "",
        "timing": leaks(choice.record),
        "licence": " + ".join(
            dict.fromkeys([choice.licence, *([update.hashing.licence] if update else [])])
        ),
        "source": origin(choice),
    }


def _half(rows: Sequence[Mapping[str, str]], is_first: bool, title: str) -> TextTable:
    """For a narrow terminal. A number ties the two halves of a row together."""
    halves = (
        {"#": str(number)} | {name: row[name] for name in row if (name in _FIRST_HALF) == is_first}
        for number, row in enumerate(rows, 1)
    )
    return TextTable.of(halves, title).without_empty_columns()


def _print_choices(
    shown: Sequence[Choice], every: Sequence[Choice], leaks: Leaks, title: str
) -> None:
    rows = [_row(choice, leaks) for choice in shown]
    tables = [TextTable.of(rows, title).without_empty_columns()]
    if not _fits(tables[0]):
        tables = [_half(rows, True, title), _half(rows, False, "More about each:")]
    for table in tables:
        print_table(*table)
    if hidden := len(every) - len(shown):
        click.echo(f"--all lists {hidden} more of these.")


def _example_bytes(choice: Choice) -> int:
    """The key and the signature that an emitted verifier holds."""
    if not choice.record.operation.startswith("verify"):
        return 0
    return (choice.algorithm.public_key_bytes or 0) + (choice.signature_bytes or 0)


def _about_flash(choice: Choice) -> Iterator[str]:
    if choice.flash_bytes is None:
        return
    board = all_boards().get(choice.record.board)
    systems = Table.read(paths.DATA / "emit" / "facts.toml").table("system_flash")
    text = f"It adds {choice.flash_bytes:,} B of flash, and --max-flash limits only that."
    if board and (system := systems.optional(board.arch, int)):
        whole = (choice.flash_bytes + system + _example_bytes(choice)) / 1024
        text += f" With RIOT and its console, the whole image is about {whole:.0f} KB"
        text += f" of the board's {board.flash.size_bytes // 1024}." if board.has_virtual else "."
    yield text


def _about_winner(found: Answer, leaks: Leaks) -> Iterator[str]:
    winner = found.ranking.best[0]
    if isinstance(winner, Update):
        for what, part, time_us in (
            ("Hashing", winner.hashing, winner.hashing_us),
            ("Verifying", winner.verifying, winner.record.time_us),
        ):
            flash = f" and {part.flash_bytes:,} B of flash" if part.flash_bytes else ""
            yield f"{what} takes {units.duration(time_us)}{flash}."
        yield "The hash's time is extrapolated from shorter messages in RAM."
        if winner.record.algorithm not in SUIT:
            yield f"No SUIT profile has {winner.record.algorithm}. They have: {', '.join(SUIT)}."
        elif "RIOT" not in SUIT[winner.record.algorithm]:
            yield "SUIT can use this scheme, but RIOT's implementation verifies only ed25519."
        else:
            yield "SUIT can use this scheme, and RIOT's implementation does."
    yield from _about_flash(winner)
    if verdict := leaks(winner.record):
        caution = " That need not be exploitable." if verdict == VARIES else ""
        yield f"Timing leaks: {verdict}.{caution}"
    if smaller := found.smaller:
        slower = (smaller.time_us or 0) / (winner.time_us or 1) - 1
        saved = (winner.flash_bytes or 0) - (smaller.flash_bytes or 0)
        yield f"Smaller: {smaller._name} is {slower:.1%} slower, in {saved:,} B less flash."


def print_answer(found: Answer, work: str, every_variant: bool, leaks: Leaks) -> None:
    winner = found.ranking.best[0]
    sources = ", ".join(dict.fromkeys(row.source for row in winner._rows))
    time = f"{units.duration(winner.time_us)} ({sources})"
    click.secho(f"For {work}, use {winner._name}: {time}.", bold=True)
    if found.has_fallen_back:
        click.echo(f"Warning: nothing with {SECURITY_BITS}-bit security fits, and this has less.")
    for line in _about_winner(found, leaks):
        click.echo(line)
    title = "Within the limits, and beaten by nothing. Sizes in bytes, security in bits:"
    best, weaker = found.ranking.best, found.weaker
    _print_choices(best if every_variant else found.short_list, best, leaks, title)
    if weaker:
        title = f"Ahead of it, but below {SECURITY_BITS}-bit security. --min-security admits them:"
        _print_choices(weaker if every_variant else one_of_each(weaker), weaker, leaks, title)
