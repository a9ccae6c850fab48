"""Practice hands for the strategy chart, most often those that the player gets wrong."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import permutations
from random import Random

from msgspec.structs import replace

from cardhall.blackjack.chart import Cell, Chart, Column
from cardhall.blackjack.events import Dealt, RoundState, Stake
from cardhall.blackjack.hand import VALUES, Move, Total, total
from cardhall.blackjack.legality import Decision, Question, surrender_comes_first
from cardhall.blackjack.rules import BlackjackRules
from cardhall.blackjack.view import BlackjackView, look
from cardhall.cards import Card, shuffled
from cardhall.game import Deal
from cardhall.language import Phrase
from cardhall.money import CHIP

# The share of hands that come from the player's weak cells, once there are a few of those.
WEAK_SHARE = 0.7
# Right answers in a row after which a missed cell counts as learnt.
LEARNT = 2


def cells_of_habits(habits: Iterable[tuple[Phrase, int]], chart: Chart) -> Counter[Cell]:
    """How often each cell was misplayed at the table, from the review's words for the mistakes."""
    counts: Counter[Cell] = Counter()
    for habit, times in habits:
        values = habit.values
        held = values.get("total") or values.get("card") or 0
        up = values.get("up", 1)
        if isinstance(up, Phrase):
            up = (up.values["total"], up.key.endswith("soft"))
        name = (habit.key.rpartition("_")[2], 1 if held == "A" else int(str(held)), up)
        counts.update({cell: times for cell in chart.cells if cell == name})
    return counts


def choose(
    chart: Chart,
    missed: Mapping[Cell, int],
    streaks: Mapping[Cell, int],
    last: Cell | None,
    rng: Random,
) -> Cell:
    """A weak cell if the lot falls that way; else any, the less practised the likelier."""
    cells = [cell for cell in chart.cells if cell != last]
    weak = [cell for cell in cells if missed.get(cell) and streaks.get(cell, 0) < LEARNT]
    if weak and rng.random() < WEAK_SHARE * min(len(weak), 3) / 3:
        return rng.choices(weak, [missed[cell] for cell in weak])[0]
    return rng.choices(cells, [0.3 ** min(streaks.get(cell, 0), 4) for cell in cells])[0]


def situation(rules: BlackjackRules, cell: Cell, rng: Random) -> BlackjackView:
    """The player's and the dealer's cards for a cell, with every opening move of the table."""
    deck = shuffled(rules.deck, rng)
    first, second = next(hand for hand in permutations(deck, 2) if _fits(rules, cell, *hand))
    rest = [card for card in deck if card not in (first, second)]
    up, hole = next(hand for hand in permutations(rest, 2) if _shows(cell.up, *hand))
    cloth = RoundState([Stake(rules.stakes.min * CHIP)])
    for seat, card in ((0, first), (None, up), (0, second), (None, hole)):
        cloth.take(Dealt(seat, 0, card))
    view = look(Deal(rules, ()), cloth, Decision(0, 0, Question.PLAY), 0, reveal=False)
    if surrender_comes_first(rules, VALUES[up.rank]):
        # At the table this is a question of its own. The chart has one answer for both.
        view = replace(view, answers={**view.answers, Move.SURRENDER: None})
    return view


def _shows(column: Column, up: Card, hole: Card) -> bool:
    return column == (total((up, hole)) if isinstance(column, Total) else VALUES[up.rank])


def _fits(rules: BlackjackRules, cell: Cell, first: Card, second: Card) -> bool:
    if rules.player.max_hands > 1 and VALUES[first.rank] == VALUES[second.rank]:
        return (cell.kind, cell.total) == ("pair", VALUES[first.rank])
    return cell.kind != "pair" and total((first, second)) == (cell.total, cell.kind == "soft")
