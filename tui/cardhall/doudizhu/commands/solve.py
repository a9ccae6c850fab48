"""`cardhall solve`: the winning moves of a Dou Dizhu endgame."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

import click

from cardhall.core.cards import parse_cards
from cardhall.core.columns import pad, width
from cardhall.core.errors import CardhallError, quoted
from cardhall.core.language import Phrase, Words
from cardhall.doudizhu.endgames.solver import WORK_LIMIT, Solver, TooMuchWork
from cardhall.doudizhu.endgames.three import ThreePosition, ThreeSolver
from cardhall.doudizhu.engine.bidding import SEATS
from cardhall.doudizhu.engine.events import HAND, KITTY
from cardhall.doudizhu.engine.legality import check_play
from cardhall.doudizhu.engine.plays import Play, move_of
from cardhall.doudizhu.engine.ranks import PACK, spelled
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.spelling import briefly
from cardhall.doudizhu.plain_input import readings
from cardhall.plain.command_line import CHECK_FAILED, Whole, user_words

LONGEST_TEXT = 400


@click.command()
@click.argument("typed", metavar="HAND HAND [HAND]", nargs=-1)
@click.option("--turn", type=Whole(1, SEATS), default=1, help="Whose move it is, from 1.")
@click.option("--beat", metavar="PLAY", help="The play on the table, made by the seat before.")
@click.option("--passed", is_flag=True, help="The seat before has passed on it: it is the other's.")
@click.option(
    "--limit",
    type=Whole(1, 50_000_000),
    default=WORK_LIMIT,
    show_default=True,
    help="Give up after searching so many positions.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the winning moves as JSON.")
@click.pass_context
def solve(
    ctx: click.Context,
    typed: tuple[str, ...],
    turn: int,
    beat: str | None,
    passed: bool,
    limit: int,
    as_json: bool,
) -> None:
    """Solve a Dou Dizhu endgame: every move that wins, whatever the defence.

    \b
    cardhall solve 33445678TJKA 3579QKA2B
    cardhall solve 6JJJK2B 5566TT22 35567799TTJQQQ --turn 2 --beat Q

    All hands are open. Of three, the first is the landlord's, and the peasants' follow in playing
    order. T or 10 is a ten; B and R are the black and red jokers.
    """
    if len(typed) not in (2, SEATS):
        raise click.UsageError("Give two hands or three. Put quotes around a hand that has spaces.")
    if turn > len(typed):
        raise click.UsageError("--turn 3 goes with three hands.")
    if passed and (beat is None or len(typed) < SEATS):
        raise click.UsageError("--passed goes with --beat and three hands.")
    words, hands = user_words(), tuple(map(_read, typed))
    to_beat = None if beat is None else _read_play(beat)
    _check_pack("".join(hands), " ".join(typed))
    fields: dict[str, object] = {}
    solver: Any
    if len(hands) == SEATS:
        solver = ThreeSolver(ThreePosition(hands, turn - 1, to_beat, passed), limit)
        named = dict(zip(("landlord", "first", "second"), map(spelled, hands), strict=True))
        told = [Phrase("doudizhu_study.solve.hands", turn=turn, **named)]
    else:
        own, other = hands[turn - 1], hands[2 - turn]
        solver, fields = Solver(own, other, limit), {"hand": own, "against": other}
        solver.start = solver.start._replace(to_beat=to_beat)
        key = "doudizhu_study.solve.follows" if to_beat else "endgames.hands"
        told = [Phrase(key, own=spelled(own), other=spelled(other))]
    if to_beat:
        told.append(Phrase("doudizhu_study.solve.to_beat", play=briefly(to_beat.cards)))
    for message in () if as_json else told:
        click.echo(words(message))
    try:
        winning = list(map(move_of, solver.winning(solver.start)))
    except TooMuchWork as error:
        click.echo(error.say(words), err=True)
        ctx.exit(CHECK_FAILED)
    answer = json.dumps(fields | {"winning": sorted(winning)})
    for line in [answer] if as_json else _told(solver, winning, words):
        click.echo(line)


def _read_play(typed: str) -> Play:
    cards = _read(typed)
    if not isinstance(play := check_play(cards, cards, None, DouDizhuRules()), Play):
        raise CardhallError(Phrase("hands.at_key", key="--beat", reason=play))
    return play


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


def _told(solver: Any, winning: list[str], words: Words) -> Iterator[str]:
    start, seats = solver.start, SEATS if isinstance(solver, ThreeSolver) else 2
    topic = "doudizhu_study.solve" if start.to_beat else "endgames"
    if not winning:
        yield words(f"{topic}.no_win")
        return
    leads = words("endgames.or").join(words(briefly(move)) for move in winning)
    yield words(f"{topic}.winning", leads=leads, count=len(winning))
    try:
        line = [words(briefly(move_of(play))) for play in solver.line(start)]
    except TooMuchWork:
        yield words("endgames.no_line")
        return
    yield words("doudizhu_study.solve.line" if seats == SEATS else "endgames.line")
    widest = [max(map(width, line[seat::seats]), default=0) for seat in range(seats)]
    for number, first in enumerate(range(0, len(line), seats), 1):
        turns = map(pad, line[first : first + seats], widest)
        yield f"{number:3}. {'    '.join(turns)}".rstrip()
