"""What a move is judged against."""

import pytest

from cardhall.blackjack.chart import Cell
from cardhall.blackjack.coach import advise
from cardhall.blackjack.coach.standards import chart_move, departure, standard_move
from cardhall.blackjack.counting.index_plays import Choice, Indices
from cardhall.blackjack.counting.systems import HI_LO, load_system
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.game import GAME
from cardhall.core.cards import parse_cards
from cardhall.core.game import Deal, Standard
from tests.support import deal, preset

VEGAS = preset().rules
# Twelve against a 3 is a hit by the chart, and a stand once the low cards have gone.
LOW_CARDS = parse_cards("2 3 4 5 6 " * 10)
TWELVE = Cell("hard", 12, 3)
INDICES = Indices(choices={TWELVE: (Choice(Move.STAND, usual=False, at=2),)})


def judged(move, kind):
    hand = Deal(VEGAS, parse_cards("T 3 2 T 9 9"), [100], seen=LOW_CARDS)
    return GAME.review(hand, [move], 0, Standard(kind, HI_LO, lambda rules: INDICES)).verdicts[0]


def test_the_charts_move_is_no_mistake_and_what_more_there_was_is_kept_apart():
    chart, perfect = judged("hit", "chart"), judged("hit", "perfect")
    assert (chart.best, chart.cost, chart.perfect) == ("hit", 0, "stand")
    assert (perfect.best, perfect.more) == ("stand", 0)
    assert chart.more == perfect.cost > 1


def test_a_counter_is_held_to_the_index():
    assert (judged("hit", "count").best, judged("stand", "count").cost) == ("stand", 0)
    assert judged("hit", "count").cost == judged("hit", "perfect").cost


def test_a_move_that_beats_the_chart_is_no_mistake_either():
    assert (judged("stand", "chart").cost, judged("stand", "chart").more) == (0, 0)


def test_a_mistake_costs_what_the_standards_move_was_worth():
    chart, perfect = judged("double", "chart"), judged("double", "perfect")
    assert chart.best == "hit"
    assert chart.cost + chart.more == pytest.approx(perfect.cost)


@pytest.mark.parametrize(
    ("table", "cards", "moves", "move"),
    [
        (preset(), "6 K 9 7", "", "surrender"),
        (preset(), "2 K 4 7 9", "hit", "hit"),
        (preset(), "A 6 2 7 5", "hit", "stand"),
        (preset(), "T A 9 7", "", "decline"),
        (preset(player__surrender="early"), "8 A 8 7", "", "surrender"),
        (preset(player__surrender="early"), "T K 9 7", "", "decline"),
        (preset(player__max_hands=2), "2 6 2 7 2", "split", "hit"),
        (preset("spanish-21"), "6 K 5 9 2", "double", "surrender"),
    ],
)
def test_the_chart_answers_every_question(table, cards, moves, move):
    assert chart_move(deal(table, cards, moves=moves).view(0)) == move


@pytest.mark.parametrize(
    ("cards", "moves", "seen", "said"),
    [
        ("T 3 2 T", [], LOW_CARDS, "The chart says Hit, but more tens are left: 36.7%, not 30.7%."),
        ("4 K 5 7 7", ["hit"], (), "The chart says Hit, but it does not see these very cards."),
        ("T 3 2 T", [], (), "None"),
    ],
)
def test_the_coach_says_why_it_departs_from_the_chart(cards, moves, seen, said):
    hand = GAME.start(Deal(VEGAS, parse_cards(cards), [10], seen=seen))
    for move in moves:
        hand.apply(move)
    assert str(departure(hand.view(0), advise(hand.view(0)))) == said


@pytest.mark.parametrize(("sevens", "move"), [("7h 7d", "stand"), ("7s 7c", "hit")])
def test_a_count_by_colour_judges_by_the_suits_that_were_seen(sevens, move):
    # From -12, the eleven low cards and the three on the table make 0, and each red 7 adds 1.
    seen = [*parse_cards(sevens), *LOW_CARDS[:11]]
    view = GAME.start(Deal(preset("european").rules, parse_cards("T 3 2 9"), [10], seen=seen)).view(
        0
    )
    assert standard_move(view, Standard("count", load_system("red-7"), lambda _: INDICES)) == move
