"""Cards as one integer, four bits for the count of each rank, so that searches run fast.

A *mask* is such an integer with counts of 0 or 1. Training compiles this module, `split` and
`features` with Numba, so they hold only plain functions of integers, tuples and lists.
"""

from cardhall.doudizhu.engine.ranks import ACE, BLACK_JOKER, RANKS

RANK_COUNT = len(RANKS)
ONES = sum(1 << 4 * rank for rank in range(RANK_COUNT))
CHAINABLE = ONES & (1 << 4 * (ACE + 1)) - 1
JOKERS = 0x11 << 4 * BLACK_JOKER
LOW_HALVES = 0x0F0F0F0F0F0F0F0F
ALL_CARDS = 4 * ONES - 3 * JOKERS


def count_of(cards: int, rank: int) -> int:
    return cards >> 4 * rank & 7


def at_least(cards: int, count: int) -> int:
    """The mask of ranks held `count` times or more."""
    return cards + (8 - count) * ONES >> 3 & ONES


def ranks_in(mask: int) -> int:
    """How many ranks a mask has. As 16 is 1 modulo 15, the remainder adds up its digits."""
    return RANK_COUNT if mask == ONES else mask % 15


def size_of(cards: int) -> int:
    """How many cards. As 256 is 1 modulo 255, the remainder adds up the bytes."""
    return ((cards & LOW_HALVES) + (cards >> 4 & LOW_HALVES)) % 255


def lacking(cards: int, hand: int) -> int:
    """Those of the cards that the hand does not hold."""
    spare = (cards | 8 * ONES) - hand
    return spare & (spare >> 3 & ONES) * 7


def plain(cards: int, wild: int) -> int:
    """Without the wild cards. Here and elsewhere, `wild` is one such card, or 0."""
    return cards & ~(7 * wild)


def wilds_in(cards: int, wild: int) -> int:
    return (cards & 7 * wild) % 15


def holds(hand: int, cards: int) -> bool:
    return (hand | 8 * ONES) - cards & 8 * ONES == 8 * ONES


def runs(cards: int, width: int, length: int) -> int:
    """The mask of ranks that start `length` ranks in a row, each held `width` times."""
    mask = at_least(cards, width)
    if length > 1:
        mask &= CHAINABLE
        for _ in range(length - 1):
            mask &= mask >> 4
    return mask


def above(mask: int, rank: int) -> int:
    """How many of a mask's ranks are higher."""
    return (mask >> 4 * rank + 4) % 15


def bombs_in(cards: int) -> int:
    """Bombs, and the rocket."""
    return ranks_in(at_least(cards, 4)) + (cards & JOKERS == JOKERS)
