"""The `expert` bot's play: its network's choice, checked against a search for certain wins."""

from functools import partial
from typing import NamedTuple

import numpy as np

from cardhall.doudizhu.bots import features, habits
from cardhall.doudizhu.bots.certain import certain_wins
from cardhall.doudizhu.bots.network import BOMB_SCALE, Array, Networks, sigmoid
from cardhall.doudizhu.bots.packed import bombs_in
from cardhall.doudizhu.bots.position import Position, pack, packed_move
from cardhall.doudizhu.bots.tie_breaks import faults
from cardhall.doudizhu.engine.plays import Play

MOST_CHANCE = 0.99
"""Only a certain win is given a higher chance."""
CLOSE, NEAR = 0.05, 1.5
"""Moves hardly differ if their results, in stakes, and their preferences differ by less."""
LOST = 0.05
"""Below this chance the network has little to go on, and the `normal` bot's habits decide."""
SAFE, CLEARLY = 0.75, 0.03
"""A likely bomb comes before a certain win if it has this chance, and adds so many stakes."""


class Estimate(NamedTuple):
    preference: float
    chance: float
    result: float
    """In stakes, with the bombs to come."""


def weigh(position: Position, networks: Networks) -> list[tuple[Play | None, float]]:
    """The options, best first, with the chance to win after each."""
    estimates = estimate(position, networks)
    order = list(estimates)
    if proofs := certain_wins(position, order):
        certain = [play for play in order if play in proofs]
        certain.sort(key=lambda play: (proofs[play], position.goes_out(play)), reverse=True)
        liked, safest = estimates[order[0]], certain[0]
        assured = max(2 ** proofs[safest].doubles, estimates[safest].result)
        richer = liked.chance > SAFE and liked.result > assured + CLEARLY
        dawdles = order[0] is None and position.goes_out(safest)
        first = order[:1] if richer and _may_double(position) and not dawdles else []
        order = list(dict.fromkeys([*first, *certain, *order]))
    else:
        first = [_mannerly(position, estimates)]
        order = list(dict.fromkeys([*first, *order]))
    return [(play, 1.0 if play in proofs else estimates[play].chance) for play in order]


def estimate(position: Position, networks: Networks) -> dict[Play | None, Estimate]:
    """The network's view of each move, in its order of preference."""
    preferences, odds, bonuses = outputs(position, networks).T
    chances = np.minimum(sigmoid(odds), MOST_CHANCE)
    usual = not position.wild and position.rules.deal.shuffle == "full"
    results = 2 * chances - 1 + bonuses * (1 if usual else BOMB_SCALE)
    estimates = map(Estimate, preferences.tolist(), chances.tolist(), results.tolist())
    moves = zip(position.options, estimates, strict=True)
    return dict(sorted(moves, key=lambda move: -move[1].preference))


def _may_double(position: Position) -> bool:
    """Whether a bomb that doubles the stake may yet be played."""
    held = position.split_after(None).cards, pack(position.unseen)
    return position.rules.scoring.bombs_double and any(map(bombs_in, held))


def _mannerly(position: Position, estimates: dict[Play | None, Estimate]) -> Play | None:
    """Of the moves close to the best, the one that a partner would scold least."""
    best, top = next(iter(estimates.items()))
    # Whether to double the stake is never left to a tie-break.
    if best and best.explosive:
        return best
    close = [
        play
        for play, other in estimates.items()
        if other.result > top.result - CLOSE and not (play and play.explosive)
    ]
    if top.chance < LOST:
        close = [play for play in habits.ranked(position, habits.NORMAL) if play in close]
    else:
        close = [play for play in close if estimates[play].preference > top.preference - NEAR]
    return min(close, key=partial(faults, position))


def outputs(position: Position, networks: Networks) -> Array:
    """The player network's outputs for each of the position's options."""
    record, hand = position.record(), pack(position.hand)
    table = [0] * features.TABLE_SLOTS
    features.describe_table(table, record, hand)
    rows = [[0] * features.MOVE_SLOTS for _ in position.options]
    for row, play in zip(rows, position.options, strict=True):
        features.describe_move(row, record, hand, packed_move(play), position.split_after(play))
    return networks.player(rows, table)
