"""The basic-strategy chart: its cells, and what they can say."""

from collections.abc import Mapping, Sequence
from itertools import groupby, takewhile
from typing import Literal, NamedTuple

from msgspec import Struct

from cardhall.blackjack.engine.hand import VALUES, Move, Total, total
from cardhall.blackjack.engine.legality import Question
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.view import BlackjackView
from cardhall.core.language import Phrase

Kind = Literal["hard", "soft", "pair"]
Column = int | Total
"""The up card's value; or the dealer's total, where the hole card is exposed."""
ACE_LAST = (*range(2, 11), 1)
_LETTERS = {Move.HIT: "H", Move.STAND: "S", Move.DOUBLE: "D", Move.SPLIT: "P", Move.SURRENDER: "R"}


class Cell(NamedTuple):
    kind: Kind
    total: int
    """For a pair, the value of one card. An ace is 1, here and in `up`."""
    up: Column

    @property
    def row_name(self) -> str:
        """As JSON has it: "12", or "A" for a pair."""
        return card_name(self.total) if self.kind == "pair" else str(self.total)

    @property
    def up_name(self) -> str:
        """As JSON has it: "3", "A", or "soft 14" where the hole card is exposed."""
        kind, name = column_kind(self.up), column_name(self.up)
        return name if kind == "up" else f"{kind} {name}"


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
    """Row by row, as printed: hard totals, soft totals, then pairs."""

    def column_groups(self, most: int = 99) -> list[list[Column]]:
        """The columns of each grid: the up cards; or the dealer's hard totals, then the soft.

        A group of more than `most` is halved.
        """
        groups = []
        for _, alike in groupby(self._columns(), column_kind):
            half = len(group := list(alike)) // 2
            groups += [group] if len(group) <= most else [group[:half], group[half:]]
        return groups

    def totals(self, kind: Kind) -> list[int]:
        up = next(iter(self.cells)).up
        every = ACE_LAST if kind == "pair" else range(4, 22)
        return [points for points in every if Cell(kind, points, up) in self.cells]

    def bands(self, kind: Kind, ups: Sequence[Column]) -> list[list[int]]:
        """The totals, with those together that follow each other and are played alike."""

        def moves(points: int) -> object:
            return points if kind == "pair" else [self.cells[Cell(kind, points, up)] for up in ups]

        return [list(alike) for _, alike in groupby(self.totals(kind), moves)]

    def _columns(self) -> list[Column]:
        row = next(iter(self.cells))[:2]
        return [cell.up for cell in takewhile(lambda cell: cell[:2] == row, self.cells)]


def columns(rules: BlackjackRules) -> list[Column]:
    if not rules.exposed:
        return [*ACE_LAST]
    soft = range(12, 21 if rules.naturals else 22)
    return [*(Total(n, False) for n in range(4, 21)), *(Total(n, True) for n in soft)]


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
    up = view.dealer.total if view.rules.exposed else VALUES[view.showing[0].rank]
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


def cautions(rules: BlackjackRules) -> list[Phrase]:
    """What the best play depends on at this table, and the chart does not show."""
    player, payout = rules.player, rules.payout
    applies = {
        "long_hands": payout.by_size,
        "bonuses": bool(payout.bonuses),
        "house_stakes": player.free_splits and player.max_hands > 1,
        "rescue": player.rescue and player.double != "none",
    }
    return [Phrase(f"odds.chart.{name}") for name, wanted in applies.items() if wanted]


def column_kind(column: Column) -> Literal["up", "hard", "soft"]:
    return "up" if isinstance(column, int) else "soft" if column.soft else "hard"


def column_name(column: Column) -> str:
    """Within a group of columns of one kind."""
    return card_name(column) if isinstance(column, int) else str(column.points)


def column_words(column: Column) -> str | Phrase:
    """In a sentence: "9", or "soft 14"."""
    if isinstance(column, int):
        return card_name(column)
    return Phrase(f"odds.total.{column_kind(column)}", total=column.points)


def cell_words(cell: Cell) -> Phrase:
    """Such as "soft 18 against 9"."""
    held = card_name(cell.total) if cell.kind == "pair" else cell.total
    return Phrase(f"drills.cell.{cell.kind}", total=held, up=column_words(cell.up))


def card_name(value: int) -> str:
    return "A" if value == 1 else str(value)
