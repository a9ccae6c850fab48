from collections import Counter
from random import Random

import pytest

from cardhall.doudizhu.engine.legality import check_play
from cardhall.doudizhu.engine.plays import Kind, Play, play_of, plays_in
from cardhall.doudizhu.engine.ranks import PACK, in_order
from cardhall.doudizhu.engine.rules import DouDizhuRules


@pytest.fixture(scope="module")
def every_play():
    return {play.cards: play for play in plays_in(PACK)}


def test_each_kind_has_its_published_count(every_play):
    counts = Counter(play.kind for play in every_play.values())
    assert [counts[kind] for kind in Kind if kind in counts] == [
        *(15, 13, 13, 182, 156, 36, 52, 45, 21_822, 2_939, 1_326, 858, 13, 1)
    ]
    assert len(every_play) == 27_471


def test_each_play_reads_back_as_itself(every_play):
    assert all(play_of(cards) == play for cards, play in every_play.items())


def test_other_cards_are_refused_with_a_reason(every_play):
    rng = Random(1)
    for _ in range(4000):
        start, size = rng.randrange(50), rng.randint(1, 20)
        near = PACK[start : start + size + rng.randrange(12)]
        cards = in_order(rng.sample(near, min(size, len(near))))
        checked = check_play(cards, PACK, None, DouDizhuRules())
        assert isinstance(checked, Play) == (cards in every_play)
        assert str(checked)


@pytest.mark.parametrize(
    ("cards", "to_beat", "reason"),
    [
        ("JQKA2", "", "a straight cannot hold a 2"),
        ("JQKAB", "", "a straight cannot hold a joker"),
        ("34568", "", "a straight cannot skip the 7"),
        ("3456", "", "a straight needs at least five cards"),
        ("3344", "", "a chain of pairs needs at least three pairs"),
        ("KKAA22", "", "a chain of pairs cannot hold a 2"),
        ("AAA222", "", "a plane cannot hold a trio of 2s"),
        ("999JJJ", "", "a plane cannot skip the 10"),
        ("3334445", "", "a plane carries one single for each trio, or one pair for each"),
        ("333444BR", "", "both jokers cannot be carried together"),
        ("33345", "", "a trio carries one single or one pair"),
        ("33334", "", "four of a rank carries two singles or two pairs"),
        ("33334444", "", "four of a rank cannot be carried, or be part of a plane"),
        ("34", "", "two cards must be a pair, or both jokers"),
        ("BB", "", "the hand lacks black joker"),
        ("", "", "choose at least one card"),
        ("pass", "", "the leader may not pass"),
        ("JJ", "QQ", "needs a pair above Q"),
        ("K", "QQ", "needs a pair above Q"),
        ("2", "B", "needs a single above the black joker"),
        ("456789", "34567", "needs a straight of 5 that ends above 7"),
        ("AA", "22", "only a bomb or the rocket beats that"),
        ("AAAA", "2222", "only the rocket beats that"),
        ("2222", "BR", "nothing beats the rocket"),
    ],
)
def test_a_refusal_says_why(cards, to_beat, reason):
    assert str(check_play(cards, PACK, play_of(to_beat), DouDizhuRules())) == reason
