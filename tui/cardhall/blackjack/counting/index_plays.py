"""Indices: the counts at which the best move is no longer the chart's."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from msgspec import Struct

from cardhall.blackjack.chart import Cell, situation
from cardhall.blackjack.engine.hand import VALUES, Move
from cardhall.blackjack.engine.legality import ANSWERS, Question
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.view import BlackjackView

ORDER = (Move.SURRENDER, Move.SPLIT, Move.DOUBLE, Move.STAND)
"""The order in which moves are considered. A hand that makes none of them hits."""


class IndexPlay(NamedTuple):
    cell: Cell
    at: int
    """The index."""
    above: Move
    """The move at the index or higher."""
    below: Move
    gain: float
    """What it adds to the chart for a round, with a flat bet of 1."""


class Choice(NamedTuple):
    """Whether to make one move, or go on to the next in `ORDER`."""

    move: Move
    usual: bool
    """Whether to make it without a count."""
    at: int | None = None
    rising: bool = True
    """It is made from the index up, and not below it."""

    def made(self, count: int | None) -> bool:
        return self.usual if count is None or self.at is None else (count >= self.at) == self.rising


class Indices(Struct, frozen=True):
    insurance: int | None = None
    """`None` where it is not offered, or never pays."""
    insurance_gain: float = 0.0
    plays: tuple[IndexPlay, ...] = ()
    """From the greatest gain down. A cell may have several: to surrender, and to stand."""
    choices: Mapping[Cell, tuple[Choice, ...]] = {}
    """Of each cell that has a play."""

    def insures(self, count: int) -> bool:
        return self.insurance is not None and count >= self.insurance

    def move(self, cell: Cell, count: int, legal_moves: Collection[Move]) -> Move | None:
        """The move that an index calls for; `None` where the chart stands."""
        if Move.HIT not in legal_moves and Move.DECLINE not in legal_moves:
            return None
        choices = self.choices.get(cell, ())
        counted = choose(choices, count, legal_moves)
        return None if counted is choose(choices, None, legal_moves) else counted

    def move_for(self, view: BlackjackView, count: int) -> Move | None:
        """As `move`, for any question. It leaves out the hands that no index is meant for."""
        assert view.decision is not None
        rules, question = view.rules, view.decision.question
        if question in (Question.INSURANCE, Question.EVEN_MONEY):
            return ANSWERS[question][0] if self.insures(count) else None
        hand = view.seats[view.decision.seat].hands[view.decision.hand]
        if hand.house_stake or (len(hand.cards) > 2 and not goes_by_totals(rules)):
            return None
        cell = situation(view)
        if question is Question.SURRENDER and rules.player.max_hands > 1:
            first, second = (VALUES[card.rank] for card in hand.cards if card)
            cell = Cell("pair", first, cell.up) if first == second else cell
        return self.move(cell, count, view.legal_moves)


def choose(choices: Collection[Choice], count: int | None, legal_moves: Collection[Move]) -> Move:
    made = (each.move for each in choices if each.move in legal_moves and each.made(count))
    return next(made, Move.HIT if Move.HIT in legal_moves else Move.DECLINE)


def goes_by_totals(rules: BlackjackRules) -> bool:
    """Whether a hand of many cards is worth the same as one of two. If not, it has no indices."""
    return not (rules.payout.by_size or rules.payout.bonuses)
