"""What the cards already seen say about those still to come."""

from collections import Counter
from collections.abc import Collection, Iterable

from cardhall.blackjack.hand import VALUES
from cardhall.blackjack.rules import BlackjackRules
from cardhall.cards import DECK, Card


def tag(card: Card) -> int:
    """Hi-Lo: +1 for 2 to 6, 0 for 7 to 9, and -1 for aces and ten-value cards."""
    value = VALUES[card.rank]
    return -1 if value in (1, 10) else int(value <= 6)


def running_count(rules: BlackjackRules, seen: Iterable[Card]) -> int:
    """Always 0 with the infinite deck, which has no memory."""
    return sum(map(tag, seen)) if rules.decks else 0


def true_count(rules: BlackjackRules, seen: Collection[Card]) -> float:
    """The running count for each deck of unseen cards."""
    left = (rules.decks or 0) * len(DECK) - len(seen)
    return running_count(rules, seen) * len(DECK) / left if left > 0 else 0.0


def unseen(rules: BlackjackRules, seen: Iterable[Card] = ()) -> tuple[int, ...] | None:
    """How many cards of each value are left, aces first; `None` for the infinite deck."""
    if rules.decks is None:
        return None
    gone = Counter(VALUES[card.rank] for card in seen)
    return tuple(rules.decks * (16 if value == 10 else 4) - gone[value] for value in range(1, 11))
