"""Plays with wild cards: reading one, and listing those in a hand. `wild` is their rank, or ""."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, combinations_with_replacement

from cardhall.doudizhu.engine.plays import (
    FOURS,
    ROCKET,
    SHAPES,
    Kind,
    Play,
    Shape,
    play_of,
    plays_in,
    with_kickers,
)
from cardhall.doudizhu.engine.ranks import ACE, BLACK_JOKER, RANKS, in_order, tally, without

WILD_RANKS = RANKS[:BLACK_JOKER]
"""The ranks that may be wild, and that a wild card may stand for."""


def read_as(cards: str, stand_ins: str, wild: str) -> Play | None:
    """The play that reads as `cards`, with wild cards for `stand_ins`. Both are in rank order."""
    play = play_of(cards)
    return _with_stand_ins(play, stand_ins, wild) if play else None


@lru_cache(maxsize=256)
def readings(cards: str, wild: str) -> tuple[Play, ...]:
    """Every play that uses exactly these cards, the strongest first."""
    if not cards:
        return ()
    plain = cards.replace(wild, "")
    found = (
        read_as(in_order(plain + "".join(ranks)), "".join(ranks).replace(wild, ""), wild)
        for ranks in combinations_with_replacement(WILD_RANKS, len(cards) - len(plain))
    )
    return tuple(sorted(filter(None, found), key=_strength, reverse=True))


def wild_plays(
    hand: str, wild: str, to_beat: Play | None = None, *, fours: bool = True
) -> Iterator[Play]:
    """Every play in the hand that leads, or that beats `to_beat`. There may be many thousands."""
    if not wild or wild not in hand:
        yield from plays_in(hand, to_beat, fours=fours)
        return
    plain, wilds = hand.replace(wild, ""), hand.count(wild)
    for main, shape, lacking in _mains(plain, wilds, to_beat, fours):
        spare = wilds - lacking
        within = [n + spare * (rank < BLACK_JOKER) for rank, n in enumerate(tally(plain))]
        for cards in with_kickers(within, shape, main.rank, main.length):
            needed = without(cards, plain)
            held = [rank for rank in without(cards, needed) if rank in WILD_RANKS]
            for count in range(wilds - len(needed) + 1):
                for more in dict.fromkeys(combinations(held, count)):
                    stand_ins = in_order([*needed.replace(wild, ""), *more])
                    play = _with_stand_ins(main._replace(cards=cards), stand_ins, wild)
                    if play and (to_beat is None or play.beats(to_beat)):
                        yield play
    if ROCKET.cards in hand:
        yield ROCKET


def sparing_plays(
    hand: str, wild: str, to_beat: Play | None = None, *, fours: bool = True
) -> list[Play]:
    """Those of `wild_plays` that waste no wild card, and the strongest that goes out.

    To waste one is to use it as a kicker or for a card that is held, or more than `most_wilds`.
    """
    if not wild or wild not in hand:
        return plays_in(hand, to_beat, fours=fours)
    plain, wilds = hand.replace(wild, ""), hand.count(wild)
    counts = tally(plain)
    found = [
        _with_stand_ins(main._replace(cards=cards), without(cards, plain).replace(wild, ""), wild)
        for main, shape, lacking in _mains(plain, wilds, to_beat, fours)
        if lacking <= most_wilds(main.kind, main.length)
        for cards in with_kickers(counts, shape, main.rank, main.length)
    ]
    found += [ROCKET] * (ROCKET.cards in hand)
    plays = [play for play in found if play and (to_beat is None or play.beats(to_beat))]
    # Only a straight has more ranks than this for its size.
    if len(set(plain)) == len(plain) or len(set(plain)) * 2 <= len(hand) + 2:
        out = (play for play in readings(hand, wild) if fours or play.kind not in FOURS)
        last = next((play for play in out if to_beat is None or play.beats(to_beat)), None)
        plays += [last] if last and last not in plays else []
    return plays


def most_wilds(kind: Kind, length: int) -> int:
    """How many wild cards a play of this kind is worth."""
    if kind in FOURS:
        return 0
    if kind is Kind.BOMB:
        return 4
    return 1 if SHAPES[kind].kickers and length > 1 else 2


def _mains(
    plain: str, wilds: int, to_beat: Play | None, fours: bool
) -> Iterator[tuple[Play, Shape, int]]:
    """Main cards that so many wild cards could complete, and how many they lack."""
    counts = tally(plain)
    for kind, shape in SHAPES.items():
        follows = to_beat if kind is not Kind.BOMB else None
        if (follows and kind is not follows.kind) or (kind in FOURS and not fours):
            continue
        lacks = [max(shape.width - count, 0) for count in counts[:BLACK_JOKER]]
        if kind is Kind.SINGLE:
            lacks += [0 if count else wilds + 1 for count in counts[BLACK_JOKER:]]
        for length in (follows.length,) if follows else shape.lengths:
            if length * shape.size > len(plain) + wilds:
                break
            stop = len(lacks) if length == 1 else ACE + 2 - length
            for rank in range(follows.rank + 1 if follows else 0, stop):
                if (lacking := sum(lacks[rank : rank + length])) <= wilds:
                    yield Play("", kind, rank, length), shape, lacking


def _with_stand_ins(play: Play, stand_ins: str, wild: str) -> Play | None:
    if not stand_ins:
        return play._replace(kind=Kind.WILD_BOMB) if play.cards == wild * 4 else play
    if not without(play.cards, stand_ins).strip(wild):
        return None
    kind = Kind.SOFT_BOMB if play.kind is Kind.BOMB else play.kind
    return play._replace(kind=kind, stand_ins=stand_ins, wild=wild)


def _strength(play: Play) -> tuple[int, ...]:
    """A bomb, then the highest top rank, and then the fewest stand-ins."""
    return play.power, play.rank + play.length, play.length, -len(play.stand_ins)
