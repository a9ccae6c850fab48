"""The questions before the first lead: who is the landlord, who doubles, and the open hand.

Bids are numbers in the order spoken, and 0 is a pass. In call and grab, 1 is a call or a grab.
"""

from collections.abc import Sequence

from cardhall.doudizhu.engine.rules import Bidding

SEATS = 3

# Each question's moves. The first declines.
BIDS = ("bid 0", "bid 1", "bid 2", "bid 3")
CALLS = ("no call", "call")
GRABS = ("no grab", "grab")
DOUBLES = ("no double", "double")
OPENS = ("no open", "open")
ANSWERS = (*BIDS, *CALLS, *GRABS, *DOUBLES, *OPENS)
"""Every move that is not a play or a pass."""


def bid_moves(rules: Bidding, bids: Sequence[int]) -> Sequence[str]:
    """The move for each number that could be said next, allowed or not."""
    if rules.style == "points":
        return BIDS
    return GRABS if any(bids) else CALLS


def open_bids(rules: Bidding, bids: Sequence[int]) -> list[str]:
    """The moves that may follow these bids."""
    if rules.style == "points":
        return [BIDS[0], *BIDS[max(bids, default=0) + 1 :]]
    return list(bid_moves(rules, bids))


def next_bidder(rules: Bidding, bids: Sequence[int]) -> int | None:
    """`None` once the bidding has ended."""
    if len(bids) < SEATS:
        return None if len(BIDS) - 1 in bids else len(bids)
    grabbed = rules.style == "grab" and sum(bids) > 1
    return bids.index(1) if grabbed and len(bids) == SEATS else None


def last_bidder(bids: Sequence[int]) -> int | None:
    """The landlord, if the bidding ends here. A fourth bid is the caller's second."""
    last = max((place for place, bid in enumerate(bids) if bid), default=None)
    return last if last is None or last < SEATS else [bid > 0 for bid in bids].index(True)


def doubling_order(landlord: int) -> list[int]:
    """The peasants in playing order, and then the landlord."""
    return [(landlord + 1 + n) % SEATS for n in range(SEATS)]
