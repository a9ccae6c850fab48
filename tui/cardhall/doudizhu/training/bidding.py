"""Teaches the bidder by self-play, with the critic's estimate in place of playing the cards.

On each deal it weighs every way that the bidding could go, in both styles.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cardhall.doudizhu.bots.bidder import KITTY_SLOTS, describe_question
from cardhall.doudizhu.bots.features import HAND_SLOTS, QUESTION_SLOTS
from cardhall.doudizhu.bots.network import BIDDER_OUTPUTS, ODDS, RESULT, Array, sigmoid
from cardhall.doudizhu.bots.position import LANDLORD
from cardhall.doudizhu.engine.bidding import SEATS, bid_moves, last_bidder, next_bidder, open_bids
from cardhall.doudizhu.engine.events import HAND
from cardhall.doudizhu.engine.rules import Bidding, DouDizhuRules
from cardhall.doudizhu.engine.scoring import stake_of
from cardhall.doudizhu.training import kernels
from cardhall.doudizhu.training.kernels import OPEN_SLOTS
from cardhall.doudizhu.training.learner import Learner
from cardhall.doudizhu.training.selfplay import Games, Trainer, shuffled_packs

DEALS = 256
"""In a batch."""
BIDDER = (128, 64, BIDDER_OUTPUTS)
TEMPERATURE = 0.3
"""Others are taken to choose a bid that is this many points worse 1/e as often."""
BID_WEIGHT = 0.05
"""Bids are many and count in points, so their errors would outweigh those of the doubles."""
STYLES = (Bidding(style="points"), Bidding(style="grab"))

Bids = tuple[int, ...]


class Deals(NamedTuple):
    """A batch as the critic judges it. The first three are by the landlord's seat, then by deal."""

    chances: Array
    results: Array
    """The landlord's, in stakes."""
    hands: Array
    """The slots of each role's hand."""
    kitty: Array


def auctions(rules: Bidding, bids: Bids = ()) -> Iterator[Bids]:
    """Every list of bids that can be spoken, each before those that continue it."""
    yield bids
    if next_bidder(rules, bids) is not None:
        for move in open_bids(rules, bids):
            yield from auctions(rules, (*bids, bid_moves(rules, bids).index(move)))


class BidTrainer:
    def __init__(self, trainer: Trainer) -> None:
        self._trainer, self._rng = trainer, np.random.default_rng([trainer.seed, 0, 1])
        self.bidder = Learner(QUESTION_SLOTS + HAND_SLOTS, BIDDER, self._rng)

    def train(self, batch: int, rate: float) -> None:
        packs = shuffled_packs(DEALS, self._rng)
        deals = self._judge(packs)
        rules = STYLES[batch % len(STYLES)]
        self._teach_doubles(rules, deals, self._teach_bids(rules, deals, rate), rate)

    def _judge(self, packs: Array) -> Deals:
        dealt, kitty = np.hsplit(packs, [SEATS * HAND])
        turned = [np.hstack([np.roll(dealt, -HAND * seat, axis=1), kitty]) for seat in range(SEATS)]
        games = Games(self._trainer.lookups, np.concatenate(turned))
        opened = np.empty((SEATS * DEALS, OPEN_SLOTS), np.uint8)
        hands = np.empty((SEATS * DEALS, SEATS, HAND_SLOTS), np.uint8)
        kernels.describe_deals(games.lookups, games.hands, games.records, opened, hands)
        odds, bonuses = self._trainer.critic.forward(opened)[-1].T.reshape(-1, SEATS, DEALS)
        chances, by_landlord = sigmoid(odds), hands.reshape(SEATS, DEALS, SEATS, HAND_SLOTS)
        return Deals(chances, 2 * chances - 1 + bonuses, by_landlord, np.sort(kitty))

    def _teach_bids(self, rules: Bidding, deals: Deals, rate: float) -> dict[Bids, Array]:
        """Returns how likely each deal is to reach each ending that has a landlord."""
        seats = {bids: next_bidder(rules, bids) for bids in auctions(rules)}
        asked = {bids: seat for bids, seat in seats.items() if seat is not None}
        rows = np.repeat(
            np.array([describe_question(rules, bids) for bids in asked], np.uint8), DEALS, axis=0
        )
        owners = np.concatenate([seat * DEALS + np.arange(DEALS) for seat in asked.values()])
        # A seat's 17 cards are the first peasant's, when the seat before it is the landlord.
        shared = (np.roll(deals.hands[:, :, 1], 1, axis=0).reshape(-1, HAND_SLOTS), owners)
        outputs = self.bidder.forward(rows, shared)
        slope = np.zeros_like(outputs[-1])
        scores, slopes = (
            dict(zip(asked, np.split(a, len(asked)), strict=True)) for a in (outputs[-1], slope)
        )
        endings = {}

        def value(bids: Bids, reach: Array) -> Array:
            """Each seat's expected score on each deal."""
            total = np.zeros((SEATS, DEALS))
            if bids in asked:
                choices = [bid for bid in range(RESULT) if (*bids, bid) in seats]
                own = scores[bids][:, choices].T
                odds = np.exp(np.maximum((own - own.max(axis=0)) / TEMPERATURE, -10))
                for bid, share in zip(choices, odds / odds.sum(axis=0), strict=True):
                    after = value((*bids, bid), reach * share)
                    error = scores[bids][:, bid] - after[asked[bids]]
                    slopes[bids][:, bid] = error * reach / reach.mean()
                    total += share * after
            elif (landlord := last_bidder(bids)) is not None:
                endings[bids] = reach
                stake = stake_of(
                    DouDizhuRules(bidding=rules), bids, (), open_hand=False, over=False
                )
                total -= stake.total * deals.results[landlord]
                total[landlord] *= 1 - SEATS
            return total

        value((), np.ones(DEALS))
        self.bidder.learn(rows, outputs, slope * BID_WEIGHT, rate, shared)
        return endings

    def _teach_doubles(
        self, rules: Bidding, deals: Deals, endings: dict[Bids, Array], rate: float
    ) -> None:
        """Teach each role its side's result, after one ending of each deal."""
        # The square root draws rare endings more often.
        weights = np.array([reach / reach.mean() ** 0.5 for reach in endings.values()])
        drawn = np.argmax(np.log(weights) + self._rng.gumbel(size=weights.shape), axis=0)
        bids = [[*endings][n] for n in drawn]
        games = np.array([last_bidder(said) for said in bids]), np.arange(DEALS)
        doubles: list[list[bool]] = [[] for _ in bids]
        asked = {}
        for role in (1, 2, LANDLORD):
            # The landlord may be asked to open at a table that has no doubling.
            heard = [None if role == LANDLORD and n % 4 == 0 else d for n, d in enumerate(doubles)]
            rows = np.array(
                [describe_question(rules, *said) for said in zip(bids, heard, strict=True)],
                np.uint8,
            )
            rows[:, KITTY_SLOTS] = deals.kitty + 1
            shared = (deals.hands[games][:, role], np.arange(DEALS))
            outputs = self.bidder.forward(rows, shared)
            expected = outputs[-1][:, RESULT]
            doubled = expected + self._rng.logistic(0, TEMPERATURE / 2, DEALS) > 0
            doubles = [[*made, bool(new)] for made, new in zip(doubles, doubled, strict=True)]
            asked[role] = rows, outputs, shared
        for role, (rows, outputs, shared) in asked.items():
            slope = np.zeros_like(outputs[-1])
            side = 1 if role == LANDLORD else -1
            # A peasant's double counts twice in the games that the landlord goes on to double.
            weight = 1 if role == LANDLORD else (1 + doubled) / 2
            slope[:, RESULT] = weight * (outputs[-1][:, RESULT] - side * deals.results[games])
            slope[:, ODDS] = (
                sigmoid(outputs[-1][:, ODDS]) - 0.5 - side * (deals.chances[games] - 0.5)
            )
            self.bidder.learn(rows, outputs, slope, rate, shared)
