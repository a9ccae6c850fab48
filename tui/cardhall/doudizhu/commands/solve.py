"""`cardhall solve`: the winning leads of a Dou Dizhu endgame."""

import json
from collections import Counter
from collections.abc import Iterator

import click

from cardhall.core.cards import parse_cards
from cardhall.core.columns import pad, width
from cardhall.core.errors import CardhallError, quoted
from cardhall.core.language import Phrase, Words
from cardhall.doudizhu.endgames.solver import WORK_LIMIT, Solver, TooMuchWork
from cardhall.doudizhu.engine.events import HAND, KITTY
from cardhall.doudizhu.engine.plays import move_of
from cardhall.doudizhu.engine.ranks import PACK, spelled
from cardhall.doudizhu.engine.spelling import briefly
from cardhall.doudizhu.plain_input import readings
from cardhall.plain.command_line import CHECK_FAILED, Whole, user_words

LONGEST_TEXT = 400


@click.command()
@click.argument("hand")
@click.argument("against")
@click.option(
    "--limit",
    type=Whole(1, 50_000_000),
    default=WORK_LIMIT,
    show_default=True,
    help="Give up after searching so many positions.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the winning leads as JSON.")
@click.pass_context
def solve(ctx: click.Context, hand: str, against: str, limit: int, as_json: bool) -> None:
    """Solve a Dou Dizhu endgame: every lead with which HAND beats AGAINST, whatever it plays.

    \b
    cardhall solve 33445678TJKA 3579QKA2B

    Both hands are open, and HAND leads. T or 10 is a ten; B and R are the black and red jokers.
    """
    words, own, other = user_words(), _read(hand), _read(against)
    _check_pack(own + other, f"{hand} {against}")
    if not as_json:
        click.echo(words("endgames.hands", own=spelled(own), other=spelled(other)))
    solver = Solver(own, other, limit)
    try:
        winning = sorted(map(move_of, solver.winning(solver.start)))
    except TooMuchWork as error:
        click.echo(error.say(words), err=True)
        ctx.exit(CHECK_FAILED)
    fields = {"hand": own, "against": other, "winning": winning}
    for line in [json.dumps(fields)] if as_json else _told(solver, winning, words):
        click.echo(line)


def _read(typed: str) -> str:
    wrong_size = CardhallError(Phrase("endgames.bad_size", found=quoted(typed), most=HAND + KITTY))
    if len(typed) > LONGEST_TEXT or not typed.strip():
        raise wrong_size
    match readings(typed):
        case []:
            raise CardhallError(Phrase("endgames.not_cards", found=quoted(typed)))
        case [one, other]:
            both = {"one": spelled(one), "other": spelled(other)}
            raise CardhallError(Phrase("endgames.two_readings", found=quoted(typed), **both))
        case found if len(found[0]) <= HAND + KITTY:
            return found[0]
    raise wrong_size


def _check_pack(ranks: str, typed: str) -> None:
    for rank, count in Counter(ranks).items():
        if count > (most := PACK.count(rank)):
            reason = Phrase("endgames.too_many", card=spelled(rank), count=count, most=most)
            raise CardhallError(reason)
    try:
        cards = parse_cards(typed)
    except CardhallError:
        return
    for card, count in Counter(card for card in cards if card.suit).items():
        if count > 1:
            name = card.label + card.suit
            raise CardhallError(Phrase("endgames.too_many", card=name, count=count, most=1))


def _told(solver: Solver, winning: list[str], words: Words) -> Iterator[str]:
    if not winning:
        yield words("endgames.no_win")
        return
    natural = [move for move in map(move_of, solver.options(solver.start)) if move in winning]
    leads = words("endgames.or").join(words(briefly(move)) for move in natural)
    yield words("endgames.winning", leads=leads, count=len(winning))
    try:
        line = [words(briefly(move_of(play))) for play in solver.line(solver.start)]
    except TooMuchWork:
        yield words("endgames.no_line")
        return
    yield words("endgames.line")
    widest = max(map(width, line[::2]))
    for number, (own, reply) in enumerate(zip(line[::2], [*line[1::2], ""], strict=True), 1):
        yield f"{number:3}. {pad(own, widest)}    {reply}".rstrip()
