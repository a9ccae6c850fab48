"""Plays a batch of games, then learns from it.

The *player* scores each move from one seat's view, with two outputs: a preference, trained by
policy gradient, and the chance to win. The *critic* sees all hands and judges each move's result,
which takes the luck of the deal out of that gradient. The *bidder* learns what 17 cards are worth.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cardhall.doudizhu.bots.features import (
    BOMB,
    HAND_SLOTS,
    MOVE_SLOTS,
    RECORD_SIZE,
    TABLE_SLOTS,
    TURN,
)
from cardhall.doudizhu.bots.network import Array, sigmoid
from cardhall.doudizhu.ranks import PACK, RANKS
from cardhall.doudizhu.training import kernels
from cardhall.doudizhu.training.kernels import MOST_MOVES, OPEN_SLOTS, Book
from cardhall.doudizhu.training.learner import F32, Learner

BATCH = 128
EXPLORE = 0.015
"""How often a move is drawn blindly, so that the chances of bad moves are learned too."""
DECAY = 0.75
"""λ: how far a move is judged by what followed rather than by the critic."""
BOMB_STAKE = 0.02
"""What doubling the stake is worth beside the chance to win, in a game that is sure to be won."""
CHANCE_WEIGHT = 0.3
LIKELY = 0.01
"""Moves less likely than this are left out of the backward pass."""
# The width of each network's layers.
PLAYER = (192, 96, 64, 2)
CRITIC = (192, 48, 32, 1)
BIDDER = (48, 16, 3)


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
    opened: Array


class Games:
    """Games in play, side by side."""

    def __init__(self, book: Book, count: int, rng: np.random.Generator) -> None:
        self.book = book
        self.hands = np.zeros((count, 3), np.int64)
        self.records = np.zeros((count, RECORD_SIZE), np.int64)
        self.dealt = np.zeros((count, 3, HAND_SLOTS), np.uint8)
        packs = rng.permuted(np.tile([RANKS.index(rank) for rank in PACK], (count, 1)), axis=1)
        kernels.deal(packs, self.hands, self.records, self.dealt)

    def decisions(self) -> Iterator[Choices]:
        """Runs until every game has ended. Call `move` after each."""
        count, state = len(self.hands), (self.book, self.hands, self.records)
        while True:
            games, starts = np.zeros(count, np.int64), np.zeros(count + 1, np.int64)
            found = np.empty(count * MOST_MOVES, np.int64)
            if not (live := kernels.next_choices(*state, games, starts, found)):
                return
            games, starts, found = games[:live], starts[: live + 1], found[: starts[live]]
            tables = np.empty((live, TABLE_SLOTS), np.uint8)
            moves = np.empty((len(found), MOVE_SLOTS), np.uint8)
            opened = np.empty((live, OPEN_SLOTS), np.uint8)
            kernels.describe_choices(*state, games, starts, found, tables, moves, opened)
            owners = np.arange(live).repeat(starts[1:] - starts[:-1])
            yield Choices(games, starts, found, owners, tables, moves, opened)

    def move(self, choices: Choices, rows: Array) -> None:
        kernels.make_moves(self.book, self.hands, self.records, choices.games, choices.found[rows])

    @property
    def landlord_won(self) -> Array:
        won: Array = (self.hands[:, 0] == 0).astype(F32)
        return won


class Played(NamedTuple):
    """What is kept of a batch. The first fields run over decisions, and the rest over moves."""

    games: Array
    peasant: Array
    bombed: Array
    trust: Array
    tables: Array
    opened: Array
    owners: Array
    moves: Array
    policy: Array
    taken: Array


class Trainer:
    def __init__(self, seed: int) -> None:
        rng = np.random.default_rng(seed)
        self.seed = seed
        self.book = kernels.write_book()
        self.player = Learner(MOVE_SLOTS + TABLE_SLOTS, PLAYER, rng)
        self.critic = Learner(OPEN_SLOTS, CRITIC, rng)
        self.bidder = Learner(HAND_SLOTS, BIDDER, rng)

    def train(self, batch: int, rate: float, heat: float) -> Array:
        """Play and learn one batch. `heat` rewards an open mind. Returns figures to report."""
        rng = np.random.default_rng([self.seed, batch])
        games = Games(self.book, BATCH, rng)
        played = self._play(games, rng)
        outputs = self.critic.forward(played.opened)
        values = sigmoid(outputs[-1][:, 0])
        won = games.landlord_won
        after, before, start = kernels.look_back(played.games, values, played.trust, won, DECAY)
        self.critic.learn(played.opened, outputs, (values - before)[:, None], rate)
        self._teach_bidder(games.dealt.reshape(-1, HAND_SLOTS), start, rate)
        own_values, own_after = (np.where(played.peasant, 1 - v, v) for v in (values, after))
        entropy = self._teach_player(played, own_values, own_after, rate, heat)
        return np.array([won.mean(), np.mean((values - won[played.games]) ** 2), entropy])

    def _play(self, games: Games, rng: np.random.Generator) -> Played:
        steps, decided = [], 0
        for c in games.decisions():
            logits = self.player.forward(c.moves, (c.tables, c.owners))[-1][:, 0].copy()
            policy, rows = kernels.pick(logits, c.starts, rng.random(len(c.games)), EXPLORE)
            taken = np.zeros(len(policy), bool)
            taken[rows] = True
            kept = np.flatnonzero(taken | (policy > LIKELY))
            blind = EXPLORE / (c.starts[1:] - c.starts[:-1])
            steps.append(
                Played(
                    games=c.games,
                    peasant=games.records[c.games, TURN] > 0,
                    bombed=self.book.moves[c.found[rows], 2] >= BOMB,
                    trust=np.minimum(1, policy[rows] / ((1 - EXPLORE) * policy[rows] + blind)),
                    tables=c.tables,
                    opened=c.opened,
                    owners=c.owners[kept] + decided,
                    moves=c.moves[kept],
                    policy=policy[kept],
                    taken=taken[kept],
                )
            )
            decided += len(c.games)
            games.move(c, rows)
        return Played(*map(np.concatenate, zip(*steps, strict=True)))

    def _teach_player(
        self, played: Played, values: Array, after: Array, rate: float, heat: float
    ) -> float:
        owners, shared = played.owners, (played.tables, played.owners)
        policy = played.policy / np.bincount(owners, played.policy)[owners]
        surprise = -np.log(policy)
        entropy = np.bincount(owners, policy * surprise)
        gain = played.trust * (after - values + BOMB_STAKE * played.bombed * (2 * after - 1))
        outputs = self.player.forward(played.moves, shared)
        slope = np.empty_like(outputs[-1])
        slope[:, 0] = gain[owners] * (policy - played.taken)
        slope[:, 0] += heat * policy * (entropy[owners] - surprise)
        slope[:, 1] = CHANCE_WEIGHT * played.taken * (sigmoid(outputs[-1][:, 1]) - after[owners])
        self.player.learn(played.moves, outputs, slope, rate, shared)
        return float(entropy.mean())

    def _teach_bidder(self, dealt: Array, landlord_wins: Array, rate: float) -> None:
        """Its outputs are the chance to win with these cards in each role."""
        outputs = self.bidder.forward(dealt)
        targets = np.stack([landlord_wins, 1 - landlord_wins, 1 - landlord_wins], axis=1)
        roles = np.tile(np.eye(3), (len(landlord_wins), 1))
        slope = roles * (sigmoid(outputs[-1]) - targets.reshape(-1, 1))
        self.bidder.learn(dealt, outputs, slope, rate)
