"""The basic-strategy chart: its cells, and what they can say."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from msgspec import Struct

from cardhall.blackjack.hand import VALUES, Move, total
from cardhall.blackjack.legality import Question
from cardhall.blackjack.rules import BlackjackRules
from cardhall.blackjack.view import BlackjackView

Kind = Literal["hard", "soft", "pair"]
ACE_LAST = (*range(2, 11), 1)
_LETTERS = {Move.HIT: "H", Move.STAND: "S", Move.DOUBLE: "D", Move.SPLIT: "P", Move.SURRENDER: "R"}


class Cell(NamedTuple):
    kind: Kind
    total: int
    """For a pair, the value of one card. An ace is 1, here and in `up`."""
    up: int


class ChartMove(NamedTuple):
    best: Move
    otherwise: Move | None = None
    """The move to make where `best` is to double or surrender, and that is not allowed."""

    @property
    def code(self) -> str:
        """H, S, P, D (or else hit), Ds, Dp, Rh, Rs or Rp."""
        if self.otherwise is None or self == (Move.DOUBLE, Move.HIT):
            return _LETTERS[self.best]
        return _LETTERS[self.best] + _LETTERS[self.otherwise].lower()


class Chart(Struct, frozen=True):
    cells: Mapping[Cell, ChartMove]
    """Row by row, as printed: hard totals, soft totals, then pairs; up cards from 2 to the ace."""


def rows(rules: BlackjackRules) -> list[tuple[Kind, int]]:
    """Every kind of two-card hand that has a decision. Pairs that cannot split go by total."""
    splits = rules.player.max_hands > 1
    soft_21 = rules.player.hit_soft_21 and not rules.naturals
    totals: dict[Kind, range | tuple[int, ...]] = {
        "hard": range(5, 20) if splits else range(4, 21),
        "soft": range(13 if splits else 12, 22 if soft_21 else 21),
        "pair": ACE_LAST if splits else (),
    }
    return [(kind, points) for kind, each in totals.items() for points in each]


def situation(view: BlackjackView) -> Cell:
    """The hand that the view's decision is about, whether or not the chart has a row for it."""
    assert view.decision is not None
    cards = [
        card for card in view.seats[view.decision.seat].hands[view.decision.hand].cards if card
    ]
    up = VALUES[view.showing[0].rank]
    if Move.SPLIT in view.legal_moves:
        return Cell("pair", VALUES[cards[0].rank], up)
    points, soft = total(cards)
    return Cell("soft" if soft else "hard", points, up)


def cell_of(view: BlackjackView) -> Cell | None:
    """The cell for the view's own decision on how to play, if the chart has one."""
    if not view.answers or view.decision is None or view.decision.question is not Question.PLAY:
        return None
    cell = situation(view)
    return cell if cell[:2] in rows(view.rules) else None


def card_name(value: int) -> str:
    return "A" if value == 1 else str(value)
