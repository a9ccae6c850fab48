"""Deals, and games in play side by side."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from cardhall.doudizhu.bots.features import (
    BEFORE_SIZE,
    BOMBS,
    MOVE_SLOTS,
    RECORD_SIZE,
    TABLE_SLOTS,
    UNSHUFFLED,
    WILD,
)
from cardhall.doudizhu.bots.network import BOMB_SCALE, Array
from cardhall.doudizhu.engine.ranks import PACK, RANKS
from cardhall.doudizhu.engine.unshuffled import unshuffled
from cardhall.doudizhu.engine.wild import WILD_RANKS
from cardhall.doudizhu.training import kernels
from cardhall.doudizhu.training.kernels import OPEN_SLOTS
from cardhall.doudizhu.training.moves import MOST_MOVES, Lookups

WILD_SHARE, UNSHUFFLED_SHARE = 0.11, 0.05
"""Of all deals."""


class Deals(NamedTuple):
    packs: Array
    """Rows of ranks: each role's 17, and then the kitty."""
    before: Array
    """The fields that start each record."""

    def part(self, rows: Array | slice) -> "Deals":
        return Deals(self.packs[rows], self.before[rows])


def random_deals(count: int, rng: np.random.Generator) -> Deals:
    """Of every variant, with no bidding."""
    packs = rng.permuted(np.tile([RANKS.index(rank) for rank in PACK], (count, 1)), axis=1)
    before = np.zeros((count, BEFORE_SIZE), np.int64)
    wilds = 1 << 4 * rng.integers(len(WILD_RANKS), size=count)
    before[:, WILD] = wilds * (rng.random(count) < WILD_SHARE)
    before[:, UNSHUFFLED] = rng.random(count) < UNSHUFFLED_SHARE
    gatherer = Random(rng.random())
    for n in np.flatnonzero(before[:, UNSHUFFLED]):
        packs[n] = [RANKS.index(card.rank) for card in unshuffled(gatherer)]
    return Deals(packs, before)


class Choices(NamedTuple):
    """The next decision of each game that goes on."""

    games: Array
    starts: Array
    """Where each decision's moves start in `found` and `moves`."""
    found: Array
    owners: Array
    """The decision that each move belongs to."""
    tables: Array
    moves: Array
    """The player's slots for each decision, and for each move."""


class Games(NamedTuple):
    lookups: Lookups
    hands: Array
    records: Array

    @classmethod
    def start(cls, lookups: Lookups, deals: Deals) -> "Games":
        count = len(deals.packs)
        hands, records = np.zeros((count, 3), np.int64), np.zeros((count, RECORD_SIZE), np.int64)
        records[:, :BEFORE_SIZE] = deals.before
        kernels.deal(deals.packs, hands, records)
        return cls(lookups, hands, records)

    def decisions(self) -> Iterator[Choices]:
        """Runs until every game has ended. Call `move` after each."""
        count = len(self.hands)
        while True:
            games, starts = np.zeros(count, np.int64), np.zeros(count + 1, np.int64)
            found = np.empty(count * MOST_MOVES, np.int64)
            if not (live := kernels.next_choices(*self, games, starts, found)):
                return
            games, starts, found = games[:live], starts[: live + 1], found[: starts[live]]
            tables = np.empty((live, TABLE_SLOTS), np.uint8)
            moves = np.empty((len(found), MOVE_SLOTS), np.uint8)
            kernels.describe_choices(*self, games, starts, found, tables, moves)
            owners = np.arange(live).repeat(starts[1:] - starts[:-1])
            yield Choices(games, starts, found, owners, tables, moves)

    def move(self, choices: Choices, rows: Array) -> None:
        kernels.make_moves(*self, choices.games, choices.found[rows])

    def opened(self, moves: Array | None = None) -> Array:
        """The critic's slots for each game, once it has made a move and any forced ones."""
        count = len(self.hands)
        moves = np.full(count, -1) if moves is None else moves
        rows = np.zeros((count, OPEN_SLOTS), np.uint8)
        kernels.follow(*self, moves, np.empty(MOST_MOVES, np.int64), rows)
        return rows

    @property
    def over(self) -> Array:
        return np.asarray((self.hands == 0).any(axis=1))

    @property
    def landlord_won(self) -> Array:
        return np.asarray(self.hands[:, 0] == 0)

    @property
    def stakes(self) -> Array:
        return np.asarray(2.0 ** self.records[:, BOMBS])

    @property
    def scales(self) -> Array:
        return np.where(self.records[:, WILD] | self.records[:, UNSHUFFLED], BOMB_SCALE, 1)
