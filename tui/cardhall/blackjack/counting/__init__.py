"""What the cards already seen say about those still to come."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from operator import mul
from typing import Literal

from cardhall.blackjack.counting.systems import HI_LO, System
from cardhall.blackjack.engine.hand import VALUES
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.core.cards import Card

Rounding = Literal["full", "half", "exact"]
"""How finely a counter judges the decks left."""
TENS = "TJQK"
FARTHEST = 250
"""Indices and simulations take any count beyond this, either way, to be this."""


def running_count(rules: BlackjackRules, seen: Iterable[Card], system: System = HI_LO) -> float:
    """Always 0 with the infinite deck, which has no memory."""
    return system.start_with(rules.decks) + sum(map(system.tag, seen)) if rules.decks else 0


def true_count(rules: BlackjackRules, seen: Collection[Card], system: System = HI_LO) -> float:
    """The running count for each deck unseen, rounded down to a tenth.

    So a count that is shown as 2.0 has reached 2. It is 0 where the unseen cards are like a fresh
    shoe: if a deck does not add up to 0, as Hi-Lo's does not without 10s, that much for each deck
    seen is taken off.
    """
    return _true_tenths(rules, system, sum(map(system.tag, seen)), len(seen)) / 10


def count(rules: BlackjackRules, seen: Collection[Card], system: System = HI_LO) -> int:
    """The true count, or an unbalanced running count, rounded down.

    Indices go by it, and ramps by that of `system.for_bets`.
    """
    return count_after(rules, system, sum(map(system.tag, seen)), len(seen))


def count_after(
    rules: BlackjackRules, system: System, tags: float, cards: int, estimate: Rounding = "exact"
) -> int:
    """As `count`, from how many cards have been seen and what their tags add up to."""
    if system.balanced or not rules.decks:
        size = (rules.decks or 0) * len(rules.deck)
        return _true_tenths(rules, system, tags, size - judged(rules, size - cards, estimate)) // 10
    return math.floor(system.start_with(rules.decks) + tags)


def judged(rules: BlackjackRules, left: int, estimate: Rounding) -> int:
    """The cards left, to the nearest deck or half deck, and never none while there are some."""
    if estimate == "exact" or left <= 0:
        return left
    step = len(rules.deck) // (2 if estimate == "half" else 1)
    return max((left + step // 2) // step, 1) * step


def spare_aces(rules: BlackjackRules, seen: Collection[Card]) -> float:
    """How many more aces are unseen than the unseen cards' fair share."""
    usual = 4 * len(seen) / len(rules.deck)
    return usual - sum(card.rank == "A" for card in seen) if rules.decks else 0


def deck_total(rules: BlackjackRules, system: System) -> float:
    """What the tags of one of this table's decks add up to."""
    total: float = sum(map(mul, system.tags, one_deck(rules)))
    return total


def mean_true_count(rules: BlackjackRules, system: System, count: int) -> float:
    """The true count of the system's tags, on average over the rounds that begin at a count.

    A running count can come up at any depth. Each is weighed as if the count there were normal.
    """
    if system.balanced:
        return count + 0.5
    decks, deck = rules.decks or 1, len(rules.deck)
    size, mean = decks * deck, deck_total(rules, system) / deck
    variance = covariance(rules, system, system)
    found = []
    for gone in range(1, max(round(size * rules.shoe.penetration), 2), decks):
        excess = count - system.start_with(decks) - mean * gone
        spread = variance * gone * (size - gone) / (size - 1)
        found.append((-(excess**2 / spread + math.log(spread)) / 2, excess * deck / (size - gone)))
    likeliest = max(found)[0]
    weights = [math.exp(log_weight - likeliest) for log_weight, _ in found]
    return sum(w * true for w, (_, true) in zip(weights, found, strict=True)) / sum(weights)


def as_hi_lo(rules: BlackjackRules, system: System, count: int) -> float:
    """The Hi-Lo true count that is to be expected at a count of this system."""
    slope = covariance(rules, system, HI_LO) / covariance(rules, system, system)
    return slope * mean_true_count(rules, system, count)


def covariance(rules: BlackjackRules, one: System, other: System) -> float:
    """Of the two tags of a card."""
    deck = len(rules.deck)
    products = sum(one.tag(card) * other.tag(card) for card in rules.deck)
    return products / deck - deck_total(rules, one) * deck_total(rules, other) / deck**2


def _true_tenths(rules: BlackjackRules, system: System, tags: float, cards: int) -> int:
    deck = len(rules.deck)
    left = (rules.decks or 0) * deck - cards
    excess = tags * deck - deck_total(rules, system) * cards
    return int(10 * excess // left) if left > 0 else 0


def one_deck(rules: BlackjackRules) -> tuple[int, ...]:
    """How many cards of each value it has, aces first."""
    return (4,) * 9 + (len(rules.deck) - 36,)


def unseen(rules: BlackjackRules, seen: Iterable[Card] = ()) -> tuple[int, ...] | None:
    """How many cards of each value are left, aces first; `None` for the infinite deck."""
    if rules.decks is None:
        return None
    gone = Counter([VALUES[card.rank] for card in seen])
    return tuple(rules.decks * n - gone[value] for value, n in enumerate(one_deck(rules), 1))


def unseen_tens(rules: BlackjackRules, seen: Iterable[Card] = ()) -> tuple[int, ...]:
    """How many of each of `TENS` are left. For the infinite deck, those of one deck."""
    gone = Counter([card.rank for card in seen] if rules.decks else ())
    each = [4 * (rules.decks or 1) * (rank != "T" or rules.shoe.pip_tens) for rank in TENS]
    return tuple(max(0, full - gone[rank]) for rank, full in zip(TENS, each, strict=True))
