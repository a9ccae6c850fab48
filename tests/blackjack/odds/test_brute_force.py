"""The rules that the reference leaves out, against every order of a small shoe."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from cardhall.blackjack.coach import advise
from cardhall.blackjack.counting import unseen, unseen_tens
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.legality import Question
from cardhall.blackjack.odds.analysis import analyse
from cardhall.blackjack.simulate.strategy import strategy_of
from cardhall.core.cards import Card, parse_cards
from tests.blackjack.odds.brute_force import BruteForce
from tests.blackjack.odds.tables import (
    BY_SUITS,
    BY_TENS,
    BY_VALUES,
    SPANISH,
    all_but,
    random_table,
    table,
)
from tests.blackjack.simulate.engine import move_by

POINTS = {"mode": "points", "blackjack": "none", "double": "none"}
NO_NATURALS = {"blackjack": "none"}
OBO = "original-bets-only"


def cards_of(counts):
    """A rank and its number in each word: A2 T5 is two aces and five tens."""
    return [card for word in counts.split() for card in parse_cards(word[0]) * int(word[1:])]


def advice_on(view, shoe):
    return advise(replace(view, earlier=tuple(all_but(view.rules, shoe))))


def check_every_decision(rules, shoe, deal):
    brute = BruteForce(rules, shoe)
    brute.value(deal)
    assert brute.decisions
    for view, values in brute.decisions:
        seat = view.seats[0]
        if seat.insurance:
            continue
        if view.decision.question is Question.INSURANCE:
            values = {move: value - values[Move.DECLINE] for move, value in values.items()}
        assert advice_on(view, shoe).values == pytest.approx(values, abs=1e-11), view


def first_split(rules, shoe, deal, then, **options):
    """The view that offers the first split, and the split's value when `then` plays on."""

    def policy(view):
        if view.decision.question not in (Question.PLAY, Question.RESCUE):
            return Move.DECLINE
        return Move.SPLIT if len(view.seats[0].hands) == 1 else then(view)

    brute = BruteForce(rules, shoe, policy, **options)
    brute.value(deal)
    [found] = [
        (view, values[Move.SPLIT])
        for view, values in brute.decisions
        if Move.SPLIT in values and len(view.seats[0].hands) == 1
    ]
    return found


def check_two_hands(rules, shoe, deal):
    """Neither hand can help the other, so a split is worth twice the first hand at its best."""

    def second_stands(view):
        return Move.STAND if view.decision.hand else None

    view, first = first_split(rules, shoe, deal, second_stands, only_hand=0)
    assert advice_on(view, shoe).values[Move.SPLIT] == pytest.approx(2 * first, abs=1e-11)


def check_resplits(rules, shoe, deal):
    """The value is what the engine pays when the strategy behind it is followed."""
    strategy = strategy_of(rules, analyse(rules, unseen(rules, all_but(rules, shoe))))
    view, value = first_split(rules, shoe, deal, lambda view: move_by(strategy, view))
    assert advice_on(view, shoe).values[Move.SPLIT] == pytest.approx(value, abs=1e-11)
    return strategy


@pytest.mark.parametrize(
    ("keys", "shoe", "deal"),
    [
        ({"free_draw": "always", "ties": "more-cards"}, "A2 32 73 T4", "7 7 3"),
        ({"free_draw": "always", "ties": "dealer", "surrender": "late"}, "A2 22 83 T4", "8 T 2"),
        ({"free_draw": "always", "five_cards": "twenty-one"}, "A3 23 52 T4", "T 5 5"),
        ({"free_draw": "soft", "five_cards": "win", "hit_soft_21": True}, "A3 42 63 T4", "A 6 4"),
        ({"free_draw": "soft", "ties": "more-cards", "soft_17": "hit"}, "A3 63 82 T3", "T A 8"),
        ({"free_draw": "always", "hole_card": "no-peek", "surrender": "late"}, "A2 73 T4", "7 A T"),
        ({"free_draw": "always", "hit_soft_21": True, **POINTS}, "A3 42 82 T4", "A 8 T"),
        ({"surrender": "early"}, "A2 63 92 T3", "T T 6"),
        ({"surrender": "early"}, "A2 63 T8", "T A 6"),
        ({"surrender": "early"}, "A2 63 93 T2", "T A 6"),
        ({"surrender": "early", "hole_card": "no-peek"}, "A2 63 T5", "T A 6"),
        ({}, "A3 63 T6", "A A T"),
        ({"hole_card": "no-peek"}, "A3 66 T2", "A A T"),
        ({"blackjack": "6:5"}, "A3 63 T6", "A A T"),
        ({"surrender": "early-ten"}, "A2 63 92 T3", "T T 6"),
        ({"surrender": "early-ten", "hole_card": OBO}, "A2 52 62 T4", "5 T 6"),
        ({"surrender": "late", "hole_card": OBO, "rescue": True}, "A2 42 72 T4", "4 A 7"),
        ({"hole_card": "no-peek", "rescue": True, "double_any_cards": True}, "A2 43 T5", "4 T 4"),
        ({"rescue": True, "free_draw": "always", "ties": "more-cards"}, "A1 43 72 T4", "4 7 7"),
        ({"hole_card": "exposed", "ties": "dealer", "surrender": "late"}, "A2 53 82 T4", "8 T 5"),
        ({"hole_card": "exposed", "free_draw": "soft", "blackjack": "none"}, "A3 63 T4", "T A 6"),
        ({"pushes_on_22": True, "free_doubles": True}, "A1 42 63 T5", "4 6 6"),
        ({"free_doubles": True, "hole_card": "no-peek"}, "A2 42 62 T4", "4 T 6"),
        ({"charlie": 5, "double_any_cards": True, "rescue": True}, "A3 23 T6", "2 T 2"),
        ({"twenty_one_wins": True, "hit_soft_21": True, "ties": "dealer"}, "A3 53 T5", "A 5 5"),
        ({"natural_wins_ties": True, "bonuses": BY_VALUES}, "A2 33 72 T4", "3 A 7"),
        ({"bonuses": BY_VALUES}, "A3 63 T6", "A A T"),
        ({"bonuses": BY_TENS, "pip_tens": False}, "52 62 J2 Q1 K3", "5 K 6"),
        ({"bonuses": BY_TENS, "hit_soft_21": True, **NO_NATURALS}, "A2 92 J2 Q2 K2", "A 9 Q"),
    ],
)
def test_every_decision_of_an_unsplit_hand(keys, shoe, deal):
    check_every_decision(table(max_hands=1, **keys), cards_of(shoe), parse_cards(deal))


@pytest.mark.parametrize("seed", range(8))
def test_every_decision_under_random_rules(seed):
    rng = Random(seed)
    shoe = cards_of(f"A2 {rng.choice('345')}2 {rng.choice('6789')}3 T4")
    deal = [shoe[2], rng.choice(shoe[:1] + shoe[4:]), shoe[4]]
    check_every_decision(
        random_table(rng, decks=2, max_hands=1, pip_tens=True, bonuses=BY_VALUES[seed % 4 :]),
        shoe,
        deal,
    )


@pytest.mark.parametrize(
    ("keys", "shoe", "deal"),
    [
        ({"five_cards": "win"}, "35 T6", "3 T 3"),
        ({"five_cards": "twenty-one", "ties": "more-cards"}, "46 T6", "4 4 4"),
        ({"ties": "more-cards", "hole_card": "no-peek"}, "A2 84 T5", "8 T 8"),
        ({"hit_split_aces": True, "hit_soft_21": True, "ties": "more-cards"}, "A3 T8", "A T A"),
        ({"hit_split_aces": True, "double_after_split": False}, "A3 75 T4", "A 7 A"),
        ({"rescue": True, "double_any_cards": True, "pushes_on_22": True}, "66 T7", "6 6 6"),
        ({"bonuses": SPANISH, "twenty_one_wins": True}, "76 T7", "7 T 7"),
        ({"bonuses": BY_TENS, "hit_split_aces": True}, "A2 91 J3 K5", "A 9 A"),
    ],
)
def test_a_split_into_two_hands(keys, shoe, deal):
    check_two_hands(table(max_hands=2, **keys), cards_of(shoe), parse_cards(deal))


@pytest.mark.parametrize(
    ("keys", "shoe", "deal"),
    [
        ({"ties": "more-cards"}, "61 86 T12", "8 6 8"),
        ({"soft_17": "hit", "max_hands": 3}, "A1 64 95 T7", "9 6 9"),
        ({"five_cards": "win", "max_hands": 3}, "36 61 T11", "3 6 3"),
        ({"resplit_aces": True, "hole_card": "no-peek"}, "A6 72 T11", "A T A"),
        ({"resplit_aces": True, "hit_split_aces": True, "max_hands": 3}, "A4 92 T10", "A 9 A"),
        ({"free_splits": True, "pushes_on_22": True, "max_hands": 3}, "61 85 T11", "8 6 8"),
        ({"free_splits": True, "resplit_aces": True, "hole_card": OBO}, "A6 72 T11", "A T A"),
        ({"free_splits": True, "free_doubles": True, "max_hands": 3}, "21 94 T12", "9 T 9"),
        ({"free_splits": True, "rescue": True, "max_hands": 3}, "21 84 T13", "8 T 8"),
    ],
)
def test_resplits(keys, shoe, deal):
    rules, (pair, up, _) = table(**keys), (deal := parse_cards(deal))
    strategy = check_resplits(rules, cards_of(shoe), deal)
    places = ["A23456789T".index(card.rank) for card in (pair, up)]
    assert strategy.most_hands[*places] == rules.player.max_hands


@pytest.mark.parametrize(
    ("keys", "deal"),
    [
        ({"hole_card": OBO, "free_splits": True, "free_doubles": True}, "9 T 9"),
        ({"hole_card": OBO, "rescue": True, "surrender": "late"}, "9 A 9"),
        ({"hole_card": "no-peek", "free_splits": True, "rescue": True}, "9 T 9"),
        ({"hole_card": "exposed", "free_splits": True, "bonuses": BY_VALUES}, "9 T 9 T"),
    ],
)
def test_each_hand_of_a_split_is_valued_by_what_the_table_pays_it(keys, deal):
    rules, shoe = table(max_hands=2, insurance=False, **keys), cards_of("A1 21 92 T9")
    for hand in (0, 1):

        def others_stand(view, hand=hand):
            if len(view.seats[0].hands) == 1:
                return Move.SPLIT
            return None if view.decision.hand == hand else Move.STAND

        brute = BruteForce(rules, shoe, others_stand, only_hand=hand)
        brute.value(parse_cards(deal))
        tried = [(view, values) for view, values in brute.decisions if len(values) > 1]
        assert tried
        for view, values in tried:
            assert advice_on(view, shoe).values == pytest.approx(values, abs=1e-11), view


@pytest.mark.parametrize(
    ("bonuses", "deal"),
    [(SPANISH, "6s Ts 7s Ts"), (SPANISH, "7h Ts 7h Ts"), (BY_SUITS, "6d Ts 7h Ts")],
)
def test_bonuses_for_suits_are_exact_where_the_suits_are_evenly_spread(bonuses, deal):
    """So they are in the infinite deck. A dealer's 20 leaves few enough ways to try them all."""
    rules = table(decks="infinite", hole_card="exposed", max_hands=1, double="none")
    rules = replace(rules, payout=replace(rules.payout, bonuses=bonuses))
    cards = parse_cards(deal)

    def one_card(view):
        return Move.STAND if len(view.seats[0].hands[0].cards) > 2 else None

    brute = BruteForce(rules, rules.deck, one_card)
    brute.value(cards)
    view, values = brute.decisions[-1]
    # What hitting on adds owes nothing to suits, so take it from the same hand without them.
    bare = BruteForce(rules, rules.deck, one_card)
    bare.value([Card(card.rank) for card in cards])
    bare_view, bare_values = bare.decisions[-1]
    gain = advise(view).values[Move.HIT] - advise(bare_view).values[Move.HIT]
    assert gain == pytest.approx(values[Move.HIT] - bare_values[Move.HIT], abs=1e-11)
    assert gain > 0.005


@pytest.mark.parametrize("deal", ["6s Ks 7s", "7h Ks 7h", "7s Ks 8s"])
def test_a_bonus_for_suits_goes_by_the_suits_that_are_left(deal):
    rules = table(decks=6, max_hands=1, bonuses=SPANISH)
    shoe = parse_cards("6s 6d 7s 7h 7h 7h 7c 8s 8s 8d Ks Ks Kh Kd")
    seen = list((Counter(rules.deck * 6) - Counter(shoe)).elements())
    brute = BruteForce(rules, shoe, seen=seen)
    brute.value(parse_cards(deal))
    view, values = brute.decisions[-1]
    assert advise(view).values == pytest.approx(values, abs=1e-11)


def test_the_edge_counts_the_tens_that_a_bonus_tells_apart():
    rules = table(max_hands=1, insurance=False, double="none", bonuses=BY_TENS)
    shoe = cards_of("A1 92 J3 K4")
    seen = all_but(rules, shoe)
    analysis = analyse(rules, unseen(rules, seen), unseen_tens(rules, seen))
    assert analysis.ev == pytest.approx(BruteForce(rules, shoe).value(), abs=1e-11)


def test_a_resplit_is_charged_for_the_room_that_it_takes_from_waiting_hands():
    rules, shoe = table(resplit_aces=True), cards_of("A6 72 T11")
    brute = BruteForce(rules, shoe)
    brute.value(parse_cards("A 7 A"))
    met = Counter()
    for view, values in brute.decisions:
        if len(hands := view.seats[0].hands) > 1 and Move.SPLIT in values:
            met[len(hands), view.decision.hand] += 1
            advised = advice_on(view, shoe).values
            gain = values[Move.SPLIT] - values[Move.STAND]
            assert advised[Move.SPLIT] - advised[Move.STAND] == pytest.approx(gain, abs=1e-11)
    assert set(met) == {(2, 0), (2, 1), (3, 0), (3, 1), (3, 2)}


@pytest.mark.parametrize(
    "keys",
    [
        {"surrender": "early", "blackjack": "6:5", "ties": "dealer"},
        {"surrender": "late", "hole_card": "no-peek", "free_draw": "always"},
        {"surrender": "early-ten", "hole_card": OBO, "natural_wins_ties": True, "rescue": True},
        {"surrender": "late", "hole_card": "exposed", "natural_wins_ties": True, "charlie": 5},
    ],
)
def test_the_edge_of_a_whole_round(keys):
    rules, shoe = table(max_hands=1, insurance=False, **keys), cards_of("A2 73 T6")
    analysis = analyse(rules, unseen(rules, all_but(rules, shoe)))
    assert analysis.ev == pytest.approx(BruteForce(rules, shoe).value(), abs=1e-11)
