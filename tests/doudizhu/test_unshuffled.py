"""Deals with no shuffle."""

from random import Random
from statistics import fmean, stdev

import pytest

from cardhall.core.cards import DECK, JOKERS, Card
from cardhall.doudizhu.engine.ranks import RANKS, ranks_of, tally
from cardhall.doudizhu.engine.unshuffled import unshuffled
from tests.doudizhu.tables import shuffled

DEALS = 3000


@pytest.fixture(scope="module")
def deals():
    """Each as its three hands, in bidding order, and its kitty."""
    rng = Random(1)
    packs = (unshuffled(rng) for _ in range(DEALS))
    return [[ranks_of(pack[n : n + 17]) for n in range(0, 54, 17)] for pack in packs]


def bombs(hand):
    return tally(hand).count(4)


def strength(hand):
    return sum(map(RANKS.index, hand))


def test_the_preset_key_deals_the_whole_pack_unshuffled():
    cards = shuffled(5, deal={"shuffle": "none"}).cards
    assert cards == unshuffled(Random(5))
    assert sorted(cards) == sorted([*DECK, *map(Card, JOKERS)])


def test_a_deal_holds_three_to_five_bombs(deals):
    held = fmean(bombs(hand) for deal in deals for hand in deal[:3]) * 3
    rockets = fmean(any("BR" in hand for hand in deal[:3]) for deal in deals)
    assert 3 < held < held + rockets < 5


@pytest.mark.parametrize("measure", [bombs, strength, lambda hand: "BR" in hand])
@pytest.mark.parametrize("kitty", [False, True])
def test_no_place_in_the_bidding_is_favoured(deals, measure, kitty):
    for one, other in ((0, 1), (1, 2), (2, 0)):
        gaps = [measure(d[one] + d[3] * kitty) - measure(d[other] + d[3] * kitty) for d in deals]
        assert abs(fmean(gaps)) < 3.5 * stdev(gaps) / DEALS**0.5
