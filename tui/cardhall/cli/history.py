"""`cardhall history` and `cardhall export`: stored hands, on standard output."""

import json
import os
import sys
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from cardhall.cli.stored import reviewed_hands
from cardhall.core.columns import pad
from cardhall.core.errors import CardhallError, plain, quoted
from cardhall.core.language import Phrase
from cardhall.core.money import format_change, format_chips
from cardhall.formats.export import FORMS, as_row, export_of
from cardhall.plain.command_line import (
    Whole,
    complete_preset,
    user_presets,
    user_words,
)
from cardhall.settings.folders import canonical, meant
from cardhall.settings.keys import suggest
from cardhall.store.archive import Archive, Filter, move_names, result_names
from cardhall.store.reviews import with_reviews

DAY = click.DateTime(["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日"])
FILTERS = [
    click.option(
        "--find",
        default="",
        metavar="TEXT",
        help='A situation, such as "16 v 10" or "bomb"; or words of a note.',
    ),
    click.option("--preset", shell_complete=complete_preset, help="Only hands of this preset."),
    click.option(
        "--result",
        type=click.Choice(result_names(), case_sensitive=False),
        help="Only hands with this result or mark.",
    ),
    click.option(
        "--move",
        type=click.Choice(move_names(), case_sensitive=False),
        help="Only hands in which you made this move.",
    ),
    click.option("--since", type=DAY, metavar="YYYY-MM-DD", help="From this day on."),
    click.option("--until", type=DAY, metavar="YYYY-MM-DD", help="Up to the end of this day."),
    click.option(
        "--id", "number", type=Whole(min=1, max=2**62), metavar="N", help="Only this hand."
    ),
    click.option("--last", type=Whole(min=1), metavar="N", help="Only the newest N."),
]


def filtered(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(FILTERS):
        command = option(command)
    return command


@click.command()
@filtered
@click.option("--json", "as_json", is_flag=True, help="One JSON object to a line.")
def history(as_json: bool, last: int | None, **options: Any) -> None:
    """List your hands, newest first."""
    words = user_words()
    entry = None
    with reviewed_hands() as (archive, keep):
        hands = archive.stream(_filter(archive, **options), last, newest_first=True)
        for entry, record in with_reviews(archive, hands, keep) if as_json else hands:
            if as_json:
                print(json.dumps(as_row(entry, record)))
                continue
            bet = format_chips(entry.bet) if entry.bet else ""
            balance = "" if entry.imported else format_chips(entry.balance)
            amounts = f"{bet:>7} {format_change(entry.net):>8} {balance:>10}"
            table = pad(Path(entry.preset).name, 15)
            when = f"{entry.time:%Y-%m-%d %H:%M}"
            what = [words(part) for part in (entry.opening, entry.summary) if part]
            what += f"#{entry.id}", "★" * entry.star, entry.note
            print(plain(f"{when}  {table} {amounts}  {'  '.join(filter(None, what))}"))
        if entry is None and not as_json:
            click.echo(
                words("cli.none_match" if archive.page(size=1) else "cli.no_hands"), err=True
            )


@click.command()
@filtered
@click.option(
    "--format",
    "form",
    type=click.Choice(FORMS, case_sensitive=False),
    default="toml",
    show_default=True,
    help="A hand file for `cardhall replay`, a table for a spreadsheet, or a short line for each.",
)
@click.option("--bom", is_flag=True, help="Start the CSV with a byte-order mark, for Excel.")
def export(form: str, bom: bool, last: int | None, **options: Any) -> None:
    """Print your hands, oldest first."""
    if bom and form != "csv":
        raise click.UsageError("--bom goes with --format csv.")
    with reviewed_hands() as (archive, keep):
        which = _filter(archive, **options)
        for piece in export_of(archive, form, which, last, bom=bom, keep=keep):
            sys.stdout.buffer.write(piece.encode())


def _filter(
    archive: Archive,
    find: str,
    preset: str | None,
    result: str | None,
    move: str | None,
    since: datetime | None,
    until: datetime | None,
    number: int | None,
) -> Filter:
    days = since.date() if since else None, until.date() if until else None
    key = None if preset is None else _preset_key(archive, preset)
    return Filter(key, result, move, *days, id=number, find=plain(find))


def _preset_key(archive: Archive, reference: str) -> str:
    """A preset that has been deleted still has its hands."""
    known = [*archive.presets(), *user_presets().names()]
    path = os.path.realpath(reference)
    for key in (canonical(reference), path, canonical(Path(path).stem)):
        if key in known:
            return key
    if name := meant(reference, set(known)):
        return name
    reason = Phrase("files.no_preset", name=quoted(reference))
    raise CardhallError(suggest(reason, reference, known))
