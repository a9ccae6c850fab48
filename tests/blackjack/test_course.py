"""The course's lessons and exercises, without the screen."""

from random import Random

import pytest

from cardhall.blackjack.chart import Cell, cell_of
from cardhall.blackjack.coach import strategy_chart
from cardhall.blackjack.course import cells
from cardhall.cards import parse_cards
from cardhall.game import Deal
from tests.support import preset


@pytest.mark.parametrize("name", ["vegas-strip", "classic", "spanish-21", "double-exposure"])
def test_every_cell_of_the_chart_can_be_drilled(name):
    rules = preset(name, **({"player__surrender": "early"} if name == "vegas-strip" else {})).rules
    for cell, entry in strategy_chart(rules).cells.items():
        view = cells.situation(rules, cell, Random(1))
        assert (cell_of(view), entry.best in view.legal_moves) == (cell, True)
        assert set(view.showing) <= set(rules.deck)


def test_a_drill_has_the_cells_that_were_misplayed_at_the_table():
    chart = strategy_chart(preset().rules)
    hands = {
        "A 9 7 T": Cell("soft", 18, 9),
        "A 6 A T": Cell("pair", 1, 6),
        "T A 2 8": Cell("hard", 12, 1),
    }
    habits = []
    for cards in hands:
        record = Deal(preset(player__insurance=False).rules, parse_cards(cards + " T"), [10])
        habits.append((preset().game.review(record, ["stand"], 0).verdicts[0].habit, 1))
    missed = cells.cells_of_habits(habits, chart)
    assert set(missed) == set(hands.values())
    chosen = cells.choose(chart, list(chart.cells), 20, missed, {}, Random(1))
    assert len(set(chosen)) == 20 and set(missed) <= set(chosen)
