"""The `expert` bot's answers before the first lead, and the score that each expects."""

from collections.abc import Sequence

from cardhall.doudizhu.bots.features import HAND_SLOTS, QUESTION_SLOTS, describe_dealt
from cardhall.doudizhu.bots.network import ODDS, RESULT, Networks, sigmoid
from cardhall.doudizhu.bots.position import at_stake, pack
from cardhall.doudizhu.engine.bidding import DOUBLES, OPENS, bid_moves, doubling_order
from cardhall.doudizhu.engine.ranks import RANKS, ranks_of
from cardhall.doudizhu.engine.rules import Bidding
from cardhall.doudizhu.engine.view import DouDizhuView

KITTY_SLOTS = slice(3, QUESTION_SLOTS)
OPEN_HAND_RISK = 3
"""How many times as often a landlord expects to lose once its hand is seen."""


def scores(view: DouDizhuView, networks: Networks) -> dict[str, float]:
    """The points that the seat expects after each legal answer. Of equals, the first is best."""
    rules, hand = view.rules.bidding, [0] * HAND_SLOTS
    describe_dealt(hand, pack(ranks_of(view.hand)))
    if view.landlord is None:
        (outputs,) = networks.bidder([describe_question(rules, view.bids)], hand)
        said = bid_moves(rules, view.bids)
        return {move: float(outputs[said.index(move)]) for move in view.legal_moves()}
    order = doubling_order(view.landlord)
    earlier = [view.doubles[seat] for seat in order[: order.index(view.turn or 0)]]
    row = describe_question(rules, view.bids, earlier if rules.doubling else None)
    row[KITTY_SLOTS] = (RANKS.index(rank) + 1 for rank in ranks_of(view.kitty))
    (outputs,) = networks.bidder([row], hand)
    if view.phase == "doubling":
        result = float(outputs[RESULT])
        return {move: result * at_stake(view, more) for more, move in enumerate(DOUBLES)}
    capped = view.stake.between(view.doubles[view.landlord]) == view.stake.cap
    risk = float(sigmoid(-outputs[ODDS]))
    hidden, seen = 1 - 2 * risk, (1 if capped else 2) * (1 - 2 * OPEN_HAND_RISK * risk)
    return {OPENS[0]: hidden * at_stake(view), OPENS[1]: seen * at_stake(view)}


def describe_question(
    rules: Bidding, bids: Sequence[int], doubles: Sequence[bool] | None = None
) -> list[int]:
    """The slots for what has been said, with those for the kitty left empty.

    `doubles` are the answers of the peasants who were asked before this seat, if any is asked.
    """
    said = _numbered(bids, len(bid_moves(rules, bids)))
    points = rules.style == "points"
    asked = 0 if doubles is None else _numbered(doubles, len(DOUBLES))
    return [said * points, said * (not points), asked, 0, 0, 0]


def _numbered(answers: Sequence[int], choices: int) -> int:
    """A number from 1 that no other list of answers has."""
    number = 0
    for choice in answers:
        number = number * choices + choice + 1
    return number + 1
