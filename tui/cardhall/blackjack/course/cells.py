"""Chooses cells of the chart to practise, and deals a hand for each."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import permutations
from random import Random

from msgspec.structs import replace

from cardhall.blackjack.chart import Cell, Chart, Column, column_kind
from cardhall.blackjack.engine.events import Dealt, RoundState, Stake
from cardhall.blackjack.engine.hand import VALUES, Move, Total, total
from cardhall.blackjack.engine.legality import Decision, Question, surrender_comes_first
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.view import BlackjackView, look
from cardhall.core.cards import Card, shuffled
from cardhall.core.game import Deal
from cardhall.core.language import Phrase
from cardhall.core.money import CHIP

# The share of a drill that comes from the player's weak cells, if there are enough of those.
WEAK_SHARE = 0.5
# How much likelier a cell is for lying next to one with another move.
_BORDER_WEIGHT = 6


def stored_name(cell: Cell) -> str:
    up = [cell.up] if isinstance(cell.up, int) else [column_kind(cell.up), cell.up.points]
    return " ".join(map(str, [cell.kind, cell.total, *up]))


def cells_of_habits(habits: Iterable[tuple[Phrase, int]], chart: Chart) -> Counter[Cell]:
    """How often each cell was misplayed at the table, from the review's words for the mistakes."""
    counts: Counter[Cell] = Counter()
    for habit, times in habits:
        name = read_habit(habit)
        counts.update({cell: times for cell in chart.cells if cell == name})
    return counts


def read_habit(habit: Phrase) -> tuple[str, int, Column]:
    """The kind of hand or of question, the total, and what the dealer shows."""
    values = habit.values
    held, up = values.get("total") or values.get("card") or 0, values.get("up", 1)
    column = (
        Total(int(str(up.values["total"])), up.key.endswith("soft"))
        if isinstance(up, Phrase)
        else int(str(up))
    )
    return habit.key.rpartition("_")[2], 1 if held == "A" else int(str(held)), column


def neighbours(chart: Chart, cell: Cell) -> list[Cell]:
    """The cells around it on the printed chart; those in its row and column come first."""
    totals = chart.totals(cell.kind)
    ups = next(group for group in chart.column_groups() if cell.up in group)
    y, x = totals.index(cell.total), ups.index(cell.up)
    steps = ((0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1))
    return [
        Cell(cell.kind, totals[y + down], ups[x + across])
        for down, across in steps
        if 0 <= y + down < len(totals) and 0 <= x + across < len(ups)
    ]


def choose(
    chart: Chart,
    among: Sequence[Cell],
    count: int,
    weak: Collection[Cell],
    streaks: Mapping[Cell, int],
    rng: Random,
) -> list[Cell]:
    """Some weak cells; then mostly those near a change of move, the less practised the likelier."""
    known = [cell for cell in among if cell in weak]
    chosen = rng.sample(known, min(len(known), round(count * WEAK_SHARE)))

    def lot(cell: Cell) -> float:
        best = chart.cells[cell].best
        border = any(chart.cells[other].best != best for other in neighbours(chart, cell))
        weight = (_BORDER_WEIGHT if border else 1) * 0.4 ** min(streaks.get(cell, 0), 4)
        return rng.expovariate(weight)

    chosen += sorted((cell for cell in among if cell not in chosen), key=lot)[: count - len(chosen)]
    return rng.sample(chosen, len(chosen))


def dealt(
    rules: BlackjackRules, cards: Sequence[Card], dealer: Sequence[Card], *, reveal: bool = False
) -> BlackjackView:
    """These cards on the cloth. Unless the dealer's are revealed, it is the player's turn."""
    cloth = RoundState([Stake(rules.stakes.min * CHIP)])
    for event in (*(Dealt(0, 0, c) for c in cards), *(Dealt(None, 0, c) for c in dealer)):
        cloth.take(event)
    return look(
        Deal(rules, ()), cloth, None if reveal else Decision(0, 0, Question.PLAY), 0, reveal
    )


def situation(rules: BlackjackRules, cell: Cell, rng: Random) -> BlackjackView:
    """The player's and the dealer's cards for a cell, with every opening move of the table."""
    deck = shuffled(rules.deck, rng)
    first, second = next(hand for hand in permutations(deck, 2) if _fits(rules, cell, *hand))
    up, hole = dealer_cards([card for card in deck if card not in (first, second)], cell.up)
    view = dealt(rules, (first, second), (up, hole))
    if surrender_comes_first(rules, VALUES[up.rank]):
        # At the table this is a question of its own. The chart has one answer for both.
        view = replace(view, answers={**view.answers, Move.SURRENDER: None})
    return view


def dealer_cards(deck: Sequence[Card], column: Column) -> tuple[Card, Card]:
    """The first up card and hole card in the deck that make the column."""
    return next(hand for hand in permutations(deck, 2) if _shows(column, *hand))


def _shows(column: Column, up: Card, hole: Card) -> bool:
    return column == (total((up, hole)) if isinstance(column, Total) else VALUES[up.rank])


def _fits(rules: BlackjackRules, cell: Cell, first: Card, second: Card) -> bool:
    if rules.player.max_hands > 1 and VALUES[first.rank] == VALUES[second.rank]:
        return (cell.kind, cell.total) == ("pair", VALUES[first.rank])
    return cell.kind != "pair" and total((first, second)) == (cell.total, cell.kind == "soft")
