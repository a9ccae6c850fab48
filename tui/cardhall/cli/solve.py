"""`cardhall solve`: the winning leads of a Dou Dizhu endgame."""

import json
from collections import Counter
from collections.abc import Iterator
from unicodedata import normalize

import click

from cardhall.cards import Card, parse_cards
from cardhall.cli.common import CHECK_FAILED, Whole, user_words
from cardhall.columns import pad, width
from cardhall.doudizhu.endgames.solver import WORK_LIMIT, Solver, TooMuchWork
from cardhall.doudizhu.events import HAND, KITTY
from cardhall.doudizhu.plays import move_of
from cardhall.doudizhu.ranks import PACK, ranks_of, spelled
from cardhall.doudizhu.spelling import briefly
from cardhall.errors import CardhallError, quoted
from cardhall.language import Phrase, Words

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
    words, hands = user_words(), [_read(hand), _read(against)]
    _check_pack([*hands[0], *hands[1]])
    solver = Solver(ranks_of(hands[0]), ranks_of(hands[1]), limit)
    try:
        winning = sorted(map(move_of, solver.winning(solver.start)))
    except TooMuchWork as error:
        click.echo(error.say(words), err=True)
        ctx.exit(CHECK_FAILED)
    for line in [json.dumps({"winning": winning})] if as_json else _told(solver, winning, words):
        click.echo(line)


def _read(typed: str) -> list[Card]:
    cards = None
    if len(typed) <= LONGEST_TEXT:
        try:
            cards = parse_cards(typed)
        except CardhallError:
            from cardhall.plain.doudizhu_input import read_play

            if not (ranks := read_play(normalize("NFKC", typed).lower())):
                raise CardhallError(Phrase("endgames.not_cards", found=quoted(typed))) from None
            cards = list(map(Card, ranks))
    if not cards or len(cards) > HAND + KITTY:
        raise CardhallError(Phrase("endgames.bad_size", found=quoted(typed), most=HAND + KITTY))
    return cards


def _check_pack(cards: list[Card]) -> None:
    for rank, count in Counter(card.rank for card in cards).items():
        if count > (most := PACK.count(rank)):
            reason = Phrase("endgames.too_many", card=spelled(rank), count=count, most=most)
            raise CardhallError(reason)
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
