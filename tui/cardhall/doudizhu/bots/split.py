"""Searches the ways to split a hand into plays.

A play's *burden* is about 10 if it gives the lead away, 0 if it keeps it, and −10 if it can win
the lead back. The best split is the one with the least burden in all.
"""

from typing import NamedTuple

from cardhall.doudizhu.bots.packed import (
    CHAINABLE,
    JOKERS,
    RANK_COUNT,
    at_least,
    count_of,
    plain,
    ranks_in,
    runs,
    wilds_in,
)
from cardhall.doudizhu.engine.ranks import ACE, BLACK_JOKER, TWO

# By the number of cards of a rank, then the rank. It is flat because Numba indexes that fastest.
BURDENS = (
    *(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
    *(13, 13, 12, 12, 11, 11, 10, 9, 8, 6, 4, 1, -4, -8, -11),
    *(12, 12, 11, 11, 10, 9, 8, 7, 5, 3, 1, -2, -9, 0, 0),
    *(9, 9, 8, 8, 7, 6, 5, 4, 3, 1, -1, -4, -14, 0, 0),
    *(-12, -12, -12, -12, -12, -12, -12, -12, -13, -13, -13, -14, -20, 0, 0),
)
SHORTEST_CHAIN = (5, 3, 2)
WILD_WORTH = 10
"""About how much burden a wild card takes away."""


class Split(NamedTuple):
    burden: int
    plays: int
    """The fewest plays of any split, leaving four with two aside."""
    loose: int
    """The cards in no chain."""
    chains: int
    carriers: int
    """Trios, in planes or not, each of which can carry a single or a pair away."""
    cards: int
    """The hand, with each wild card as the rank that it stands for."""


def wild_split(hand: int, wild: int) -> Split:
    """Gives the wild cards ranks, one or two at a time, where each sheds the most burden."""
    wilds, split = wilds_in(hand, wild), best_split(plain(hand, wild))
    while wilds:
        cards, loose = split.cards, split.loose
        least, best, used = 999, 0, 1
        for rank in range(TWO + 1):
            card, count, width = 1 << 4 * rank, count_of(loose, rank), count_of(cards, rank) + 1
            if width > 4:
                continue
            burden = 999
            if width < 4 and links(cards, card, width):
                burden = best_split(cards + card).burden
            elif count or card == wild:
                carriers = split.carriers + (count == 2) - (count == 3)
                burden = split.burden - loose_burden(loose, split.carriers)
                burden += loose_burden(loose + card, carriers)
            if burden < least:
                least, best, used = burden, card, 1
            if wilds > 1 and count == 2 and width == 3:
                burden = split.burden + WILD_WORTH - BURDENS[2 * RANK_COUNT + rank]
                burden += BURDENS[4 * RANK_COUNT + rank]
                if burden < least:
                    least, best, used = burden, card, 2
        wilds, split = wilds - used, best_split(cards + best * used)
    return split


def links(cards: int, card: int, width: int) -> bool:
    """Whether one more card makes a new chain of this width."""
    shortest = SHORTEST_CHAIN[width - 1]
    return runs(cards + card, width, shortest) != runs(cards, width, shortest)


def best_split(hand: int) -> Split:
    least, fewest, best = 999, 99, (hand, 0, 0)
    # Each entry: the cards left, the lowest rank that may start a chain, and of the chains taken
    # out so far their number, their burden and their trios.
    stack = [(hand, 0, 0, 0, 0)]
    while stack:
        loose, lowest, chains, burden, trios = stack.pop()
        held, threes = ranks_in(at_least(loose, 1)), ranks_in(at_least(loose, 3))
        carriers = trios + threes - ranks_in(at_least(loose, 4))
        rocket = int(loose & JOKERS == JOKERS)
        plays = chains + held - rocket - min(carriers, held - threes - 2 * rocket)
        fewest = min(fewest, plays)
        total = burden + loose_burden(loose, carriers) if plays <= fewest + 2 else least
        if total < least:
            least, best = total, (loose, chains, carriers)
        for width in range(1, 4):
            shortest = SHORTEST_CHAIN[width - 1]
            starts, start = runs(loose, width, shortest) >> 4 * lowest, lowest
            while starts:
                left, top = loose, start
                while starts & 1 and top <= ACE and loose >> 4 * top & 7 >= width:
                    left -= width << 4 * top
                    length = top - start + 1
                    if length >= shortest:
                        more = 2 + (ACE - top) // 2 if width * length < 7 else 2
                        planed = trios + length * (width == 3)
                        stack.append((left, start, chains + 1, burden + more, planed))
                    top += 1
                starts, start = starts >> 4, start + 1
    return Split(least, fewest, *best, hand)


def loose_burden(loose: int, carriers: int) -> int:
    """The burden of cards played rank by rank, with the lowest singles and pairs carried away."""
    small, burden = at_least(loose, 1) - at_least(loose, 3) & CHAINABLE, 0
    for _ in range(carriers):
        lowest = small & -small
        loose, small = loose & ~(7 * lowest), small - lowest
    for rank in range(RANK_COUNT):
        burden += BURDENS[(loose >> 4 * rank & 7) * RANK_COUNT + rank]
    return burden - (loose >> 4 * BLACK_JOKER == 0x11)
