"""The exact odds of side bets, off a fresh shoe. It needs no NumPy."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from math import factorial, perm, prod

from cardhall.blackjack.engine.hand import total
from cardhall.blackjack.engine.paytable import Line, SideBet
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.core.cards import RANKS, SUITS, Card

_RUN = Line(name="run", ranks="run", pays="1:1")


def side_bet_edges(rules: BlackjackRules) -> dict[str, float]:
    """The player's expectation for one chip on each side bet, by id."""
    return {key: _edge(bet, line_chances(rules, bet)) for key, bet in rules.offered.items()}


def line_chances(rules: BlackjackRules, side_bet: SideBet) -> list[float]:
    """For each line, the chance that it is the one paid."""
    ranks = "".join(dict.fromkeys(card.rank for card in rules.deck))
    return list(_chances(side_bet, ranks, rules.decks))


def _edge(bet: SideBet, chances: Sequence[float]) -> float:
    return sum(float(line.ratio + 1) * p for line, p in zip(bet.lines, chances, strict=True)) - 1


@lru_cache(maxsize=256)
def _chances(bet: SideBet, ranks: str, decks: int | None) -> tuple[float, ...]:
    lines, paid = bet.lines, Counter[int]()
    # The sort is stable, so of lines that pay the same the first is paid, as at the table.
    best_first = sorted(range(len(lines)), key=lambda place: -lines[place].ratio)
    for alike in _alike(bet, ranks):
        by_rank = [place for place in best_first if lines[place].matches_ranks(alike[0])]
        repeats = _repeats(alike[0])
        hands = len(alike) * factorial(bet.size) // prod(map(factorial, repeats))
        for suits, ways in _suitings(repeats, decks):
            found = next((place for place in by_rank if lines[place].matches_suits(suits)), -1)
            paid[found] += hands * ways
    return tuple(paid[place] / paid.total() for place in range(len(lines)))


def _alike(bet: SideBet, ranks: str) -> Iterator[list[Sequence[Card]]]:
    """Every set of ranks, in groups that no line tells apart."""
    named = {tuple(sorted(line.ranks.split())) for line in bet.lines if line.ranks}
    groups = defaultdict[object, list[Sequence[Card]]](list)
    for held in combinations_with_replacement(sorted(ranks), bet.size):
        cards = [Card(rank) for rank in held]
        key = total(cards), _repeats(cards), _RUN.matches_ranks(cards), held in named and held
        groups[key].append(cards)
    return iter(groups.values())


def _repeats(cards: Sequence[Card]) -> tuple[int, ...]:
    ranks = [card.rank for card in cards]
    return tuple(sorted(map(ranks.count, set(ranks))))


@cache
def _suitings(repeats: tuple[int, ...], decks: int | None) -> list[tuple[list[Card], int]]:
    """One hand for each suiting that a line tells apart, and in how many ways a shoe gives it."""
    ranks = [RANKS[place] for place, count in enumerate(repeats) for _ in range(count)]
    hands, ways = dict[object, list[Card]](), Counter[object]()
    for suits in product(SUITS, repeat=len(ranks)):
        cards = list(map(Card, ranks, suits))
        key = frozenset(suits), *sorted(card.suit for card in cards if ranks.count(card.rank) > 1)
        hands[key] = cards
        ways[key] += prod(perm(decks, count) for count in Counter(cards).values()) if decks else 1
    return [(hands[key], count) for key, count in ways.items()]
