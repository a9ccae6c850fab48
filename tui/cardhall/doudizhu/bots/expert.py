"""The `expert` bot: a network trained by self-play scores every legal move."""

from collections.abc import Sequence

import numpy as np

from cardhall.doudizhu.bots import features
from cardhall.doudizhu.bots.network import Array, Networks, sigmoid
from cardhall.doudizhu.bots.position import LANDLORD, Position, move_of, pack
from cardhall.doudizhu.plays import Play

BID_CHANCES = (0.4, 0.46, 0.52)
"""The least chance to win as the landlord with which to bid 1, 2 and 3."""
BID_TELLS = (0.2, -0.1, -0.3)
"""What another seat's pass, 1 or 2 says of its cards, as a change in the log-odds of winning."""


def bid(hand: str, bids: Sequence[int], networks: Networks) -> int:
    row = [0] * features.HAND_SLOTS
    features.describe_dealt(row, pack(hand))
    chance = sigmoid(networks.bidder([row])[0, LANDLORD] + sum(BID_TELLS[made] for made in bids))
    wish = sum(bool(chance >= least) for least in BID_CHANCES)
    return wish if wish > max(bids, default=0) else 0


def weigh(position: Position, networks: Networks) -> list[tuple[Play | None, float]]:
    """Every legal move, best first, with the estimated chance to win after it."""
    options = position.options
    preferences, odds = outputs(position, networks).T
    chances = sigmoid(odds)
    for n, play in enumerate(options):
        if position.goes_out(play):
            preferences[n], chances[n] = np.inf, 1
    order = np.argsort(-preferences, kind="stable")
    # The preferences tell close moves apart better than the chances do, so they cap them.
    capped = np.minimum.accumulate(chances[order])
    return [(options[n], float(chance)) for n, chance in zip(order, capped, strict=True)]


def outputs(position: Position, networks: Networks) -> Array:
    """The player network's outputs for each of the position's options."""
    record, hand = position.record(), pack(position.hand)
    table = [0] * features.TABLE_SLOTS
    features.describe_table(table, record, hand)
    rows = [[0] * features.MOVE_SLOTS for _ in position.options]
    for row, play in zip(rows, position.options, strict=True):
        features.describe_move(row, record, hand, move_of(play))
    return networks.player(rows, table)
