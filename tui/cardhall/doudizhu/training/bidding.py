"""Teaches the bidder by self-play, with the critic's estimate in place of playing the cards.

On each deal it weighs every way that the bidding could go. One of those is then played.
"""

from collections.abc import Iterator

import numpy as np

from cardhall.doudizhu.bots import bidder
from cardhall.doudizhu.bots.before import before
from cardhall.doudizhu.bots.bidder import CAUTION, describe_question
from cardhall.doudizhu.bots.features import (
    ACCEPTED,
    HAND_SLOTS,
    OPENED,
    QUESTION_SLOTS,
    UNSHUFFLED,
    WILD,
    variant,
)
from cardhall.doudizhu.bots.network import BIDDER_OUTPUTS, OPEN_RESULT, RESULT, Array
from cardhall.doudizhu.bots.position import LANDLORD
from cardhall.doudizhu.engine.bidding import SEATS, bid_moves, last_bidder, next_bidder, open_bids
from cardhall.doudizhu.engine.events import HAND
from cardhall.doudizhu.engine.rules import Bidding, DouDizhuRules
from cardhall.doudizhu.engine.scoring import stake_of
from cardhall.doudizhu.training import kernels
from cardhall.doudizhu.training.games import Deals, Games
from cardhall.doudizhu.training.learner import Learner
from cardhall.doudizhu.training.selfplay import Trainer, values_of

BIDDER = (128, 64, 64, BIDDER_OUTPUTS)
TEMPERATURE = 0.3
"""Players are taken to choose a bid that is this many points worse 1/e as often."""
BID_WEIGHT = 0.05
"""Bids are many and count in points, so their errors would outweigh those of the doubles."""
STYLES = (Bidding(style="points"), Bidding(style="grab"))
ASKED_SHARE = 0.6
"""The share of tables that have doubling, and of those that have open hands."""
RASH_SHARE = 0.1
"""How often a hand is opened whatever it holds, so that the cost is learned for all hands."""

Bids = tuple[int, ...]


def auctions(rules: Bidding, bids: Bids = ()) -> Iterator[Bids]:
    """Every list of bids that can be spoken, each before those that continue it."""
    yield bids
    if next_bidder(rules, bids) is not None:
        for move in open_bids(rules, bids):
            yield from auctions(rules, (*bids, bid_moves(rules, bids).index(move)))


class BidTrainer:
    def __init__(self, trainer: Trainer, rng: np.random.Generator) -> None:
        self._trainer = trainer
        self.bidder = Learner(QUESTION_SLOTS + HAND_SLOTS, BIDDER, rng)

    def study(self, rules: Bidding, deals: Deals, rng: np.random.Generator) -> Deals:
        """Bid on the deals, and leave the gradient for the bidder's next step.

        Returns them ready to be played, with the landlord's cards first.
        """
        count = len(deals.packs)
        dealt, kitty = np.hsplit(deals.packs, [SEATS * HAND])
        packs = [np.hstack([np.roll(dealt, -HAND * seat, axis=1), kitty]) for seat in range(SEATS)]
        turned = Deals(np.concatenate(packs), np.tile(deals.before, (SEATS, 1)))
        results = self._results(turned)
        endings = self._teach_bids(rules, deals, results.reshape(SEATS, count))
        # The square root draws rare endings more often.
        weights = np.array([reach / reach.mean() ** 0.5 for reach in endings.values()])
        drawn = np.argmax(np.log(weights) + rng.gumbel(size=weights.shape), axis=0)
        bids = [[*endings][n] for n in drawn]
        rows = count * np.array([last_bidder(said) for said in bids]) + np.arange(count)
        return self._teach_answers(rules, turned.part(rows), bids, results[rows], rng)

    def _results(self, deals: Deals) -> Array:
        """The landlord's, as the critic judges them and the networks scale them."""
        games = Games.start(self._trainer.lookups[0], deals)
        scores = values_of(games, self._trainer.critic.forward(games.opened()))[1]
        return np.asarray(scores / games.scales)

    def _teach_bids(self, rules: Bidding, deals: Deals, results: Array) -> dict[Bids, Array]:
        """Returns how likely each deal is to reach each ending that has a landlord."""
        count, games = len(deals.packs), Games.start(self._trainer.lookups[0], deals)
        seats = {bids: next_bidder(rules, bids) for bids in auctions(rules)}
        asked = {bids: seat for bids, seat in seats.items() if seat is not None}
        questions = np.array([describe_question(rules, bids) for bids in asked], np.uint8)
        rows = np.tile(questions, (count, 1))
        rows[:, bidder.VARIANT_SLOT] = _variants(deals).repeat(len(asked))
        owners = (SEATS * np.arange(count)[:, None] + [*asked.values()]).ravel()
        hands = (1 << 4 * deals.packs[:, : SEATS * HAND]).reshape(-1, HAND).sum(axis=1)
        outputs, backward = self.bidder.learn(0, rows, (_described(hands, 0 * hands), owners))
        slope = np.zeros_like(outputs)
        scores, slopes = (
            dict(zip(asked, array.reshape(count, len(asked), -1).swapaxes(0, 1), strict=True))
            for array in (outputs, slope)
        )
        endings, scales = {}, games.scales
        risks = CAUTION * np.arange(RESULT)[:, None] ** 2 * (rules.style == "points") / scales

        def value(bids: Bids, reach: Array) -> Array:
            """Each seat's expected score on each deal."""
            total = np.zeros((SEATS, count))
            if bids in asked:
                choices = [bid for bid in range(RESULT) if (*bids, bid) in seats]
                own = scores[bids][:, choices].T - risks[choices]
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
                total -= stake.total * results[landlord]
                total[landlord] *= 1 - SEATS
            return total

        value((), np.ones(count))
        backward(slope * BID_WEIGHT)
        return endings

    def _teach_answers(
        self,
        rules: Bidding,
        deals: Deals,
        bids: list[Bids],
        hidden: Array,
        rng: np.random.Generator,
    ) -> Deals:
        """Teach each role its side's result, and let it answer. `hidden` is the landlord's."""
        count, wilds, kitty = len(bids), deals.before[:, WILD], np.sort(deals.packs[:, -SEATS:])
        hands = Games.start(self._trainer.lookups[0], deals).hands
        deals.before[:, OPENED] = ACCEPTED
        results = np.stack([hidden, self._results(deals)], axis=1)
        doubling, opening = rng.random((2, count)) < ASKED_SHARE
        doubles, lessons = np.zeros((count, SEATS), bool), []
        for place, role in enumerate((1, 2, LANDLORD)):
            # Peasants are taught even where they are not asked.
            heard = (
                made[1 : 1 + place] if asked or role != LANDLORD else None
                for made, asked in zip(doubles.tolist(), doubling, strict=True)
            )
            rows = np.array(
                [describe_question(rules, *said) for said in zip(bids, heard, strict=True)],
                np.uint8,
            )
            rows[:, bidder.VARIANT_SLOT], rows[:, bidder.KITTY_SLOTS] = _variants(deals), kitty + 1
            wild_kitty = (1 << 4 * kitty == wilds[:, None]).sum(axis=1)
            rows[:, bidder.WILD_KITTY_SLOT] = (1 + wild_kitty) * (wilds > 0)
            shared = _described(hands[:, role].copy(), wilds.copy()), np.arange(count)
            outputs, backward = self.bidder.learn(0, rows, shared)
            doubles[:, role] = outputs[:, RESULT] + rng.logistic(0, TEMPERATURE / 2, count) > 0
            lessons.append((role, outputs, backward))
        for role, expected, backward in lessons:
            slope = np.zeros_like(expected)
            if role == LANDLORD:
                slope[:, RESULT:] = expected[:, RESULT:] - results
            else:
                # A peasant's double counts twice in the games that the landlord goes on to double.
                slope[:, RESULT] = (1 + doubles[:, LANDLORD]) / 2 * (expected[:, RESULT] + hidden)
            backward(slope)
        gain = 2 * outputs[:, OPEN_RESULT] - outputs[:, RESULT]
        opens = (gain + rng.logistic(0, TEMPERATURE / 2, count) > 0) | (
            rng.random(count) < RASH_SHARE
        )
        for n, said in enumerate(bids):
            answers = doubles[n].tolist() if doubling[n] else (None,) * SEATS
            opened = bool(opens[n]) if opening[n] else None
            deals.before[n, :WILD] = before(rules, said, answers, opened)[:WILD]
        return deals


def _variants(deals: Deals) -> Array:
    return np.array([*map(variant, deals.before[:, WILD], deals.before[:, UNSHUFFLED])])


def _described(hands: Array, wilds: Array) -> Array:
    rows = np.empty((len(hands), HAND_SLOTS), np.uint8)
    kernels.describe_hands(hands, wilds, rows)
    return rows
