"""What the cards already seen say about those still to come."""

from collections import Counter
from collections.abc import Collection, Iterable

from cardhall.blackjack.hand import VALUES
from cardhall.blackjack.rules import BlackjackRules
from cardhall.cards import Card

TENS = "TJQK"


def tag(card: Card) -> int:
    """Hi-Lo: +1 for 2 to 6, 0 for 7 to 9, and -1 for aces and ten-value cards."""
    value = VALUES[card.rank]
    return -1 if value in (1, 10) else int(value <= 6)


def running_count(rules: BlackjackRules, seen: Iterable[Card]) -> int:
    """Always 0 with the infinite deck, which has no memory."""
    return sum(map(tag, seen)) if rules.decks else 0


def true_count(rules: BlackjackRules, seen: Collection[Card]) -> float:
    """The running count for each deck of unseen cards; 0 where they are like a fresh shoe.

    A deck without 10s counts up to +4 and not to 0, so that much for each deck seen is taken off.
    """
    deck = rules.deck
    left = (rules.decks or 0) * len(deck) - len(seen)
    usual = sum(map(tag, deck)) * len(seen)
    return (running_count(rules, seen) * len(deck) - usual) / left if left > 0 else 0.0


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
    return tuple(max(0, count - gone[rank]) for rank, count in zip(TENS, each, strict=True))
