"""Plays a batch of games, and finds what the networks should learn from it.

The *player* scores each move from one seat's view, with three outputs: a preference, trained by
policy gradient, the chance to win, and the *bonus*, which is what bombs add to a result of 1 or -1.
The *critic* sees all hands and judges every likely move, made or not, which takes the luck of the
deal and of the choice out of that gradient.
"""

from typing import NamedTuple

import numpy as np

from cardhall.doudizhu.bots.features import MOVE_SLOTS, TABLE_SLOTS, TURN
from cardhall.doudizhu.bots.network import PLAYER_OUTPUTS, Array, sigmoid
from cardhall.doudizhu.training import kernels
from cardhall.doudizhu.training.games import Deals, Games
from cardhall.doudizhu.training.kernels import OPEN_SLOTS
from cardhall.doudizhu.training.learner import Learner
from cardhall.doudizhu.training.moves import build_lookups

THREADS = 2
"""Each plays its own part of a batch. The result does not depend on how many cores there are."""
SCORE_SHARE = 0.9
"""How much of the reward is the score. The rest is for winning."""
EXPLORE = 0.015
"""How often a move is drawn blindly, so that the critic learns what follows bad moves too."""
DECAY = 0.78
"""λ: how far a move is judged by what followed rather than by the critic."""
CHANCE_WEIGHT, BONUS_WEIGHT = 0.4, 0.03
CRITIC_BONUS_WEIGHT = 0.3
JUDGED, LEAST_JUDGED = 8, 0.01
"""A move that is not made is judged so many times as often as it is made, and at least so often."""
SURE_SAMPLE = 0.3
"""The share of decisions with one likely move that are learned from: they teach only chances."""
MOST_ERROR = 4
"""In stakes. A run of bombs would otherwise outweigh a whole batch."""
# The width of each network's layers.
PLAYER = (256, 128, 64, PLAYER_OUTPUTS)
CRITIC = (256, 128, 64, 2)


class Played(NamedTuple):
    """What is kept of a batch. The first fields run over decisions, and the rest over moves."""

    games: Array
    hands: Array
    records: Array
    trust: Array
    """Near 0 for a move made only to explore, and 1 for the policy's own."""
    tables: Array
    owners: Array
    found: Array
    moves: Array
    policy: Array
    kept_share: Array
    """How often such a move is kept."""
    taken: Array


class Trainer:
    def __init__(self, rng: np.random.Generator) -> None:
        lookups = build_lookups()
        self.lookups = [lookups._replace(splits=lookups.splits.copy()) for _ in range(THREADS)]
        self.player = Learner(MOVE_SLOTS + TABLE_SLOTS, PLAYER, rng, THREADS)
        self.critic = Learner(OPEN_SLOTS, CRITIC, rng, THREADS)

    def study(
        self, thread: int, deals: Deals, rng: np.random.Generator, entropy_bonus: float
    ) -> Array:
        """Play the deals, and leave both networks' gradients for their next step.

        Returns figures for the report.
        """
        games = Games.start(self.lookups[thread], deals)
        played = self._play(games, rng)
        owners, taken = played.owners, played.taken
        # Each move that was kept also stands for those like it that were not.
        policy = played.policy / played.kept_share
        policy /= np.bincount(owners, policy)[owners]
        here = Games(games.lookups, played.hands, played.records)
        outputs, backward = self.critic.learn(thread, here.opened())
        # Values have two rows: the landlord's chance, and its score in the game's first stake.
        own, values = values_of(here, outputs), np.zeros((2, len(owners)))
        tried = Games(games.lookups, *(array[owners[~taken]] for array in here[1:]))
        rows = tried.opened(played.found[~taken])
        values[:, ~taken] = values_of(tried, self.critic.forward(rows))
        surprise, target = np.empty_like(own), np.empty_like(own)
        for n, results in enumerate(values_of(games, np.zeros((len(games.hands), 2)))):
            others = np.bincount(owners, policy * values[n])
            values[n, taken], surprise[n], target[n] = kernels.look_back(
                played.games, own[n], others, policy[taken], played.trust, results, DECAY
            )
        stakes, scales = here.stakes, here.scales
        errors = outputs[:, 1] - bonuses(target, stakes, scales)
        slope = np.stack([own[0] - target[0], CRITIC_BONUS_WEIGHT * clipped(errors)], axis=1)
        backward(slope)

        # From here on, values are for the side that moves.
        side = np.where(played.records[:, TURN], -1, 1)
        weights = side * np.array(
            [np.full(len(side), 1 - SCORE_SHARE), SCORE_SHARE / 2 / stakes / scales]
        )
        worth = (weights[:, owners] * values).sum(axis=0)
        edge = clipped(worth - np.bincount(owners, policy * worth)[owners])
        luck = played.trust * clipped((weights * surprise).sum(axis=0))
        information = -np.log(played.policy)
        entropy = np.bincount(owners, policy * information)
        push = policy * (edge + entropy_bonus * (information - entropy[owners]))
        push += luck[owners] * (taken - policy)
        values[:, taken] += surprise
        chance = 0.5 + side[owners] * (values[0] - 0.5)
        bonus = side[owners] * bonuses(values, stakes[owners], scales[owners])
        self._teach_player(thread, played, rng, np.stack([push, chance, bonus], axis=1))
        error = np.mean((own[0] - games.landlord_won[played.games]) ** 2)
        return np.array([games.landlord_won.mean(), error, entropy.mean()])

    def _play(self, games: Games, rng: np.random.Generator) -> Played:
        steps, decided = [], 0
        for c in games.decisions():
            logits = self.player.forward(c.moves, (c.tables, c.owners))[:, 0].copy()
            policy, rows = kernels.pick(logits, c.starts, rng.random(len(c.games)), EXPLORE)
            taken = np.zeros(len(policy), bool)
            taken[rows] = True
            judged = np.clip(JUDGED * policy, LEAST_JUDGED, 1)
            kept = np.flatnonzero(taken | (rng.random(len(policy)) < judged))
            drawn = (1 - EXPLORE) * policy + EXPLORE / np.diff(c.starts)[c.owners]
            steps.append(
                Played(
                    games=c.games,
                    hands=games.hands[c.games],
                    records=games.records[c.games],
                    trust=np.minimum(1, policy[rows] / drawn[rows]),
                    tables=c.tables,
                    owners=c.owners[kept] + decided,
                    found=c.found[kept],
                    moves=c.moves[kept],
                    policy=policy[kept],
                    kept_share=1 - ((1 - judged) * (1 - drawn))[kept],
                    taken=taken[kept],
                )
            )
            decided += len(c.games)
            games.move(c, rows)
        return Played(*map(np.concatenate, zip(*steps, strict=True)))

    def _teach_player(
        self, thread: int, played: Played, rng: np.random.Generator, lessons: Array
    ) -> None:
        """`lessons` has for each move a push to its preference, its chance, and its bonus."""
        counts = np.bincount(played.owners)
        decisions = (counts > 1) | (rng.random(len(counts)) < SURE_SAMPLE)
        kept = decisions[played.owners]
        shared = played.tables[decisions], (decisions.cumsum() - 1)[played.owners[kept]]
        moves, (push, chance, bonus) = played.moves[kept], lessons[kept].T
        outputs, backward = self.player.learn(thread, moves, shared)
        _, odds, guess = outputs.T
        errors = CHANCE_WEIGHT * (sigmoid(odds) - chance), BONUS_WEIGHT * clipped(guess - bonus)
        backward(np.stack([-push, *errors], axis=1))


def values_of(games: Games, outputs: Array) -> Array:
    """The landlord's chances and scores: the critic's, or the result of a game that is over."""
    over = games.over
    chances = np.where(over, games.landlord_won, sigmoid(outputs[:, 0]))
    return np.array(
        [chances, (2 * chances - 1 + ~over * outputs[:, 1] * games.scales) * games.stakes]
    )


def bonuses(values: Array, stakes: Array, scales: Array) -> Array:
    """As the networks give them: in the stake as it stands, and scaled."""
    return np.asarray((values[1] / stakes - (2 * values[0] - 1)) / scales)


def clipped(errors: Array) -> Array:
    return np.asarray(np.clip(errors, -MOST_ERROR, MOST_ERROR))
