"""Too few cards or too few chips, against every order of a small shoe."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from cardhall.blackjack.coach import advise, position_of
from cardhall.blackjack.coach.advice import answer
from cardhall.blackjack.engine.hand import VALUES, Move
from cardhall.blackjack.engine.legality import Question
from cardhall.core.cards import parse_cards
from cardhall.core.money import CHIP
from tests.blackjack.odds.brute_force import BET, BruteForce
from tests.blackjack.odds.tables import BY_VALUES, all_but, random_table, table, view_after
from tests.blackjack.odds.test_brute_force import OBO, cards_of


def searched(rules, shoe, deal, discards="", bets=None, policy=None):
    """Each decision with its true values. `bets` is the bankroll, in opening bets."""
    shoe, bankrolls = cards_of(shoe), bets and [int(bets * BET * CHIP)]
    seen = all_but(rules, shoe)
    brute = BruteForce(
        rules, shoe, policy, None, cards_of(discards), seen=seen, bankrolls=bankrolls
    )
    brute.value(parse_cards(deal))
    return brute.decisions


def advice_with(view, discards):
    """As if these were all the discards, so that there are few enough orders to try."""
    left = Counter(VALUES[c.rank] for c in cards_of(discards))
    left.subtract(VALUES[card.rank] for card in view.redealt)
    position = replace(position_of(view), discards=[left[value] for value in range(1, 11)])
    return answer(position, view.decision.question)


def check_unsplit(decisions, advice):
    assert decisions
    for view, values in decisions:
        if view.decision.question is Question.INSURANCE:
            values = {move: value - values[Move.DECLINE] for move, value in values.items()}
        if not view.seats[0].insurance:
            assert advice(view).values == pytest.approx(values, abs=1e-11), view


@pytest.mark.parametrize("seed", range(16))
def test_a_shoe_that_runs_out_under_random_rules(seed):
    rng, discards = Random(seed), "A1 51 82 T4"
    bonuses = BY_VALUES[seed % 6 :]
    rules = random_table(rng, decks=2, max_hands=1, pip_tens=True, bonuses=bonuses)
    up = rng.choice("A6T")
    shoe = f"{up}1 41 61 " + " ".join(f"{rank}1" for rank in rng.sample("A237T", 2 + seed % 2))
    decisions = searched(rules, shoe, f"4 {up} 6", discards, bets=rng.choice([None, 1, 2]))
    check_unsplit(decisions, lambda view: advice_with(view, discards))


def test_the_discards_are_all_the_cards_seen_earlier():
    rules = table(decks=1, double="none")
    check_unsplit(searched(rules, "T3 51 21", "T T 5", "A4 23 34 44 53 64 74 84 94 T13"), advise)


@pytest.mark.parametrize(
    ("keys", "shoe", "deal", "bets"),
    [
        ({"max_hands": 2}, "82 61 31 21 T2", "8 6 8", None),
        ({"max_hands": 2}, "82 61 31 21 T2", "8 6 8", 3),
        ({}, "84 61 31 T1", "8 6 8", 3),
        ({"hole_card": OBO, "free_splits": True}, "93 A1 21 T2", "9 T 9", 1),
        ({"resplit_aces": True, "hole_card": "no-peek"}, "A4 51 T2", "A T A", None),
    ],
)
def test_a_split_that_empties_the_shoe_gets_what_the_coach_promised(keys, shoe, deal, bets):
    def follow(view):
        return advice_with(view, "T12").best if view.seats[0].hands[1:] else Move.SPLIT

    view, values = searched(table(**keys), shoe, deal, "T12", bets, follow)[-1]
    assert advice_with(view, "T12").values[Move.SPLIT] == pytest.approx(values[Move.SPLIT])


def test_a_later_seat_may_take_the_card_that_the_dealer_needs():
    rules, cards = table(decks=1, hole_card="exposed"), "T 4 T T 6 6"
    seen = all_but(rules, parse_cards(f"{cards} 5"))
    # The last card would give the dealer 21, but the second seat's 10 draws it.
    dealer = advise(view_after(rules, cards, seen=seen, bets=[10, 10])).dealer
    assert dealer["21"] == pytest.approx(3 / 45)


@pytest.mark.parametrize(
    ("keys", "deal", "bets"),
    [
        ({"double_any_cards": True}, "2 6 3", 1),
        ({"surrender": "early"}, "5 A 6", 1),
        ({"surrender": "early", "double": "none"}, "T A 6", 1),
        ({}, "5 A 6", 2),
        ({"hole_card": OBO}, "5 A 6", 2),
    ],
)
def test_no_later_double_or_insurance_is_paid_for_with_chips_that_are_not_there(keys, deal, bets):
    decisions = searched(table(max_hands=1, **keys), "A1 21 31 52 63 T7", deal, bets=bets)
    check_unsplit(decisions, advise)


@pytest.mark.parametrize(
    ("keys", "bets", "within"),
    [
        ({}, 2, 1e-11),
        ({"free_splits": True, "max_hands": 2}, 1, 1e-11),
        ({"double_after_split": False}, 3, 1e-11),
        ({"max_hands": 2}, 3, 0.02),
    ],
)
def test_a_split_is_valued_with_the_chips_that_there_are(keys, bets, within):
    def split(view):
        return None if view.seats[0].hands[1:] else Move.SPLIT

    rules, shoe = table(hole_card="exposed", **keys), "94 22 71 T14"
    view, values = searched(rules, shoe, "9 T 9 7", bets=bets, policy=split)[-1]
    short, rich = (advise(each).values[Move.SPLIT] for each in (view, replace(view, chips=None)))
    assert short == pytest.approx(values[Move.SPLIT], abs=within)
    assert short < rich
