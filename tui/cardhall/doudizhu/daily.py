"""The daily deal: a hand as the landlord and one as a peasant, scored against the expert."""

from collections.abc import Callable, Sequence
from random import Random

from cardhall.core.cards import Card, format_cards
from cardhall.core.game import DailyHand, Deal
from cardhall.doudizhu.advice import hints
from cardhall.doudizhu.engine.bidding import SEATS
from cardhall.doudizhu.engine.round import DouDizhuRound
from cardhall.doudizhu.engine.rules import DouDizhuRules


def choose_hands(
    rules: DouDizhuRules, shuffle: Callable[[], list[Card]], rng: Random
) -> list[DailyHand]:
    """The expert bids for everyone, so that all play for the same stake."""
    hands: list[DailyHand] = []
    for after_landlord in (0, rng.randrange(1, SEATS)):
        landlord = None
        while landlord is None:
            round_ = DouDizhuRound(Deal(rules, cards := shuffle()))
            while round_.turn is not None and (landlord := round_.view(None).landlord) is None:
                _expert_moves(round_)
        seat = (landlord + after_landlord) % SEATS
        hands.append(DailyHand(format_cards(cards), (0,) * SEATS, seat, tuple(round_.moves)))
    return hands


def score(rules: DouDizhuRules, hand: DailyHand, moves: Sequence[str]) -> int:
    own, experts = (_played_out(rules, hand, made) for made in (moves, hand.opening))
    return own - experts


def _played_out(rules: DouDizhuRules, hand: DailyHand, moves: Sequence[str]) -> int:
    round_ = DouDizhuRound(hand.deal(rules))
    for move in moves:
        round_.apply(move)
    while round_.turn is not None:
        _expert_moves(round_)
    return round_.net[hand.seat]


def _expert_moves(round_: DouDizhuRound) -> None:
    round_.apply(hints(round_.view(round_.turn), "expert")[0].move)
