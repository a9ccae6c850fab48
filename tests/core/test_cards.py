from collections import Counter
from itertools import permutations
from random import Random

import pytest

from cardhall.core.cards import DECK, Card, check_copies, parse_cards, shuffled
from cardhall.core.errors import CardhallError
from cardhall.core.money import format_change, format_chips


def test_cards_are_read_in_every_spelling():
    expected = [
        Card("A", "s"),
        Card("T", "h"),
        Card("T"),
        Card("K", "d"),
        Card("9", "c"),
        Card("R"),
    ]
    assert parse_cards(" as, 10♥\tt,K♦️ ９C r") == expected


@pytest.mark.parametrize("word", ["1", "11", "Ax", "Bs", "A1"])
def test_a_word_that_is_no_card_is_named(word):
    with pytest.raises(CardhallError, match=f'"{word}" is not a card'):
        parse_cards(f"A {word}")


@pytest.mark.parametrize("cards", ["As As", "A A A A As", "B"])
def test_one_deck_cannot_give_these(cards):
    with pytest.raises(CardhallError):
        check_copies(parse_cards(cards), 1)


def test_amounts_are_spelled_to_the_hundredth():
    assert [format_chips(n) for n in (0, 5, 3750, 100_000, -1333)] == [
        "0",
        "0.05",
        "37.5",
        "1,000",
        "−13.33",
    ]
    assert format_change(1000) == "+10"


def unevenness(shuffle):
    """Chi-square over the 24 orders of four cards, and over the places of one card in a deck."""
    rng = Random(7)
    orders = Counter(tuple(shuffle(DECK[:4], rng)) for _ in range(12_000))
    places = Counter(shuffle(DECK, rng).index(DECK[1]) for _ in range(10_400))
    return (
        sum((orders[order] - 500) ** 2 / 500 for order in permutations(DECK[:4])),
        sum((places[place] - 200) ** 2 / 200 for place in range(52)),
    )


# A fair shuffle exceeds these once in a thousand times: 23 and 51 degrees of freedom.
LIMITS = 49.7, 88.0


def test_the_shuffle_is_uniform():
    assert all(found < limit for found, limit in zip(unevenness(shuffled), LIMITS, strict=True))


def test_the_same_check_catches_a_biased_shuffle():
    def swap_with_any(cards, rng):
        pack = list(cards)
        for place in range(len(pack)):
            other = rng.randrange(len(pack))
            pack[place], pack[other] = pack[other], pack[place]
        return pack

    assert any(
        found > limit for found, limit in zip(unevenness(swap_with_any), LIMITS, strict=True)
    )
