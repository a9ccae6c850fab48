"""The exact odds of side bets, off a fresh shoe. It needs no NumPy."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from math import perm, prod

from cardhall.blackjack.counting import one_deck
from cardhall.blackjack.engine.hand import VALUES, Hand, total
from cardhall.blackjack.engine.paytable import Line, SideBet, best_line
from cardhall.blackjack.engine.rules import BlackjackRules, Dealer, Payout, ShoeRules
from cardhall.blackjack.engine.settle import is_natural, must_draw
from cardhall.core.cards import RANKS, SUITS, Card

_RUN = Line(name="run", ranks="run", pays="1:1")


def side_bet_edges(rules: BlackjackRules) -> dict[str, float]:
    """The player's expectation for one chip on each side bet, by id."""
    return {key: _edge(bet, line_chances(rules, bet)) for key, bet in rules.offered.items()}


def line_chances(rules: BlackjackRules, side_bet: SideBet) -> list[float]:
    """For each line, the chance that it is the one paid."""
    shoe = ShoeRules(decks=rules.shoe.decks, pip_tens=rules.shoe.pip_tens)
    payout = Payout(
        blackjack="3:2" if rules.naturals else "none", five_cards=rules.payout.five_cards
    )
    # Only the rules that bear on a side bet are kept, so that others change nothing in the cache.
    dealing = BlackjackRules(shoe=shoe, dealer=Dealer(soft_17=rules.dealer.soft_17), payout=payout)
    return list((_on_dealer if side_bet.cards == "dealer" else _on_deal)(dealing, side_bet))


def _edge(bet: SideBet, chances: Sequence[float]) -> float:
    return sum(float(line.ratio + 1) * p for line, p in zip(bet.lines, chances, strict=True)) - 1


@lru_cache(maxsize=256)
def _on_dealer(rules: BlackjackRules, bet: SideBet) -> tuple[float, ...]:
    """The players' cards are unknown, so the dealer's are as if they were dealt first."""
    paid = [0.0] * len(bet.lines)
    for hand, chance in _dealer_hands(rules):
        if line := best_line(bet.lines, hand.cards, dealer_natural=is_natural(rules, hand)):
            paid[bet.lines.index(line)] += chance
    return tuple(paid)


@lru_cache(maxsize=16)
def _dealer_hands(rules: BlackjackRules) -> list[tuple[Hand, float]]:
    """One finished hand for each total and number of cards, with the chance of all such."""
    full = dict(zip(RANKS[:10], (n * (rules.decks or 1) for n in one_deck(rules)), strict=True))
    size, gone = sum(full.values()), bool(rules.decks)
    hands, chances = dict[object, Hand](), defaultdict[object, float](float)
    drawing = {"": 1.0}
    while drawing:
        longer = defaultdict[str, float](float)
        for held, chance in drawing.items():
            for rank, count in full.items():
                left = (count - gone * held.count(rank)) / (size - gone * len(held))
                longer["".join(sorted(held + rank))] += chance * left
        drawing = {}
        for held, chance in longer.items():
            hand = Hand(cards=[Card(rank) for rank in held])
            if must_draw(rules, hand):
                drawing |= {held: chance} if chance else {}
            else:
                hands[key := (hand.total.points, len(held))] = hand
                chances[key] += chance
    return [(hands[key], chance) for key, chance in chances.items()]


@lru_cache(maxsize=256)
def _on_deal(rules: BlackjackRules, bet: SideBet) -> tuple[float, ...]:
    lines, paid = bet.lines, defaultdict[int, float](float)
    # The sort is stable, so of lines that pay the same the first is paid, as at the table.
    best_first = sorted(range(len(lines)), key=lambda place: -lines[place].ratio)
    for cards, orders, naturals in _alike(rules, bet):
        by_rank = [place for place in best_first if lines[place].matches_ranks(cards)]
        for natural, hands in ((True, naturals), (False, orders - naturals)):
            left = [place for place in by_rank if lines[place].dealer_natural in (None, natural)]
            for suits, ways in _suitings(_pattern(cards), rules.decks) if hands else ():
                found = next((place for place in left if lines[place].matches_suits(suits)), -1)
                paid[found] += hands * ways
    return tuple(paid[place] / sum(paid.values()) for place in range(len(lines)))


def _alike(rules: BlackjackRules, bet: SideBet) -> Iterator[tuple[list[Card], int, float]]:
    """The ranks that can be dealt, in groups that no line tells apart.

    Of each: an example, how many deals it has, and the sum of their chances of a dealer's natural.
    """
    ranks = sorted({card.rank for card in rules.deck})
    named = {tuple(sorted(line.ranks.split())) for line in bet.lines if line.ranks}
    asked = rules.naturals and any(line.dealer_natural is not None for line in bet.lines)
    examples, orders = dict[object, list[Card]](), Counter[object]()
    naturals = defaultdict[object, float](float)
    for two in combinations_with_replacement(ranks, 2):
        for up in ranks if bet.cards == "hand+up" else [""]:
            cards, held = [Card(rank) for rank in (*two, *up)], tuple(sorted((*two, *up)))
            key = total(cards), _pattern(cards), _RUN.matches_ranks(cards), held in named and held
            examples[key] = cards
            orders[key] += len(set(two))
            naturals[key] += len(set(two)) * _natural_chance(rules, cards) if asked else 0
    return ((cards, orders[key], naturals[key]) for key, cards in examples.items())


def _natural_chance(rules: BlackjackRules, cards: Sequence[Card]) -> float:
    """That of the dealer, once a spot's two cards are dealt, and perhaps the up card."""
    deck, decks = one_deck(rules), rules.decks or 1
    gone = [VALUES[card.rank] for card in cards] if rules.decks else []
    aces, tens = deck[0] * decks - gone.count(1), deck[-1] * decks - gone.count(10)
    left = sum(deck) * decks - len(gone)
    if cards[2:]:
        return {1: tens, 10: aces}.get(VALUES[cards[2].rank], 0) / left
    return 2 * aces * tens / left / (left - bool(rules.decks))


def _pattern(cards: Sequence[Card]) -> tuple[int, ...]:
    """For each card, the place of the first that has its rank."""
    ranks = [card.rank for card in cards]
    return tuple(map(ranks.index, ranks))


@cache
def _suitings(pattern: tuple[int, ...], decks: int | None) -> list[tuple[list[Card], int]]:
    """One hand for each suiting that a line tells apart, and in how many ways a shoe gives it."""
    ranks = [RANKS[place] for place in pattern]
    hands, ways = dict[object, list[Card]](), Counter[object]()
    for suits in product(SUITS, repeat=len(ranks)):
        cards = list(map(Card, ranks, suits))
        paired = sorted(card.suit for card in cards if ranks.count(card.rank) > 1)
        key = frozenset(suits), cards.count(cards[-1]), *paired
        hands[key] = cards
        ways[key] += prod(perm(decks, count) for count in Counter(cards).values()) if decks else 1
    return [(hands[key], count) for key, count in ways.items()]
