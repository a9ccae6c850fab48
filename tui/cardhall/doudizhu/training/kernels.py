"""The compiled game loop: many games side by side, each in a row of the arrays."""

from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from cardhall.doudizhu.bots import features, packed, split
from cardhall.doudizhu.bots.features import (
    BOMB,
    HAND_SLOTS,
    KIND,
    LEFT,
    LENGTH,
    RANK,
    ROCKET,
    TURN,
    WIDTHS,
    Move,
    answers,
    describe_dealt,
    describe_hand,
    describe_move,
    describe_table,
    longest_foe,
    note,
    open_record,
    put,
    situation,
)
from cardhall.doudizhu.bots.network import Array
from cardhall.doudizhu.bots.packed import at_least, holds
from cardhall.doudizhu.bots.position import pack, packed_move
from cardhall.doudizhu.bots.split import Split, best_split
from cardhall.doudizhu.engine.plays import plays_in
from cardhall.doudizhu.engine.ranks import PACK, RANKS
from cardhall.doudizhu.training.jit import compiled, make_callable, vectorised

make_callable(packed, features)
make_callable(split, allocating=True)

OPEN_SLOTS = 3 * HAND_SLOTS + 10
"""Slots in a description with all hands open, which only the critic gets."""
MOST_MOVES = 200
"""More than a hand has, once its kickers are pruned."""
SPLITS_KEPT = 16381
"""A prime, so that hands spread evenly over the cache."""


class Lookups(NamedTuple):
    """Every play, from the engine. Move 0 is the pass."""

    moves: Array
    """Rows of a `Move`'s fields."""
    groups: Array
    """Plays that differ only in their kickers: the main cards, and the range of the moves."""
    splits: Array
    """A cache: rows of a hand and the fields of its best `Split`."""


def build_lookups() -> Lookups:
    moves, groups = [packed_move(None)], []
    for (_, rank, length), plays in groupby(plays_in(PACK), lambda play: play[1:4]):
        start = len(moves)
        moves += map(packed_move, plays)
        last = moves[-1]
        main = pack(RANKS[rank : rank + length]) * WIDTHS[last.kind]
        groups.append((last.cards if last.kind == ROCKET else main, start, len(moves)))
    splits = np.full((SPLITS_KEPT, 1 + len(Split._fields)), -1, np.int64)
    return Lookups(np.array(moves, np.int64), np.array(groups, np.int64), splits)


@compiled
def move_at(moves: Array, n: int) -> Move:
    return Move(moves[n, 0], moves[n, 1], moves[n, 2], moves[n, 3], moves[n, 4])


@compiled
def split_of(splits: Array, hand: int) -> Split:
    n = hand % SPLITS_KEPT
    if splits[n, 0] != hand:
        splits[n, 0] = hand
        splits[n, 1], splits[n, 2], splits[n, 3], splits[n, 4], splits[n, 5] = best_split(hand)
    return Split(splits[n, 1], splits[n, 2], splits[n, 3], splits[n, 4], splits[n, 5])


@compiled
def list_moves(lookups: Lookups, record: Any, hand: int, found: Array) -> int:
    """Write the moves worth scoring to `found`, and count them. A move that goes out is alone."""
    moves, groups, splits = lookups
    kind, count = record[KIND], 0
    if kind:
        found[0], count = 0, 1
    for group in range(len(groups)):
        if not holds(hand, groups[group, 0]):
            continue
        start, stop = groups[group, 1], groups[group, 2]
        move = move_at(moves, start)
        if move.kind == kind:
            if move.length != record[LENGTH] or move.rank <= record[RANK]:
                continue
        elif kind and (move.kind < BOMB or kind == ROCKET):
            continue
        # Of many choices of kickers, keep the two that leave the least burden.
        first = second = 0
        least = next_least = 9999
        for n in range(start, stop):
            if moves[n, 0] == hand:
                found[0] = n
                return 1
            if not holds(hand, moves[n, 0]):
                continue
            if stop - start < 15:
                found[count] = n
                count += 1
                continue
            burden = split_of(splits, hand - moves[n, 0]).burden
            if burden < least:
                first, least, second, next_least = n, burden, first, least
            elif burden < next_least:
                second, next_least = n, burden
        for n in (first, second):
            if n:
                found[count] = n
                count += 1
    return count


@compiled
def deal(packs: Array, hands: Array, records: Any) -> None:
    """Start a game from each shuffled pack of ranks."""
    for game in range(len(packs)):
        kitty = 0
        for n in range(54):
            if n < 51:
                hands[game, n // 17] += 1 << 4 * packs[game, n]
            else:
                kitty += 1 << 4 * packs[game, n]
        hands[game, 0] += kitty
        open_record(records[game], kitty)


@compiled
def make_moves(lookups: Lookups, hands: Array, records: Array, games: Array, chosen: Array) -> None:
    for n in range(len(games)):
        make_move(hands[games[n]], records[games[n]], move_at(lookups.moves, chosen[n]))


@compiled
def make_move(hands: Array, record: Any, move: Move) -> None:
    hands[record[TURN]] -= move.cards
    note(record, move)


@compiled
def next_choices(
    lookups: Lookups, hands: Array, records: Array, games: Array, starts: Array, found: Array
) -> int:
    """Make every forced move. List the games that go on and their moves, and count those games."""
    live = 0
    for game in range(len(hands)):
        held, record = hands[game], records[game]
        while held[0] and held[1] and held[2]:
            count = list_moves(lookups, record, held[record[TURN]], found[starts[live] :])
            if count > 1:
                games[live], starts[live + 1] = game, starts[live] + count
                live += 1
                break
            make_move(held, record, move_at(lookups.moves, found[starts[live]]))
    return live


@compiled
def describe_choices(
    lookups: Lookups,
    hands: Array,
    records: Array,
    games: Array,
    starts: Array,
    found: Array,
    tables: Array,
    moves: Array,
    opened: Array,
) -> None:
    for n in range(len(games)):
        record = records[games[n]]
        hand = hands[games[n], record[TURN]]
        describe_table(tables[n], record, hand)
        describe_open(opened[n], record, hands[games[n]], lookups.splits)
        for row in range(starts[n], starts[n + 1]):
            move = move_at(lookups.moves, found[row])
            describe_move(
                moves[row], record, hand, move, split_of(lookups.splits, hand - move.cards)
            )


@compiled
def describe_deals(
    lookups: Lookups, hands: Array, records: Array, opened: Array, held: Array
) -> None:
    """Describe games that have not begun: for the critic, and each role's hand for the bidder."""
    for game in range(len(hands)):
        describe_open(opened[game], records[game], hands[game], lookups.splits)
        for role in range(3):
            describe_dealt(held[game, role], hands[game, role])


@compiled
def describe_open(row: Any, record: Any, hands: Array, splits: Array) -> None:
    """Fill `OPEN_SLOTS` with all three hands, each against the cards that its foes really hold."""
    peasants = 0
    for count in range(1, 5):
        peasants += at_least(hands[1], count) | at_least(hands[2], count)
    standing = Move(0, 0, record[KIND], record[RANK], record[LENGTH])
    at = 0
    for role in range(3):
        foes = hands[0] if role else peasants
        split = split_of(splits, hands[role])
        at = describe_hand(row, at, hands[role], split, foes, longest_foe(record, role))
        answer = 1 + answers(hands[role], foes, standing) if standing.kind else 0
        at = put(row, at, (record[LEFT + role], 1 + answer + 4 * situation(record)))
    width = WIDTHS[standing.kind]
    turn = 1 + situation(record)
    put(row, at, (turn, standing.kind, standing.rank + 16 * width, turn + 10 * width))


@vectorised
def pick(logits: Array, starts: Array, draws: Array, explore: float) -> tuple[Array, Array]:
    """Each move's probability, and one row drawn for each decision."""
    policy = np.empty_like(logits)
    rows = np.empty(len(draws), np.int64)
    for n in range(len(draws)):
        start, stop = starts[n], starts[n + 1]
        top, total = logits[start:stop].max(), 0.0
        for row in range(start, stop):
            policy[row] = np.exp(max(logits[row] - top, -30.0))
            total += policy[row]
        left = draws[n]
        rows[n] = start
        for row in range(start, stop):
            policy[row] /= total
            if left >= 0:
                rows[n] = row
            left -= (1 - explore) * policy[row] + explore / (stop - start)
    return policy, rows


@vectorised
def lambda_returns(
    games: Array, values: Array, trust: Array, results: Array, decay: float
) -> tuple[Array, Array]:
    """The landlord's λ-return after each move and before it.

    `trust` is near 0 for a move made only to explore, which must not count against earlier ones.
    """
    after, before = np.empty(len(values)), np.empty(len(values))
    ahead = results.astype(np.float64)
    for n in range(len(games) - 1, -1, -1):
        after[n] = ahead[games[n]]
        before[n] = values[n] + trust[n] * (after[n] - values[n])
        ahead[games[n]] = values[n] + decay * (before[n] - values[n])
    return after, before
