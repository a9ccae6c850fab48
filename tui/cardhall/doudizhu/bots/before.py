"""What is known before the first lead, as the fields that start a record."""

from collections.abc import Sequence

from cardhall.doudizhu.bots.features import DECLINED
from cardhall.doudizhu.engine.bidding import SEATS, last_bidder, next_bidder
from cardhall.doudizhu.engine.rules import Bidding

Answer = bool | None
"""`None` is for a question that was not asked."""


def before(
    rules: Bidding,
    bids: Sequence[int],
    doubles: Sequence[Answer] = (None,) * SEATS,
    opened: Answer = None,
    wild: int = 0,
    unshuffled: bool = False,
) -> tuple[int, ...]:
    """`doubles` are by role. There are no `bids` if they are not known."""
    said, landlord = [0] * SEATS, last_bidder(bids) or 0
    for place, bid in enumerate(bids):
        role = ((next_bidder(rules, bids[:place]) or 0) - landlord) % SEATS
        highest = max(bids[:place], default=0)
        if rules.style == "points":
            said[role] = 1 + bid + 4 * highest
        else:
            said[role] += 4 + 4 * bid if said[role] else 13 + bid + 2 * highest
    answers = (0 if answer is None else DECLINED + answer for answer in (*doubles, opened))
    return *said, *answers, wild, unshuffled
