"""The compiled game loop: many games side by side, each in a row of the arrays."""

from typing import Any

import numpy as np

from cardhall.doudizhu.bots.features import (
    ACCEPTED,
    HAND_SLOTS,
    KIND,
    LEFT,
    LENGTH,
    OPENED,
    RANK,
    TURN,
    UNSHUFFLED,
    WIDTHS,
    WILD,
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
    variant,
)
from cardhall.doudizhu.bots.network import Array
from cardhall.doudizhu.bots.packed import at_least, wilds_in
from cardhall.doudizhu.training.jit import compiled, vectorised
from cardhall.doudizhu.training.moves import Lookups, list_moves, move_at, split_of

OPEN_SLOTS = 3 * HAND_SLOTS + 11
"""Slots in a description with all hands open, which only the critic gets."""


@compiled
def deal(packs: Array, hands: Array, records: Any) -> None:
    """Start a game from each pack of ranks."""
    for game in range(len(packs)):
        kitty = 0
        for n in range(54):
            if n < 51:
                hands[game, n // 17] += 1 << 4 * packs[game, n]
            else:
                kitty += 1 << 4 * packs[game, n]
        hands[game, 0] += kitty
        open_record(records[game], hands[game, 0] if records[game, OPENED] == ACCEPTED else kitty)


@compiled
def make_moves(lookups: Lookups, hands: Array, records: Array, games: Array, chosen: Array) -> None:
    for n in range(len(games)):
        make_move(lookups, hands[games[n]], records[games[n]], chosen[n])


@compiled
def make_move(lookups: Lookups, hands: Array, record: Any, n: int) -> None:
    move = move_at(lookups.moves, n, hands[record[TURN]], record[WILD])
    hands[record[TURN]] -= move.cards
    note(record, move)


@compiled
def next_choice(lookups: Lookups, hands: Array, record: Any, found: Array) -> int:
    """Make every forced move. List the moves that are then open, and count them; 0 at the end."""
    while hands[0] and hands[1] and hands[2]:
        count = list_moves(lookups, record, hands[record[TURN]], found)
        if count > 1:
            return count
        make_move(lookups, hands, record, found[0])
    return 0


@compiled
def next_choices(
    lookups: Lookups, hands: Array, records: Array, games: Array, starts: Array, found: Array
) -> int:
    """List the games that go on and their moves, and count those games."""
    live = 0
    for game in range(len(hands)):
        count = next_choice(lookups, hands[game], records[game], found[starts[live] :])
        if count:
            games[live], starts[live + 1] = game, starts[live] + count
            live += 1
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
) -> None:
    for n in range(len(games)):
        record = records[games[n]]
        hand, wild = hands[games[n], record[TURN]], record[WILD]
        describe_table(tables[n], record, hand)
        for row in range(starts[n], starts[n + 1]):
            move = move_at(lookups.moves, found[row], hand, wild)
            split = split_of(lookups.splits, hand - move.cards, wild)
            describe_move(moves[row], record, hand, move, split)


@compiled
def follow(
    lookups: Lookups, hands: Array, records: Array, chosen: Array, found: Array, opened: Array
) -> None:
    """Make a move in each game, and any forced ones after it. Describe the games that go on."""
    for game in range(len(hands)):
        if chosen[game] >= 0:
            make_move(lookups, hands[game], records[game], chosen[game])
        if chosen[game] < 0 or next_choice(lookups, hands[game], records[game], found):
            describe_open(opened[game], records[game], hands[game], lookups.splits)


@compiled
def describe_hands(hands: Array, wilds: Array, rows: Array) -> None:
    """For the bidder."""
    for n in range(len(hands)):
        describe_dealt(rows[n], hands[n], wilds[n])


@compiled
def describe_open(row: Any, record: Any, hands: Array, splits: Array) -> None:
    """Fill `OPEN_SLOTS` with all three hands, each against the cards that its foes really hold."""
    wild = record[WILD]
    own = (
        split_of(splits, hands[0], wild),
        split_of(splits, hands[1], wild),
        split_of(splits, hands[2], wild),
    )
    peasants = 0
    for count in range(1, 5):
        peasants += at_least(own[1].cards, count) | at_least(own[2].cards, count)
    standing = Move(0, 0, record[KIND], record[RANK], record[LENGTH])
    at = 0
    for role in range(3):
        foes, wilds = own[0].cards if role else peasants, wilds_in(hands[role], wild)
        at = describe_hand(row, at, own[role], wilds, foes, longest_foe(record, role))
        answer = 1 + answers(own[role].cards, foes, standing) if standing.kind else 0
        at = put(row, at, (record[LEFT + role], 1 + answer + 4 * situation(record)))
    width, turn = WIDTHS[standing.kind], 1 + situation(record)
    game = variant(wild, record[UNSHUFFLED]) + 4 * (record[OPENED] == ACCEPTED)
    put(row, at, (turn, standing.kind, standing.rank + 16 * width, turn + 10 * width, game))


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
def look_back(
    games: Array, own: Array, others: Array, odds: Array, trust: Array, results: Array, decay: float
) -> tuple[Array, Array, Array]:
    """Expected SARSA(λ), from the last decision to the first.

    `own` is the critic's value at each decision, `odds` the policy's for the move made, and
    `others` the sum of odds times value for the moves not made. `trust` is near 0 for a move made
    only to explore, which must not count against earlier ones. Returns the critic's value of the
    move made, by how much what followed was better, and a better value of the decision.
    """
    made, surprise, target = np.empty(len(own)), np.empty(len(own)), np.empty(len(own))
    value, ahead = results.astype(np.float64), np.zeros(len(results))
    for n in range(len(games) - 1, -1, -1):
        made[n], surprise[n] = value[games[n]], ahead[games[n]]
        target[n] = others[n] + odds[n] * made[n] + trust[n] * surprise[n]
        value[games[n]], ahead[games[n]] = own[n], decay * (target[n] - own[n])
    return made, surprise, target
