"""Plays a batch of games, then learns from it.

The *player* scores each move from one seat's view, with three outputs: a preference, trained by
policy gradient, the chance to win, and the *bonus*, which is what bombs add to a result of 1 or -1.
The *critic* sees all hands and judges each move, which takes the luck of the deal out of that
gradient.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cardhall.doudizhu.bots.features import (
    BOMBS,
    MOVE_SLOTS,
    RECORD_SIZE,
    TABLE_SLOTS,
    TURN,
)
from cardhall.doudizhu.bots.network import PLAYER_OUTPUTS, Array, sigmoid
from cardhall.doudizhu.engine.ranks import PACK, RANKS
from cardhall.doudizhu.training import kernels
from cardhall.doudizhu.training.kernels import MOST_MOVES, OPEN_SLOTS, Lookups
from cardhall.doudizhu.training.learner import F32, Learner

BATCH = 128
EXPLORE = 0.015
"""How often a move is drawn blindly, so that the chances of bad moves are learned too."""
DECAY = 0.75
"""λ: how far a move is judged by what followed rather than by the critic."""
CHANCE_WEIGHT, BONUS_WEIGHT = 0.3, 0.03
CRITIC_BONUS_WEIGHT = 0.3
LIKELY = 0.01
"""Moves less likely than this are left out of the backward pass."""
# The width of each network's layers.
PLAYER = (192, 128, 64, PLAYER_OUTPUTS)
CRITIC = (192, 64, 64, 2)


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
    """The slots of each decision and of each move for the player, and those for the critic."""


def shuffled_packs(count: int, rng: np.random.Generator) -> Array:
    """Rows of ranks: each role's 17, and then the kitty."""
    return rng.permuted(np.tile([RANKS.index(rank) for rank in PACK], (count, 1)), axis=1)


class Games:
    """Games in play, side by side."""

    def __init__(self, lookups: Lookups, packs: Array) -> None:
        self.lookups, count = lookups, len(packs)
        self.hands = np.zeros((count, 3), np.int64)
        self.records = np.zeros((count, RECORD_SIZE), np.int64)
        kernels.deal(packs, self.hands, self.records)

    def decisions(self) -> Iterator[Choices]:
        """Runs until every game has ended. Call `move` after each."""
        count, state = len(self.hands), (self.lookups, self.hands, self.records)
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
        kernels.make_moves(
            self.lookups, self.hands, self.records, choices.games, choices.found[rows]
        )

    @property
    def landlord_won(self) -> Array:
        won: Array = (self.hands[:, 0] == 0).astype(F32)
        return won


class Played(NamedTuple):
    """What is kept of a batch. The first fields run over decisions, and the rest over moves."""

    games: Array
    peasant: Array
    stake: Array
    trust: Array
    """Near 0 for a move made only to explore, and 1 for the policy's own."""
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
        self.lookups = kernels.build_lookups()
        self.player = Learner(MOVE_SLOTS + TABLE_SLOTS, PLAYER, rng)
        self.critic = Learner(OPEN_SLOTS, CRITIC, rng)

    def train(
        self, batch: int, rates: tuple[float, float], entropy_bonus: float, share: float
    ) -> Array:
        """Play and learn one batch, at the player's and the critic's rates. Returns figures.

        `share` of the reward is the score; the rest is for winning.
        """
        rng = np.random.default_rng([self.seed, batch])
        games = Games(self.lookups, shuffled_packs(BATCH, rng))
        played = self._play(games, rng)
        outputs = self.critic.forward(played.opened)
        chances = sigmoid(outputs[-1][:, 0])
        scores = 2 * chances - 1 + outputs[-1][:, 1]
        won, stake = games.landlord_won, played.stake
        scored = (2 * won - 1) * 2.0 ** games.records[:, BOMBS]
        chance_after, chance_before = kernels.lambda_returns(
            played.games, chances, played.trust, won, DECAY
        )
        # The networks count in the stake as it stands, and a game's score in the first stake.
        score_after, score_before = (
            returns / stake
            for returns in kernels.lambda_returns(
                played.games, scores * stake, played.trust, scored, DECAY
            )
        )
        bonus_error = outputs[-1][:, 1] - (score_before - (2 * chance_before - 1))
        slope = np.stack([chances - chance_before, CRITIC_BONUS_WEIGHT * bonus_error], axis=1)
        self.critic.learn(played.opened, outputs, slope, rates[1])
        side = np.where(played.peasant, -1, 1)
        gain = share * (score_after - scores) / 2 + (1 - share) * (chance_after - chances)
        chance = played.peasant + side * chance_after
        bonus = side * score_after - (2 * chance - 1)
        entropy = self._teach_player(played, side * gain, chance, bonus, rates[0], entropy_bonus)
        error = np.mean((chances - won[played.games]) ** 2)
        return np.array([won.mean(), games.records[:, BOMBS].mean(), error, entropy])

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
                    stake=2.0 ** games.records[c.games, BOMBS],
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
        self,
        played: Played,
        gain: Array,
        chance: Array,
        bonus: Array,
        rate: float,
        entropy_bonus: float,
    ) -> float:
        owners, shared = played.owners, (played.tables, played.owners)
        policy = played.policy / np.bincount(owners, played.policy)[owners]
        surprise = -np.log(policy)
        entropy = np.bincount(owners, policy * surprise)
        outputs = self.player.forward(played.moves, shared)
        slope = np.empty_like(outputs[-1])
        slope[:, 0] = (played.trust * gain)[owners] * (policy - played.taken)
        slope[:, 0] += entropy_bonus * policy * (entropy[owners] - surprise)
        slope[:, 1] = CHANCE_WEIGHT * played.taken * (sigmoid(outputs[-1][:, 1]) - chance[owners])
        slope[:, 2] = BONUS_WEIGHT * played.taken * (outputs[-1][:, 2] - bonus[owners])
        self.player.learn(played.moves, outputs, slope, rate, shared)
        return float(entropy.mean())
