"""`cardhall import`: adds hands that were played elsewhere to the history."""

import json
import os
import sys
from pathlib import Path

import click

from cardhall.cli.stored import opened_store
from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.formats.hand_file import MEGABYTES
from cardhall.formats.hand_line import is_line
from cardhall.formats.importing import read_hands
from cardhall.plain.command_line import user_presets, user_words
from cardhall.settings.document import MEGABYTE, read_bytes
from cardhall.store.archive import player_id
from cardhall.store.imports import import_hands


@click.command("import")
@click.argument("source", metavar="FILE|LINE", type=click.Path(readable=False, allow_dash=True))
@click.option("--json", "as_json", is_flag=True, help="Print how many were imported and skipped.")
def import_(source: str, as_json: bool) -> None:
    """Add the hands of FILE, or a shared LINE, to your history: all of them, or none.

    With - for FILE, reads standard input. Hands that are there already are skipped.
    """
    hands = read_hands(*_content(source), user_presets())
    with opened_store(create=True) as database:
        imported, skipped, _ = import_hands(database, player_id(database), hands)
    count = {"imported": imported, "skipped": skipped}
    click.echo(json.dumps(count) if as_json else user_words()("study.imported", **count))


def _content(source: str) -> tuple[Path, bytes]:
    if is_line(source) and not os.path.lexists(source):
        return Path("LINE"), source.encode(errors="replace")
    if source != "-":
        return Path(source), read_bytes(Path(source), MEGABYTES)
    if len(content := sys.stdin.buffer.read(MEGABYTES * MEGABYTE + 1)) > MEGABYTES * MEGABYTE:
        raise CardhallError(Phrase("files.too_large", path="stdin", megabytes=MEGABYTES))
    return Path("stdin"), content
