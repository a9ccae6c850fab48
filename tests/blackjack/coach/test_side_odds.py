from collections import Counter
from itertools import permutations, product

import pytest
from msgspec.structs import replace

from cardhall.blackjack.coach.side_odds import line_chances, side_bet_edges
from cardhall.blackjack.engine.paytable import Line, SideBet, best_line
from cardhall.blackjack.game import GAME
from tests.blackjack.odds.tables import BUILT_IN, table

LINES = (
    Line(name="Red or black", suits="colour", pays="1:1"),
    Line(name="As much, and later", total=(4, 12), pays="1:1"),
    Line(name="Hearts", suits="hearts", total=(15, 30), pays="3:1"),
    Line(name="Run", ranks="run", pays="5:2"),
    Line(name="King and queen", ranks="K Q", suits="same", pays="20:1"),
    Line(name="Natural", ranks="natural", pays="4:1"),
    Line(name="Twins", ranks="same", suits="same", pays="30:1"),
)


@pytest.mark.parametrize("decks", [1, 2, "infinite"])
@pytest.mark.parametrize("pip_tens", [True, False])
def test_each_line_is_paid_as_often_as_the_table_would_pay_it(decks, pip_tens):
    rules = table(decks=decks, pip_tens=pip_tens)
    deals = permutations(rules.deck * decks, 2) if rules.decks else product(rules.deck, repeat=2)
    paid = Counter()
    for cards, ways in Counter(tuple(sorted(cards)) for cards in deals).items():
        paid[best_line(LINES, cards)] += ways
    expected = [paid[line] / paid.total() for line in LINES]
    assert line_chances(rules, SideBet(lines=LINES)) == pytest.approx(expected, abs=1e-15)


@pytest.mark.parametrize(("key", "decks", "edge"), [("pairs", 8, 0.0410), ("poker", 6, 0.0462)])
def test_the_published_edges(key, decks, edge):
    rules = replace(BUILT_IN["downtown"], shoe=table(decks=decks).shoe)
    assert side_bet_edges(rules)[key] == pytest.approx(-edge, abs=5e-5)


def test_side_bets_of_one_name_are_told_apart():
    bet = SideBet(name="Lucky", lines=LINES)
    rules = replace(table(), side_bets={"a": bet, "b": bet, "c": replace(bet, name="")})
    assert list(GAME.side_edges(rules)) == ["Lucky (a)", "Lucky (b)", "c"]
