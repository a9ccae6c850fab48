"""The one choice of kickers that the bots weigh for a play that uses a wild card."""

from cardhall.doudizhu.bots.packed import RANK_COUNT, count_of


def lowest_kickers(loose: int, width: int, count: int) -> int:
    """The lowest `count` singles, or pairs, of the loose cards; 0 if there are fewer."""
    kickers = 0
    for rank in range(RANK_COUNT):
        if count and count_of(loose, rank) == width:
            kickers, count = kickers + (width << 4 * rank), count - 1
    return 0 if count else kickers
