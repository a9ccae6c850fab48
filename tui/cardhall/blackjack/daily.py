"""The daily deal: hands that take some thought, scored by what the moves cost."""

from collections.abc import Callable, Sequence

from cardhall.blackjack.chart import Cell, cell_of
from cardhall.blackjack.coach.review import review
from cardhall.blackjack.engine.round import BlackjackRound
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.core.cards import Card, format_cards
from cardhall.core.game import DailyHand, Standard
from cardhall.core.money import CHIP

HANDS, BET = 10, 100
# More than four split hands and the dealer can use.
CARDS = 90
# How many hands of each kind, and the totals that are worth asking about.
_WANTED = {"hard": (4, range(9, 17)), "soft": (3, range(13, 20)), "pair": (3, range(1, 10))}


def choose_hands(rules: BlackjackRules, shuffle: Callable[[], list[Card]]) -> list[DailyHand]:
    """Each has a shoe of its own, so that no move changes the cards of a later hand."""
    found: dict[Cell, DailyHand] = {}
    while len(found) < HANDS:
        hand = DailyHand(format_cards(shuffle()[:CARDS]), (BET,))
        round_ = BlackjackRound(hand.deal(rules))
        if "decline" in round_.legal_moves():
            round_.apply("decline")
        if cell := cell_of(round_.view(0)):
            most, totals = _WANTED[cell.kind]
            if cell.total in totals and sum(other.kind == cell.kind for other in found) < most:
                found.setdefault(cell, hand)
    return list(found.values())


def score(rules: BlackjackRules, hand: DailyHand, moves: Sequence[str]) -> int:
    verdicts = review(hand.deal(rules), moves, hand.seat, Standard()).verdicts
    return -sum(max(round(verdict.cost * CHIP), 1) for verdict in verdicts if verdict.cost)
