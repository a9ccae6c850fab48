import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from cardhall.blackjack import counting
from cardhall.blackjack.chart import Cell, cell_of
from cardhall.blackjack.coach import advise, house_edge, strategy_chart
from cardhall.blackjack.coach.advice import answer, described
from cardhall.blackjack.counting.systems import HI_LO
from cardhall.blackjack.course.cells import cells_of_habits
from cardhall.blackjack.engine.hand import Move, Total
from cardhall.blackjack.game import GAME
from cardhall.core.cards import DECK, parse_cards
from cardhall.core.game import Deal
from tests.blackjack.odds.tables import BUILT_IN, all_but, random_table, table, view_after

VEGAS = BUILT_IN["vegas-strip"]


def test_the_game_and_the_coach_load_without_numpy():
    code = "import sys, cardhall.blackjack.game; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_advice_counts_every_card_seen_and_no_hidden_one():
    rules, seen = table(decks=1, face_down=True), parse_cards("5 5 4")
    advice = [
        advise(
            view_after(rules, f"{a} T 7 {b} 6 {hole} 2", "hit", "stand", seen=seen, bets=[10, 10])
        )
        for a, b, hole in ("34T", "982", "A55")
    ]
    named = described(rules, *map(parse_cards, ("T 6", "7", "5 5 4 2")))
    assert advice == [answer(named)] * 3


def test_a_move_that_the_bankroll_cannot_cover_has_no_value():
    advice = advise(view_after(VEGAS, "8 6 8 T", bankrolls=[1500]))
    assert set(advice.values) == {Move.HIT, Move.STAND, Move.SURRENDER}
    assert advice.best is Move.STAND


def test_the_chances_of_busting_and_of_the_dealer_know_of_the_peek():
    rules = table(decks=1)
    seen = all_but(rules, parse_cards("T T 6 A A 7 7 T T"))
    advice = advise(view_after(rules, "T T 6 7", seen=seen))
    # The hole card is a 7 or a ten, so two of the five cards that can be drawn are aces.
    assert advice.bust == pytest.approx(3 / 5)
    assert advice.dealer == {"17": 0.5, "18": 0, "19": 0, "20": 0.5, "21": 0, "bust": 0}


def test_before_the_peek_the_dealer_may_have_a_natural():
    advice = advise(view_after(table(decks=1), "9 A 7 5"))
    assert advice.dealer["natural"] == pytest.approx(16 / 49)
    assert sum(advice.dealer.values()) == pytest.approx(1)
    assert advice.values == pytest.approx({Move.INSURE: (3 * 16 / 49 - 1) / 2, Move.DECLINE: 0})
    assert (advice.best, advice.bust) == (Move.DECLINE, None)


@pytest.mark.parametrize(("seen", "best"), [("2", Move.DECLINE), ("2 3", Move.INSURE)])
def test_insurance_is_right_only_above_a_third_of_tens(seen, best):
    assert advise(view_after(table(decks=1), "9 A 7 5", seen=parse_cards(seen))).best is best


@pytest.mark.parametrize("seed", range(6))
def test_a_shoe_that_runs_out_still_gets_advice(seed):
    rng = Random(seed)
    rules = random_table(rng, decks=1, free_draw="never", face_down=bool(seed % 2))
    for left in (0, 3, 6, 9, 20):
        cards = GAME.shuffle(rules, rng)
        discards = cards[left:]
        round_ = GAME.start(Deal(rules, cards, [10] * (1 + seed % 3), seen=discards))
        while round_.turn is not None:
            advice = advise(view := round_.view(round_.turn))
            assert set(advice.values) == set(view.legal_moves)
            assert all(-8 <= value <= 8 for value in advice.values.values())
            assert sum(advice.dealer.values()) == pytest.approx(1)
            assert min(advice.dealer.values()) >= 0
            round_.apply(rng.choice(view.legal_moves))


def test_once_the_discards_are_shuffled_in_the_hole_card_is_the_one_never_seen():
    rules, cards = table(decks=1), "2 9 3 8 4 2"
    seen = all_but(rules, parse_cards("2 9 3 8 4"))
    assert advise(view_after(rules, cards, "hit", "hit", seen=seen)).dealer["17"] == 1


def test_threads_get_the_answers_that_one_thread_gets():
    rng = Random(1)
    views = [view_after(random_table(rng), "4 9 4 7") for _ in range(12)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(advise, views)) == [advise(view) for view in views]


def test_the_chart_is_the_well_known_one_for_six_decks():
    cells = strategy_chart(VEGAS).cells
    rows = {
        ("hard", 9): "H D D D D H H H H H",
        ("hard", 11): "D D D D D D D D D H",
        ("hard", 12): "H H S S S H H H H H",
        ("hard", 15): "S S S S S H H H Rh H",
        ("hard", 16): "S S S S S H H Rh Rh Rh",
        ("soft", 13): "H H H D D H H H H H",
        ("soft", 18): "S Ds Ds Ds Ds S S H H H",
        ("pair", 4): "H H H P P H H H H H",
        ("pair", 9): "P P P P P S P P S S",
        ("pair", 1): "P P P P P P P P P P",
    }
    for row, codes in rows.items():
        assert " ".join(entry.code for cell, entry in cells.items() if cell[:2] == row) == codes


def test_the_chart_weighs_early_surrender_before_the_peek():
    cells = strategy_chart(table(surrender="early", max_hands=2)).cells
    assert cells[Cell("hard", 7, 1)].code == "Rh"
    assert cells[Cell("hard", 17, 1)].code == "Rs"
    assert cells[Cell("pair", 8, 10)].code == "Rp"


@pytest.mark.parametrize(
    ("preset", "cards", "moves", "cell"),
    [
        ("vegas-strip", "K 6 T 5", [], Cell("pair", 10, 6)),
        ("vegas-strip", "A 9 2 8 5", ["hit"], Cell("soft", 18, 9)),
        ("vegas-strip", "9 A 7 5", [], None),
        ("vegas-strip", "9 A 7 5", ["decline"], Cell("hard", 16, 1)),
        ("vegas-strip", "9 5 7 5 4", ["hit"], None),
        ("european", "8 6 8 T 8", ["split"], Cell("hard", 16, 6)),
    ],
)
def test_the_cell_of_a_decision(preset, cards, moves, cell):
    assert cell_of(view_after(BUILT_IN[preset], cards, *moves)) == cell


def test_without_splits_pairs_go_by_their_totals():
    rows = {cell[:2] for cell in strategy_chart(BUILT_IN["classic"]).cells}
    assert rows == {("hard", n) for n in range(4, 21)} | {("soft", n) for n in range(12, 22)}


def test_a_bot_makes_the_best_move():
    assert GAME.bot_move(view_after(VEGAS, "6 5 5 T"), "normal") == "double"


def test_a_review_prices_each_of_one_seats_decisions():
    cards = "T A 9 9 7 T"
    review = GAME.review(Deal(VEGAS, parse_cards(cards), [10, 50]), ["stand", "stand"], 1)
    values = advise(view_after(VEGAS, cards, "stand", bets=[10, 50])).values
    [verdict] = review.verdicts
    assert (verdict.index, verdict.best) == (1, "hit")
    assert verdict.cost == pytest.approx(50 * (values[Move.HIT] - values[Move.STAND]))
    assert str(verdict.habit) == "stands on soft 18 against a 9"
    assert review.expected == pytest.approx(50 * house_edge(VEGAS))


def test_a_round_for_points_is_reviewed_as_a_bet_of_one():
    rules = BUILT_IN["classic"]
    review = GAME.review(Deal(rules, parse_cards("T 8 T T")), ["stand"], 0)
    assert [(verdict.best, verdict.cost) for verdict in review.verdicts] == [("stand", 0)]
    assert review.expected == house_edge(rules)


@pytest.mark.parametrize(
    ("cards", "moves", "habits"),
    [
        ("8 8 8 T 2 3", ["split"], ["splits 8-8 against an 8"]),
        ("A A T 5", ["even-money"], ["takes even money"]),
        ("T T 6 7", ["surrender"], ["surrenders hard 16 against a 10"]),
        (
            "A A A 7 2",
            ["decline", "insure", "hit"],
            [
                "declines to surrender soft 12 against an ace",
                "takes insurance",
                "hits A-A against an ace",
            ],
        ),
    ],
)
def test_habits_in_words(cards, moves, habits):
    rules = table(surrender="early", max_hands=2)
    verdicts = GAME.review(Deal(rules, parse_cards(cards), [10]), moves, 0).verdicts
    assert [str(verdict.habit) for verdict in verdicts] == habits
    assert all(json.loads(json.dumps(v.habit.values)) == v.habit.values for v in verdicts)


def test_hi_lo():
    assert [HI_LO.tag(card) for card in DECK[:13]] == [
        -1,
        1,
        1,
        1,
        1,
        1,
        0,
        0,
        0,
        -1,
        -1,
        -1,
        -1,
    ]
    seen = parse_cards("2 3 4 5 6 7 8 9 K A 2 3 4") * 2
    assert counting.running_count(table(decks=2), seen) == 12
    assert counting.true_count(table(decks=2), seen) == 8
    assert counting.true_count(table(decks=1), DECK) == 0
    assert counting.running_count(table(decks="infinite"), seen) == 0


def test_the_true_count_of_a_shoe_without_10s_is_0_when_it_is_like_a_fresh_one():
    rules = BUILT_IN["spanish-21"]
    assert counting.running_count(rules, rules.deck) == 4
    assert counting.true_count(rules, rules.deck) == 0
    assert counting.true_count(rules, rules.deck * 4 + rules.deck[1:6]) == 2.4


def test_a_bad_double_is_rescued_and_reviewed():
    rules, cards = BUILT_IN["spanish-21"], "6 K 5 9 2"
    view = view_after(rules, cards, "double")
    assert advise(view).values[Move.SURRENDER] == -1
    assert GAME.bot_move(view, "normal") == "surrender"
    kept = GAME.review(Deal(rules, parse_cards(cards), [10]), ["double", "stand"], 0).verdicts[1]
    assert (kept.best, str(kept.habit)) == ("surrender", "keeps a double on 13 against a 10")
    assert not cells_of_habits([(kept.habit, 1)], strategy_chart(rules))


def test_a_review_is_of_one_spot_and_no_side_bet():
    rules, cards = BUILT_IN["downtown"], parse_cards("T 9 5 7 2 T 3 K")
    deal = Deal(rules, cards, [10, 20, 40], side_bets=[{"pairs": 5}, {}, {}], owners=[0, 1, 0])
    review = GAME.review(deal, ["stand"] * 3, 2)
    last = advise(view_after(rules, "T 9 5 7 2 T 3 K", "stand", "stand", bets=[10, 20, 40])).values
    assert [verdict.index for verdict in review.verdicts] == [2]
    assert review.verdicts[0].cost == pytest.approx(40 * (last[Move.HIT] - last[Move.STAND]))
    assert review.expected == pytest.approx(40 * house_edge(rules))


def test_an_exposed_hole_card_gives_a_column_to_each_total():
    rules = BUILT_IN["double-exposure"]
    chart, cell = strategy_chart(rules), Cell("hard", 19, Total(20, False))
    assert chart.cells[cell].code == "H"
    assert chart.cells[Cell("pair", 10, Total(16, False))].code == "P"
    assert [len(group) for group in chart.column_groups(10)] == [8, 9, 9]
    [verdict] = GAME.review(Deal(rules, parse_cards("T K 9 Q"), [10]), ["stand"], 0).verdicts
    assert str(verdict.habit) == "stands on hard 19 against a hard 20"
    assert cells_of_habits([(verdict.habit, 2)], chart) == {cell: 2}


def test_a_22_that_pushes_is_not_counted_among_the_dealers_busts():
    rules = table(decks=1, hole_card="exposed", pushes_on_22=True)
    seen = all_but(rules, parse_cards("T T 9 6 6 5 T T"))
    dealer = advise(view_after(rules, "T T 9 6", seen=seen)).dealer
    assert dealer == {"17": 0, "18": 0, "19": 0, "20": 0, "21": 0.25, "22": 0.25, "bust": 0.5}
