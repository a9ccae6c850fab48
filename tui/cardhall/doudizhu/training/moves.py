"""Lists the moves that the player weighs, in compiled code."""

from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from cardhall.doudizhu.bots import features, kickers, packed, split
from cardhall.doudizhu.bots.features import (
    BOMB,
    KIND,
    LEFT,
    LENGTH,
    RANK,
    ROCKET,
    SOFT_BOMB,
    TURN,
    WIDTHS,
    WILD,
    WILD_BOMB,
    Move,
)
from cardhall.doudizhu.bots.kickers import lowest_kickers
from cardhall.doudizhu.bots.network import Array
from cardhall.doudizhu.bots.packed import JOKERS, bombs_in, holds, lacking, plain, size_of, wilds_in
from cardhall.doudizhu.bots.position import pack, packed_move
from cardhall.doudizhu.bots.split import Split, wild_split
from cardhall.doudizhu.engine.plays import SHAPES, plays_in
from cardhall.doudizhu.engine.ranks import PACK, RANKS
from cardhall.doudizhu.engine.wild import most_wilds
from cardhall.doudizhu.training.jit import compiled, make_callable

make_callable(packed, features, kickers)
make_callable(split, allocating=True)

MOST_MOVES = 400
"""More than a hand has, once its kickers are pruned."""
SPLITS_KEPT = 32749
"""A prime, so that hands spread evenly over the cache."""
MAIN, START, STOP, MOST_WILDS, KICKER_WIDTH, SIZE = range(6)
"""The fields of a group."""


class Lookups(NamedTuple):
    """Every play, from the engine. Move 0 is the pass."""

    moves: Array
    """Rows of a `Move`'s fields."""
    groups: Array
    """Plays that differ only in their kickers."""
    firsts: Array
    """Where each kind's groups start."""
    splits: Array
    """A cache: rows of a hand, its wild card, and the fields of its best `Split`."""


def build_lookups() -> Lookups:
    moves, groups, kinds = [packed_move(None)], [], []
    for (kind, rank, length), plays in groupby(plays_in(PACK), lambda play: play[1:4]):
        start = len(moves)
        moves += map(packed_move, plays)
        last = moves[-1]
        if shape := SHAPES.get(kind):
            main = pack(RANKS[rank : rank + length]) * WIDTHS[last.kind]
            wilds = 0 if main & JOKERS else most_wilds(kind, length)
            groups.append((main, start, len(moves), wilds, shape.kicker_width, last.size))
        else:
            groups.append((last.cards, start, len(moves), 0, 0, last.size))
        kinds.append(last.kind)
    splits = np.full((SPLITS_KEPT, 2 + len(Split._fields)), -1, np.int64)
    firsts = np.searchsorted(kinds, np.arange(ROCKET + 2))
    return Lookups(np.array(moves, np.int64), np.array(groups, np.int64), firsts, splits)


@compiled
def move_at(moves: Array, n: int, hand: int, wild: int) -> Move:
    """The move as this hand makes it, with wild cards for what it lacks."""
    cards, kind = moves[n, 0], moves[n, 2]
    missing = lacking(cards, plain(hand, wild))
    if missing:
        if kind == BOMB:
            kind = WILD_BOMB if cards == 4 * wild else SOFT_BOMB
        cards += size_of(missing) * wild - missing
    return Move(cards, moves[n, 1], kind, moves[n, 3], moves[n, 4])


@compiled
def split_of(splits: Array, hand: int, wild: int) -> Split:
    n, wild = hand % SPLITS_KEPT, wild if wilds_in(hand, wild) else 0
    if splits[n, 0] != hand or splits[n, 1] != wild:
        splits[n, 0], splits[n, 1] = hand, wild
        for field, value in enumerate(wild_split(hand, wild)):
            splits[n, 2 + field] = value
    return Split(splits[n, 2], splits[n, 3], splits[n, 4], splits[n, 5], splits[n, 6], splits[n, 7])


@compiled
def list_moves(lookups: Lookups, record: Any, hand: int, found: Array) -> int:
    """Write the moves worth scoring to `found`, and count them.

    A move that goes out is alone, unless it would waste a bomb.
    """
    moves, groups, firsts, splits = lookups
    kind, wild, left = record[KIND], record[WILD], record[LEFT + record[TURN]]
    held, wilds = plain(hand, wild), wilds_in(hand, wild)
    found[0], count = 0, int(kind > 0)
    # Those of the kind to beat, and then the bombs.
    for first, last in ((firsts[kind], firsts[min(kind + 1, BOMB) if kind else BOMB]),
                        (firsts[BOMB], len(groups))):  # fmt: skip
        for group in range(first, last):
            main, size = groups[group, MAIN], groups[group, SIZE]
            if size > left or not (wilds or holds(held, main)):
                continue
            needed = size_of(lacking(main, held))
            if needed > wilds or main & JOKERS & ~hand:
                continue
            start, stop = groups[group, START], groups[group, STOP]
            if kind and not beats(move_at(moves, start, hand, wild), record):
                continue
            if needed == size and main != size * wild:
                continue
            out = way_out(moves, start, stop, held, hand) if size == left else 0
            width = groups[group, KICKER_WIDTH]
            if out:
                if moves[out, 2] >= BOMB or not (bombs_in(hand) or (wilds and left > 4)):
                    found[0] = out
                    return 1
                found[count], count = out, count + 1
            elif needed > groups[group, MOST_WILDS] or size == left:
                continue
            elif not width:
                found[count], count = start, count + 1
            elif needed:
                loose = lacking(split_of(splits, held, 0).loose, main)
                cards = main + lowest_kickers(loose, width, moves[start, 4])
                for n in range(start, stop):
                    if moves[n, 0] == cards:
                        found[count], count = n, count + 1
            else:
                count = add_kickers(lookups, start, stop, held, found, count)
    return count


@compiled
def beats(move: Move, record: Any) -> bool:
    kind = record[KIND]
    if move.kind == kind:
        return bool(move.length == record[LENGTH] and move.rank > record[RANK])
    return bool(move.kind >= SOFT_BOMB and move.kind > kind)


@compiled
def way_out(moves: Array, start: int, stop: int, held: int, hand: int) -> int:
    """One of these moves, which are as long as the hand, that uses all of it; or 0."""
    for n in range(start, stop):
        if holds(moves[n, 0], held) and not moves[n, 0] & JOKERS & ~hand:
            return n
    return 0


@compiled
def add_kickers(
    lookups: Lookups, start: int, stop: int, held: int, found: Array, count: int
) -> int:
    """Of many choices of kickers, only the two that leave the least burden."""
    first = second = 0
    least = next_least = 9999
    for n in range(start, stop):
        if not holds(held, lookups.moves[n, 0]):
            continue
        if stop - start < 15:
            found[count], count = n, count + 1
            continue
        burden = split_of(lookups.splits, held - lookups.moves[n, 0], 0).burden
        if burden < least:
            first, least, second, next_least = n, burden, first, least
        elif burden < next_least:
            second, next_least = n, burden
    for n in (first, second):
        if n:
            found[count], count = n, count + 1
    return count
