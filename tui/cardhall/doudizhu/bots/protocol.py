"""The bot protocol: one JSON request a line, and one answer to each."""

from collections.abc import Iterator
from typing import IO, Annotated, Any

import msgspec

from cardhall.core.errors import CardhallError, quoted
from cardhall.core.language import Phrase
from cardhall.doudizhu.bots.levels import ranked
from cardhall.doudizhu.bots.position import LANDLORD, Position
from cardhall.doudizhu.engine.bidding import SEATS
from cardhall.doudizhu.engine.events import HAND, KITTY
from cardhall.doudizhu.engine.legality import check_play, read_cards
from cardhall.doudizhu.engine.plays import Play, as_held, move_of
from cardhall.doudizhu.engine.ranks import PACK, read_ranks, without
from cardhall.doudizhu.engine.round import standing
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.wild import WILD_RANKS, wild_plays

LONGEST_LINE = 65_536


class BotRequest(msgspec.Struct):
    seat: Annotated[int, msgspec.Meta(ge=0, lt=SEATS)]
    hand: str
    kitty: str
    plays: list[str]
    wild: str | None = None
    options: bool = False


def answers(stream: IO[bytes], level: str) -> Iterator[dict[str, Any]]:
    """One answer to each line, as soon as it has been read."""
    while line := stream.readline(LONGEST_LINE + 1):
        if len(line) <= LONGEST_LINE:
            yield answer(line, level)
            continue
        while line and not line.endswith(b"\n"):
            line = stream.readline(LONGEST_LINE)
        yield {"error": str(_bad("too_long", most=LONGEST_LINE))}


def answer(line: bytes, level: str) -> dict[str, Any]:
    try:
        request = _decoded(line)
        position = position_of(request)
    except CardhallError as error:
        return {"error": str(error)}
    moves = [hint.move for hint in ranked(position, level)]
    if not request.options:
        return {"play": moves[0]}
    wasteful = map(move_of, wild_plays(position.hand, position.wild, position.to_beat))
    return {"play": moves[0], "options": list(dict.fromkeys([*moves, *wasteful]))}


def position_of(request: BotRequest) -> Position:
    """Raises `CardhallError` unless some deal could have led to this request."""
    hand, kitty = _ranks("hand", request.hand), _ranks("kitty", request.kitty)
    if len(kitty) != KITTY:
        raise _bad("kitty_size", found=len(kitty))
    wild = read_ranks(request.wild or "")
    if wild is None or (wild and wild not in [*WILD_RANKS]):
        raise _bad("not_wild", found=quoted(request.wild or ""))
    position = Position(hand, kitty, _turns(request.plays, wild), wild=wild)
    if request.seat != position.role:
        raise _bad("wrong_seat", seat=position.role, found=request.seat)
    if len(hand) != (count := position.counts[position.role]):
        raise _bad("hand_size", count=count, found=len(hand))
    shown = hand + "".join(position.played)
    kept = without(kitty, position.played[LANDLORD])
    if position.role == LANDLORD and (missing := without(kept, hand)):
        raise _bad("kitty_lost", cards=quoted(missing))
    if extra := without(shown if position.role == LANDLORD else shown + kept, PACK):
        raise _bad("too_many", rank=extra[0])
    if position.role != LANDLORD and len(kept) > position.counts[LANDLORD]:
        raise _bad("kitty_lost", cards=quoted(kept))
    return position


def _decoded(line: bytes) -> BotRequest:
    try:
        return msgspec.json.decode(line.removeprefix(b"\xef\xbb\xbf"), type=BotRequest)
    except msgspec.ValidationError as error:
        raise _bad("wrong_shape", detail=str(error)) from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise _bad("not_json") from None


def _ranks(key: str, text: str) -> str:
    if (ranks := read_ranks(text)) is None:
        raise _bad("not_ranks", key=key, found=quoted(text))
    return ranks


def _turns(moves: list[str], wild: str) -> tuple[Play | None, ...]:
    plays: list[Play | None] = []
    left, rules = [HAND + KITTY, HAND, HAND], DouDizhuRules()
    for n, move in enumerate(moves):
        # Whether these cards exist is checked later, for all turns together.
        cards, stand_ins = read_cards(move) or ("", "")
        hand = as_held(cards, stand_ins, wild)
        play = check_play(move, hand, standing(plays), rules, wild)
        if isinstance(play, Phrase):
            raise _bad("illegal", number=n + 1, move=quoted(move), reason=play)
        plays.append(play)
        left[n % SEATS] -= len(play.cards) if play else 0
        if left[n % SEATS] <= 0:
            raise _bad("over", number=n + 1, seat=n % SEATS)
    return tuple(plays)


def _bad(reason: str, /, **values: object) -> CardhallError:
    return CardhallError(Phrase(f"bots.request.{reason}", **values))
