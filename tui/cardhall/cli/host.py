"""`cardhall host`: invitations, and keeping order, on the server that is using this folder."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Any

import click

from cardhall.cli.results import results
from cardhall.core.columns import columns
from cardhall.core.errors import CardhallError, plain
from cardhall.core.language import LANGUAGES, Phrase, Words, is_utf8
from cardhall.core.qr import qr_lines
from cardhall.plain.command_line import user_words
from cardhall.protocol.accounts import INVITE_HOURS
from cardhall.server.control import Action, Order, Row, ask
from cardhall.settings.folders import Home

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, a line for each.")


@click.group()
def host() -> None:
    """Invite friends to the running server, and keep order there."""


@host.command(context_settings={"show_default": True})
@click.argument("name", nargs=-1)
@click.option(
    "--hours",
    default=INVITE_HOURS,
    type=click.IntRange(1, 720),
    metavar="N",
    help="Until the code expires.",
)
@click.option("--returning", is_flag=True, help="NAME is a player who lost their key or password.")
@click.option(
    "--lang",
    type=click.Choice(list(LANGUAGES), case_sensitive=False),
    help="The language of the invitation, and of the friend's screen.",
)
@json_option
def invite(
    name: tuple[str, ...], hours: int, returning: bool, lang: str | None, as_json: bool
) -> None:
    """Print a link or a command to send to a friend. It works once.

    Without a NAME, the friend is asked for one.
    """
    if returning and not name:
        raise CardhallError(Phrase("host.returning_needs_name"))

    def lines(rows: list[Row], words: Words) -> Iterator[str]:
        (row,) = rows
        until = f"{datetime.fromisoformat(row['expires']).astimezone():%Y-%m-%d %H:%M}"
        yield words("host.invitation", name=row["name"] or Phrase("host.a_friend"), until=until)
        theirs = Words(lang) if lang else words
        if row["url"]:
            yield f"\n{theirs('host.open_link')}\n\n  {row['url']}\n"
            if sys.stdout.isatty() and is_utf8(os.environ):
                yield from (
                    "  " + click.style(line, fg="bright_white", bg="black")
                    for line in qr_lines(row["url"])
                )
        yield f"\n{theirs('host.or_ssh' if row['url'] else 'host.run_ssh')}\n\n  {row['command']}\n"
        yield theirs("host.fingerprint", fingerprint=row["fingerprint"]) + "\n"
        if returning:
            yield words("host.old_devices")
        yield words("host.local_only" if row["local_only"] else "host.other_address")

    _order(
        "invite",
        name,
        as_json,
        lines,
        seconds=hours * 3600,
        returning=returning,
        friend_language=lang or "",
    )


@host.command()
@json_option
def who(as_json: bool) -> None:
    """List who is connected, and where they are."""

    def lines(rows: list[Row], words: Words) -> Iterable[str]:
        cells = [
            [row["table"] or words("shared.in_lobby"), " ".join(row["addresses"])] for row in rows
        ]
        return _listing(rows, ["place", "address"], cells, words) or [words("host.nobody_here")]

    _order("who", (), as_json, lines)


@host.command()
@json_option
def players(as_json: bool) -> None:
    """List everyone who has been here."""

    def lines(rows: list[Row], words: Words) -> Iterable[str]:
        cells = [
            [
                str(len(row["keys"]) + row["browsers"]),
                row["login"] or "-",
                words("host.yes") * row["online"],
            ]
            for row in rows
        ]
        heads = ["keys", "login", "online"]
        return _listing(rows, heads, cells, words) or [words("host.nobody_yet")]

    _order("players", (), as_json, lines)


@host.command()
@click.argument("text", nargs=-1, required=True)
@json_option
def say(text: tuple[str, ...], as_json: bool) -> None:
    """Show a message to everyone, on whatever screen they are."""
    _order("say", text, as_json, lambda rows, words: [words("host.told", count=rows[0]["told"])])


def _add_player_command(action: Action, summary: str) -> None:
    @host.command(action, help=f"{summary}\n\nNAME is a player's name or number.")
    @click.argument("name", nargs=-1, required=True)
    @json_option
    def command(name: tuple[str, ...], as_json: bool) -> None:
        done = f"host.done.{action}"
        _order(action, name, as_json, lambda rows, words: [words(done, name=_name(rows[0]))])


_add_player_command("mute", "Keep a player out of every chat.")
_add_player_command("unmute", "Let a muted player chat again.")
_add_player_command("kick", "Disconnect a player. They may come back.")
_add_player_command("ban", "Disconnect a player, and keep all their devices out.")
_add_player_command("unban", "Let a banned player in again.")
_add_player_command("promote", "Make a player a host, who can invite and keep order.")
_add_player_command("demote", "Make a host a guest again.")
host.add_command(results)


def _order(
    action: Action,
    typed: tuple[str, ...],
    as_json: bool,
    lines: Callable[[list[Row], Words], Iterable[str]],
    **options: Any,
) -> None:
    words, text = user_words(), plain(" ".join(typed))[:1000]
    rows = ask(Home.default(), Order(action, text, language=words.language, **options))
    for line in map(json.dumps, rows) if as_json else lines(rows, words):
        click.echo(line)


def _name(row: Row) -> str:
    return row["name"] or f"#{row['id']}"


def _listing(rows: list[Row], heads: list[str], cells: list[list[str]], words: Words) -> list[str]:
    """Each player's number and name, then their cells, then the host's marks on them."""
    table = [["#", *(words(f"host.column.{head}") for head in ("name", *heads)), ""]]
    for row, own in zip(rows, cells, strict=True):
        marks = ", ".join(
            words(f"host.{mark}") for mark in ("host", "muted", "banned") if row[mark]
        )
        table.append([str(row["id"]), *map(plain, [row["name"] or "-", *own]), marks])
    return columns(table, "<" * len(table[0])) if rows else []
