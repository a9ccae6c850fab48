"""`cardhall preset`: list, show, check, make, edit, rename and delete house rules."""

import json
import os
import sys
from pathlib import Path

import click

from cardhall.cli.stored import opened_store
from cardhall.core.columns import columns
from cardhall.core.errors import CardhallError, plain
from cardhall.core.language import Phrase
from cardhall.plain.command_line import complete_preset, user_presets, user_words
from cardhall.settings import preset_files
from cardhall.settings.folders import Home, meant
from cardhall.settings.presets import DEFAULT_PRESET
from cardhall.settings.renaming import FileChange, plan_delete, plan_rename
from cardhall.settings.shortlist import shortlist_first
from cardhall.store.archive import player_id
from cardhall.store.folder_lock import refuse_half_restored
from cardhall.store.renaming import carry_out


@click.group()
def preset() -> None:
    """List, check and write house rules."""
    refuse_half_restored(Home.default())


@preset.command("list")
def list_() -> None:
    """List every preset, with its rules in a line."""
    words, rows = user_words(), []
    for name, found in shortlist_first(user_presets().load_all()).items():
        if isinstance(found, CardhallError):
            rules = words("cli.broken", name=name)
        else:
            rules = found.summary(words)
        rows.append([plain(name), plain(rules)])
    click.echo("\n".join(columns(rows, "<<")))


@preset.command()
@click.argument("preset", shell_complete=complete_preset)
def show(preset: str) -> None:
    """Print every key of PRESET, resolved, as TOML."""
    click.echo(preset_files.full_text(user_presets().load(preset).rules).encode(), nl=False)


@preset.command()
@click.argument("preset", shell_complete=complete_preset)
def check(preset: str) -> None:
    """Report everything that is wrong with PRESET."""
    _check(preset)


@preset.command()
@click.argument("name")
@click.option(
    "--from",
    "base",
    metavar="PRESET",
    default=DEFAULT_PRESET,
    show_default=True,
    shell_complete=complete_preset,
    help="The preset to start from.",
)
def new(name: str, base: str) -> None:
    """Write a commented preset to your folder."""
    presets, words = user_presets(), user_words()
    path = preset_files.create(presets, name, presets.load(base), words)
    click.echo(plain(words("cli.created", path=path)))
    click.echo(plain(words("cli.created_next", name=path.stem)))


@preset.command()
@click.argument("name", shell_complete=complete_preset)
def edit(name: str) -> None:
    """Open one of your presets in $VISUAL or $EDITOR, then check it."""
    presets = user_presets()
    key = meant(name, presets.names()) or ""
    path = presets.own().get(key)
    if path is None:
        if key:
            raise CardhallError(Phrase("files.built_in", name=key))
        # Loading says why anything but a file cannot be opened.
        path = Path(name) if os.path.isfile(name) else presets.load(name).files[0]  # noqa: PTH113
    try:
        click.edit(filename=str(path.resolve()))
    except click.ClickException as error:
        raise CardhallError(Phrase("cli.no_editor", why=error.message, path=path)) from None
    _check(str(path))


@preset.command()
@click.argument("old", shell_complete=complete_preset)
@click.argument("new")
def rename(old: str, new: str) -> None:
    """Rename one of your presets. Its chips and hands go with it."""
    guests = Home.default().guests_presets()
    _carry_out(change := plan_rename(user_presets(), old, new, guests))
    click.echo(plain(user_words()("cli.renamed", old=change.old, new=change.new)))


@preset.command()
@click.argument("name", shell_complete=complete_preset)
@click.option("--yes", "-y", is_flag=True, help="Do not ask. Without a terminal, it never does.")
def delete(name: str, yes: bool) -> None:
    """Delete one of your presets. Its hands stay in your history."""
    change, words = plan_delete(user_presets(), name), user_words()
    if not yes and sys.stdin and sys.stdin.isatty():
        click.confirm(plain(words("lobby.ask_delete", name=change.old)), abort=True, err=True)
    _carry_out(change)
    click.echo(plain(words("cli.deleted", name=change.old, path=change.target)))


@preset.command()
def schema() -> None:
    """Print the JSON Schema of a preset, for your editor."""
    click.echo(json.dumps(preset_files.schema(), indent=2))


def _carry_out(change: FileChange) -> None:
    with opened_store() as database:
        carry_out(database, player_id(database), change, host=True)


def _check(reference: str) -> None:
    found, words = user_presets().load(reference), user_words()
    click.echo(plain(words("cli.preset_ok", name=found.rules.name, rules=found.summary(words))))
