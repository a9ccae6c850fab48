"""The `expert` bot's play: a certain win if it has one, and otherwise its network's choice."""

from functools import partial

import numpy as np

from cardhall.doudizhu.bots import features, habits
from cardhall.doudizhu.bots.certain import certain_wins
from cardhall.doudizhu.bots.network import Array, Networks, sigmoid
from cardhall.doudizhu.bots.position import Position, pack, packed_move
from cardhall.doudizhu.bots.split import best_split
from cardhall.doudizhu.bots.tie_breaks import faults
from cardhall.doudizhu.engine.plays import Play

MOST_CHANCE = 0.99
"""Only a certain win is given a higher chance."""
CLOSE = 0.15
"""Results that differ by less than this, in stakes, hardly differ."""
LOST = 0.05
"""Below this chance the network has little to go on, and the `normal` bot's habits decide."""


def weigh(position: Position, networks: Networks) -> list[tuple[Play | None, float]]:
    """Every legal move, best first, with the chance to win after it."""
    chances = estimate(position, networks)
    order = list(chances)
    proofs = certain_wins(position, order)
    certain = [play for play in order if play in proofs]
    certain.sort(key=lambda play: (proofs[play], position.goes_out(play)), reverse=True)
    rest = [play for play in order if play not in proofs]
    # The order tells close moves apart better than the chances do, so it caps them.
    capped = np.minimum.accumulate([chances[play] for play in rest])
    return [*((play, 1.0) for play in certain), *zip(rest, map(float, capped), strict=True)]


def estimate(position: Position, networks: Networks) -> dict[Play | None, float]:
    """The network's chance for each move, in its order of preference after tie-breaks."""
    options = position.options
    preferences, odds, bonuses = outputs(position, networks).T
    chances = np.minimum(sigmoid(odds), MOST_CHANCE)
    results = 2 * chances - 1 + bonuses
    order = np.argsort(-preferences, kind="stable")
    # Whether to double the stake is never left to a tie-break.
    quiet = [n for n in order if not ((play := options[n]) and play.explosive)]
    if quiet and (top := order[0]) == quiet[0]:
        close = [options[n] for n in quiet if results[n] > results[top] - CLOSE]
        if chances[top] < LOST:
            close = [play for play in habits.ranked(position, habits.NORMAL) if play in close]
        first = options.index(min(close, key=partial(faults, position)))
        order = np.array(sorted(order, key=lambda n: n != first))
    return {options[n]: float(chances[n]) for n in order}


def outputs(position: Position, networks: Networks) -> Array:
    """The player network's outputs for each of the position's options."""
    record, hand = position.record(), pack(position.hand)
    table = [0] * features.TABLE_SLOTS
    features.describe_table(table, record, hand)
    rows = [[0] * features.MOVE_SLOTS for _ in position.options]
    for row, move in zip(rows, map(packed_move, position.options), strict=True):
        features.describe_move(row, record, hand, move, best_split(hand - move.cards))
    return networks.player(rows, table)
