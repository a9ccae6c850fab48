"""What the bots say before the first lead."""

from collections import Counter

import pytest

from cardhall.doudizhu.game import GAME
from tests.doudizhu.tables import ONLINE, played, shuffled, stacked

STRONG, WEAK = "3456789TJKKAAA222", "3344568899TJJQQKA"

every_level = pytest.mark.parametrize("level", GAME.bot_levels)


def said(level, hand, *moves, seat=0, **rules):
    """The answer of the seat that holds this hand."""
    deal = stacked(hand, **{"bidding": ONLINE} | rules)
    cards = [*deal.cards[17 : 17 + 17 * seat], *deal.cards[:17], *deal.cards[17 + 17 * seat :]]
    return GAME.bot_move(played(type(deal)(deal.rules, cards), *moves).view(seat), level)


@every_level
def test_a_strong_hand_calls_and_grabs_and_a_weak_one_does_not(level):
    assert [said(level, hand) for hand in (STRONG, WEAK)] == ["call", "no call"]
    assert [said(level, hand, "call", seat=1) for hand in (STRONG, WEAK)] == ["grab", "no grab"]


@every_level
def test_a_peasant_doubles_only_with_a_strong_hand(level):
    moves = ("call", "no grab", "no grab")
    assert said(level, "3456789KKAA2222BR", *moves, seat=1) == "double"
    assert said(level, WEAK, *moves, seat=1) == "no double"


@every_level
def test_a_strong_landlord_doubles_and_opens(level):
    moves = ("call", "no grab", "no grab", "no double", "no double")
    assert said(level, STRONG, *moves) == "double"
    assert said(level, STRONG, *moves, "double") == "open"
    assert said(level, "3345578899JJQKABR", *moves, "no double") == "no open"


def test_the_expert_does_not_show_its_hand_for_a_stake_that_cannot_rise():
    rules = {"bidding": {"open_hand": True}}
    assert said("expert", STRONG, "bid 3", **rules) == "open"
    assert said("expert", STRONG, "bid 3", **rules, scoring={"cap": 3}) == "no open"


def test_the_expert_bids_low_on_a_close_hand():
    bids = Counter(GAME.bot_move(played(shuffled(n)).view(0), "expert") for n in range(200))
    assert all(bids[f"bid {bid}"] > 5 for bid in range(4))
