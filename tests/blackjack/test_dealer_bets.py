"""Side bets that look at the dealer's cards, and doubling on any range of totals."""

from collections import Counter
from itertools import permutations

import pytest
from msgspec.structs import replace

from cardhall.blackjack.coach.side_odds import line_chances, side_bet_edges
from cardhall.blackjack.course.placards import well_known
from cardhall.blackjack.engine.paytable import Line, SideBet, best_line
from cardhall.blackjack.engine.summary import summary
from cardhall.blackjack.game import GAME
from cardhall.blackjack.simulate.batch import Batch
from cardhall.core.cards import DECK, parse_cards
from cardhall.core.errors import CardhallError
from cardhall.core.game import Deal
from cardhall.core.language import Words
from cardhall.settings.document import read_document
from cardhall.settings.presets import PresetLoader, Presets
from tests.blackjack.odds.tables import BUILT_IN, table
from tests.blackjack.simulate.test_simulator import BET, both_ways
from tests.support import DATA, save

KNOWN = well_known()


def offering(**keys):
    return replace(table(**keys), side_bets=KNOWN)


def start(rules, cards, *bets):
    return GAME.start(Deal(rules, parse_cards(cards), [10], side_bets=[dict.fromkeys(bets, 1)]))


def nets(round_, at=None):
    bets = round_.view(0, at).seats[0].side_bets
    return {key: bet.payment and bet.payment.net // 100 for key, bet in bets.items()}


def load(home, text):
    return Presets().load(str(save(home.presets / "mine.toml", text))).rules


def test_the_reference_edges():
    document = read_document(DATA / "dealer-bets-odds.toml")
    loader = PresetLoader(Presets(), document)
    for row in document.data["side_bet"]:
        ev = side_bet_edges(loader.load(row["preset"]).rules)[row["name"]]
        assert ev == pytest.approx(row["ev"], abs=1e-11), row


def test_the_published_edges():
    # https://888casino.com/blog/side-bets/card-counting-the-match-the-dealer-side-bet-in-spanish-21
    spanish = BUILT_IN["spanish-21"]
    assert side_bet_edges(spanish) == {"match": pytest.approx(-0.03055, abs=5e-6)}
    assert sum(line_chances(spanish, spanish.offered["match"])) == pytest.approx(0.15411, abs=5e-6)
    # https://wizardofodds.com/games/blackjack/push-22/, where the dealer hits soft 17.
    assert side_bet_edges(BUILT_IN["free-bet"]) == {"push": pytest.approx(-0.117565, abs=5e-7)}
    one_deck = offering(decks=1, soft_17="hit")
    assert side_bet_edges(one_deck)["push"] == pytest.approx(-0.119658, abs=5e-7)
    # http://www.onlineblackjack.org/blog/?p=853
    assert side_bet_edges(offering(decks=8))["ladies"] == pytest.approx(-0.2405, abs=5e-5)


def test_the_well_known_bets():
    """No source was found for this paytable of Buster, so its edge is the reference data's."""
    edges = side_bet_edges(offering(soft_17="hit"))
    assert {key: round(-100 * ev, 2) for key, ev in edges.items()} == {
        **{"ladies": 24.71, "match": 4.06, "buster": 6.21, "push": 11.76},
        **{"pairs": 6.11, "poker": 4.62},
    }
    assert BUILT_IN["downtown"].side_bets.items() <= KNOWN.items()


def test_lines_on_the_up_card_and_the_hole_card_are_paid_as_often_as_at_the_table():
    lines = (
        Line(name="a", matches=1, dealer_natural=True, suits="colour", pays="50:1"),
        Line(name="b", ranks="pair", matches=0, suits="colour", pays="9:1"),
        Line(name="c", ranks="run", dealer_natural=False, pays="7:1"),
        Line(name="d", total=21, dealer_natural=True, pays="5:1"),
        Line(name="e", matches=2, suited_matches=0, pays="3:1"),
    )
    paid, sums = Counter(), Counter(min(" A23456789TJQK".index(c.rank), 10) for c in DECK)
    for *cards, up in permutations(DECK, 3):
        if cards[0] < cards[1]:
            values = [min(" A23456789TJQK".index(card.rank), 10) for card in (*cards, up)]
            wanted = {1: 10, 10: 1}.get(values[2], 0)
            naturals = sums[wanted] - values.count(wanted)
            paid[best_line(lines, [*cards, up])] += 49 - naturals
            if naturals:
                paid[best_line(lines, [*cards, up], dealer_natural=True)] += naturals
    found = line_chances(table(decks=1), SideBet(cards="hand+up", lines=lines))
    assert found == pytest.approx([paid[line] / paid.total() for line in lines], abs=1e-15)


@pytest.mark.parametrize("hole_card", ["peek", "no-peek"])
@pytest.mark.parametrize(("hole", "paid"), [("As", 1000), ("9s", 125)])
def test_a_bet_is_not_decided_while_its_card_is_face_down(hole_card, hole, paid):
    round_ = start(offering(hole_card=hole_card), f"Qh Kd Qh {hole}", "ladies", "match", "push")
    while round_.turn is not None:
        round_.apply("stand")
    for at in range(5, len(round_.events)):
        assert nets(round_, at) == {"ladies": None, "match": -1, "push": None}
    assert nets(round_) == {"ladies": paid, "match": -1, "push": -1}


@pytest.mark.parametrize(
    ("cards", "hole_card", "paid"),
    [("Qh 6d Qh 9s", "peek", 125), ("Qh Kd Qs 9s", "peek", 4), ("Qh Kd Qh 9s", "exposed", 125)],
)
def test_a_bet_that_the_hole_card_cannot_change_is_decided_at_once(cards, hole_card, paid):
    assert nets(start(offering(hole_card=hole_card), cards, "ladies")) == {"ladies": paid}


@pytest.mark.parametrize(("bet", "drawn", "net"), [("push", 5, 2600), ("pairs", 4, 1400)])
def test_the_dealer_draws_out_only_for_a_bet_on_that_hand(bet, drawn, net):
    round_ = start(offering(), "As 6d Kh Ts 6c", bet)
    assert (round_.drawn, round_.net) == (drawn, [net])


@pytest.mark.parametrize(
    ("cards", "conditions", "reason"),
    [
        ("dealer", 'suits = "same"', r"lines\[1\].suits: .* cannot ask for suits"),
        ("dealer", 'ranks = "pair"', r"lines\[1\].ranks: .* only for"),
        ("dealer", "total = 27", "the dealer cannot finish"),
        ("dealer", "total = 16", "the dealer cannot finish"),
        ("dealer", "total = 22, count = 2", "the dealer cannot finish"),
        ("dealer", "total = 22, dealer_natural = true", "the dealer cannot finish"),
        ("dealer", "matches = 1", 'cards = "hand.up"'),
        ("hand", "suited_matches = 0", 'cards = "hand.up"'),
        ("hand+up", "matches = 3", "0 to 2"),
        ("hand+up", "matches = 1, suited_matches = 2", "1 at most"),
        ("hand+up", 'matches = 1, ranks = "run"', "no three cards"),
        ("hand+up", 'ranks = "6 7 8", dealer_natural = true', "no three cards"),
    ],
)
def test_a_line_that_cannot_stand_is_refused(home, cards, conditions, reason):
    line = f'{{ name = "x", pays = "1:1", {conditions} }}'
    with pytest.raises(CardhallError, match=reason):
        load(home, f'[side_bets.x]\ncards = "{cards}"\nlines = [{line}]')


def test_a_bonus_cannot_look_at_the_dealer(home):
    with pytest.raises(CardhallError, match="only a side bet"):
        load(home, 'payout.bonuses = [{ name = "x", pays = "2:1", dealer_natural = false }]')


@pytest.mark.parametrize(
    ("written", "read"),
    [
        *((text, "9-11") for text in ('"9 to 11"', '"9–11"', '"9,10,11"', "[9, 11]", '"D9"')),
        *(
            ('"9 or 10"', "9-10"),
            ('"Hard 8-11"', "8-11"),
            ("11", "11-11"),
            ('"１０－１１"', "10-11"),
        ),
        *(('"Any two"', "any"), ("false", "none")),
        *((text, None) for text in ('"11-9"', '"9 or 11"', '"9-22"', '"soft 18"', "true", '""')),
    ],
)
def test_a_range_to_double_on_is_read_as_people_write_it(home, written, read):
    if read:
        assert load(home, f"player.double = {written}").player.double == read
    else:
        with pytest.raises(CardhallError, match="range of hard totals"):
            load(home, f"player.double = {written}")


def test_a_range_holds_hard_totals_only():
    rules = table(double="8-13")
    hands = {"5 3": True, "9 4": True, "A 2": False, "4 3": False, "9 5": False}
    for cards, allowed in hands.items():
        round_ = start(rules, f"{cards[0]} 6 {cards[2]} T")
        assert ("double" in round_.legal_moves()) == allowed
    assert "double on 8 to 13" in map(Words(), summary(rules))
    engine, kernel = both_ways(rules, Batch(1, 1000, 1, BET, None))
    assert engine == kernel
