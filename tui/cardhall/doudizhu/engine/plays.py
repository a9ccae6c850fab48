"""The 27,471 plays: reading one from its cards, comparing two, and listing those in a hand."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from cardhall.doudizhu.engine.ranks import (
    ACE,
    BLACK_JOKER,
    RANKS,
    RED_JOKER,
    in_order,
    tally,
    without,
)

PASS = "pass"


class Kind(StrEnum):
    SINGLE = "single"
    PAIR = "pair"
    TRIO = "trio"
    TRIO_SINGLE = "trio_single"
    TRIO_PAIR = "trio_pair"
    STRAIGHT = "straight"
    PAIR_CHAIN = "pair_chain"
    PLANE = "plane"
    PLANE_SINGLES = "plane_singles"
    PLANE_PAIRS = "plane_pairs"
    FOUR_SINGLES = "four_singles"
    FOUR_PAIRS = "four_pairs"
    SOFT_BOMB = "soft_bomb"
    BOMB = "bomb"
    WILD_BOMB = "wild_bomb"
    ROCKET = "rocket"


class Shape(NamedTuple):
    """How a kind is built from main ranks and the kickers that they carry."""

    width: int
    """Cards of each main rank."""
    lengths: range = range(1, 2)
    """How many main ranks there may be, in a row."""
    kickers: int = 0
    """Kickers for each main rank."""
    kicker_width: int = 0

    @property
    def size(self) -> int:
        """Cards for each main rank, with its kickers."""
        return self.width + self.kickers * self.kicker_width


SHAPES = {
    Kind.SINGLE: Shape(1),
    Kind.PAIR: Shape(2),
    Kind.TRIO: Shape(3),
    Kind.TRIO_SINGLE: Shape(3, kickers=1, kicker_width=1),
    Kind.TRIO_PAIR: Shape(3, kickers=1, kicker_width=2),
    Kind.STRAIGHT: Shape(1, range(5, 13)),
    Kind.PAIR_CHAIN: Shape(2, range(3, 11)),
    Kind.PLANE: Shape(3, range(2, 7)),
    Kind.PLANE_SINGLES: Shape(3, range(2, 6), kickers=1, kicker_width=1),
    Kind.PLANE_PAIRS: Shape(3, range(2, 5), kickers=1, kicker_width=2),
    Kind.FOUR_SINGLES: Shape(4, kickers=2, kicker_width=1),
    Kind.FOUR_PAIRS: Shape(4, kickers=2, kicker_width=2),
    Kind.BOMB: Shape(4),
}
FOURS = (Kind.FOUR_SINGLES, Kind.FOUR_PAIRS)
POWERS = {Kind.SOFT_BOMB: 1, Kind.BOMB: 2, Kind.WILD_BOMB: 3, Kind.ROCKET: 4}
"""Each of these beats any kind of less power. The other kinds have none."""


class Play(NamedTuple):
    cards: str
    """As it is read, in rank order from low to high."""
    kind: Kind
    rank: int
    """The lowest main rank, as a place in `RANKS`."""
    length: int = 1
    """The number of main ranks."""
    stand_ins: str = ""
    """Those of `cards` for which wild cards stand."""
    wild: str = ""
    """The rank of those wild cards, if there are any."""

    @property
    def spent(self) -> str:
        """The ranks that leave the hand, in order."""
        return as_held(self.cards, self.stand_ins, self.wild) if self.stand_ins else self.cards

    @property
    def power(self) -> int:
        return POWERS.get(self.kind, 0)

    @property
    def explosive(self) -> bool:
        """A bomb or the rocket."""
        return self.kind in POWERS

    def beats(self, other: "Play") -> bool:
        if self.kind is other.kind:
            return self.length == other.length and self.rank > other.rank
        return self.power > other.power


ROCKET = Play("BR", Kind.ROCKET, BLACK_JOKER)


def move_of(play: Play | None) -> str:
    """A play as a move, with each stand-in in brackets; `None` is a pass."""
    if play is None or not play.stand_ins:
        return play.cards if play else PASS
    return bracketed(play.cards, play.stand_ins)


def as_held(cards: str, stand_ins: str, wild: str) -> str:
    """The ranks that make up `cards`, in order, with a wild card for each of the `stand_ins`."""
    return in_order(without(cards, stand_ins) + wild * len(stand_ins))


def bracketed(cards: str, stand_ins: str) -> str:
    """Ranks in order, of which the `stand_ins` are in brackets."""
    parts = [*without(cards, stand_ins), *(f"({rank})" for rank in stand_ins)]
    return "".join(sorted(parts, key=lambda part: RANKS.index(part.strip("()"))))


def main_first(play: Play) -> list[str]:
    """Its ranks as they are laid on the table: the main cards, and then any that they carry."""
    mains = RANKS[play.rank : play.rank + play.length]
    return sorted(play.cards, key=lambda rank: rank not in mains)


@lru_cache(maxsize=4096)
def play_of(cards: str) -> Play | None:
    """The one reading of these cards, which are in rank order; `None` if they make no play."""
    if cards == ROCKET.cards:
        return ROCKET
    counts = tally(cards)
    if max(counts) > 4 or max(counts[BLACK_JOKER:]) > 1:
        return None
    for kind, shape in SHAPES.items():
        length, odd = divmod(len(cards), shape.size)
        if odd or length not in shape.lengths:
            continue
        for rank in _runs(counts, shape.width, length):
            rest = [0 if rank <= r < rank + length else n for r, n in enumerate(counts)]
            carried = sum(rest) == len(cards) - shape.width * length
            if carried and _may_carry(shape, rank, length, rest):
                return Play(cards, kind, rank, length)
    return None


def plays_in(hand: str, to_beat: Play | None = None, *, fours: bool = True) -> list[Play]:
    """Every play in the hand that leads, or that beats `to_beat`. `fours` allows four with two."""
    counts = tally(hand)
    plays: list[Play] = []
    if to_beat and to_beat.power > POWERS[Kind.BOMB]:
        return [ROCKET] if ROCKET.cards in hand and to_beat != ROCKET else []
    for kind, shape in SHAPES.items():
        lengths: Sequence[int] = shape.lengths
        lowest = 0
        if to_beat and kind is to_beat.kind:
            lengths, lowest = (to_beat.length,), to_beat.rank + 1
        elif (to_beat and kind is not Kind.BOMB) or (kind in FOURS and not fours):
            continue
        for length in lengths:
            if length * shape.size > len(hand) or not (runs := _runs(counts, shape.width, length)):
                break
            for rank in runs:
                if rank >= lowest:
                    plays += (
                        Play(c, kind, rank, length)
                        for c in with_kickers(counts, shape, rank, length)
                    )
    if counts[BLACK_JOKER] and counts[RED_JOKER]:
        plays.append(ROCKET)
    return plays


def _runs(counts: Sequence[int], width: int, length: int) -> list[int]:
    """The ranks that start `length` ranks in a row, each held `width` times. Chains end at A."""
    starts, run = [], 0
    for rank, count in enumerate(counts if length == 1 else counts[: ACE + 1]):
        run = run + 1 if count >= width else 0
        if run >= length:
            starts.append(rank - length + 1)
    return starts


def _may_carry(shape: Shape, rank: int, length: int, kickers: Sequence[int]) -> bool:
    if shape.kicker_width == 2:
        return all(count in (0, 2) for count in kickers)
    lengthens = any(0 <= r <= ACE and kickers[r] == 3 for r in (rank - 1, rank + length))
    return not (lengthens or max(kickers) >= 4 or (kickers[BLACK_JOKER] and kickers[RED_JOKER]))


def with_kickers(counts: Sequence[int], shape: Shape, rank: int, length: int) -> Iterator[str]:
    """The main cards with each choice of kickers."""
    mains = RANKS[rank : rank + length]
    main = "".join(r * shape.width for r in mains)
    if not shape.kickers:
        yield main
        return
    held = {r: n for r, n in zip(RANKS, counts, strict=True) if n >= shape.kicker_width}
    spare = [r for r in held if r not in mains]
    choose = combinations if shape.kicker_width == 2 else combinations_with_replacement
    for choice in choose(spare, shape.kickers * length):
        kickers = "".join(choice) * shape.kicker_width
        if len(choice) == 1 or (
            all(kickers.count(r) <= held[r] for r in choice)
            and _may_carry(shape, rank, length, tally(kickers))
        ):
            yield in_order(main + kickers)
