"""`cardhall replay`: step through hands, or check them."""

import json
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click

from cardhall.cli.screen import local_session, require_terminal, run_app
from cardhall.cli.stored import stored_hands
from cardhall.core.errors import CardhallError
from cardhall.core.game import GameRound
from cardhall.core.language import Phrase
from cardhall.core.money import as_number
from cardhall.core.record import HandRecord
from cardhall.formats.browse import FileHands, Hands, ListedHands, StoredHands
from cardhall.formats.hand_file import HandFile, check_proof
from cardhall.formats.hand_line import is_line, read_line
from cardhall.plain.command_line import CHECK_FAILED, user_words
from cardhall.settings.folders import Home
from cardhall.store.archive import EVERYTHING

Source = HandFile | HandRecord


@click.command()
@click.argument("source", metavar="[FILE|LINE]", required=False, type=click.Path(readable=False))
@click.option("--check", is_flag=True, help="Verify each hand's moves, net and shuffle.")
@click.option("--json", "as_json", is_flag=True, help="Print each hand's net, one to a line.")
@click.pass_context
def replay(ctx: click.Context, source: str | None, check: bool, as_json: bool) -> None:
    """Replay your latest hand, the hands of FILE, or a hand that was shared as a LINE."""
    if check and as_json:
        raise click.UsageError("Give --check or --json, not both.")
    hands = _read(source) if source is not None else None
    if not (check or as_json):
        _open(hands)
    elif not (_check(hands) if check else _print_nets(hands)):
        ctx.exit(CHECK_FAILED)


def _read(source: str) -> Source:
    if is_line(source) and not os.path.lexists(source):
        return read_line(source)
    return HandFile(Path(source), Home.default().presets)


def _open(source: Source | None) -> None:
    given: Hands | None = None
    if source is not None:
        given = FileHands(source) if isinstance(source, HandFile) else ListedHands([source])
    require_terminal()
    with local_session() as (session, runner):
        hands = given or StoredHands(session.archive, EVERYTHING)
        run_app(session, runner, hands=hands)


def _each(
    file: Source | None, *, check: bool
) -> Iterator[Callable[[], tuple[HandRecord, GameRound[Any]]]]:
    """For each hand of the file, or else of the store, a function that plays it."""
    if isinstance(file, HandRecord):
        yield partial(_play_stored, file)
        return
    if file is not None:
        for number in range(1, len(file) + 1):
            yield partial(file.check if check else file.play, number)
        return
    with stored_hands() as archive:
        for _, record in archive.stream():
            yield partial(_play_stored, record)


def _play_stored(record: HandRecord) -> tuple[HandRecord, GameRound[Any]]:
    hand = record.play()
    check_proof(record, hand)
    return record, hand


def _print_nets(file: Source | None) -> bool:
    fine = True
    for number, play in enumerate(_each(file, check=False), 1):
        try:
            line: dict[str, object] = {"net": [as_number(amount) for amount in play()[1].net]}
        except CardhallError as error:
            line, fine = {"error": "; ".join(str(error).splitlines())}, False
        print(json.dumps({"hand": number} | line))
    return fine


def _check(file: Source | None) -> bool:
    words = user_words()
    count = faults = proved = waiting = 0
    for count, play in enumerate(_each(file, check=True), 1):
        try:
            proof = play()[0].proof
        except CardhallError as error:
            faults += 1
            stored = Phrase("hands.at_stored", number=count, reason=error.reasons[0])
            fault = (
                file.fault(count, error) if isinstance(file, HandFile) else CardhallError(stored)
            )
            click.echo(fault.say(words), err=True)
        else:
            proved += bool(proof and proof.shoe)
            waiting += bool(proof and not proof.shoe)
    if faults:
        click.echo(words("cli.faults", faults=faults, count=count), err=True)
        return False
    click.echo(words("cli.checked", count=count))
    if proved or waiting:
        click.echo(words("cli.proofs", proved=proved, waiting=waiting))
    return True
