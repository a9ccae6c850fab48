"""The `expert` bot's answers before the first lead, and the score that each expects."""

from collections.abc import Mapping, Sequence

from cardhall.doudizhu.bots.features import HAND_SLOTS, describe_dealt, variant
from cardhall.doudizhu.bots.network import BOMB_SCALE, OPEN_RESULT, RESULT, Networks
from cardhall.doudizhu.bots.position import at_stake, pack
from cardhall.doudizhu.engine.bidding import BIDS, DOUBLES, OPENS, bid_moves, doubling_order
from cardhall.doudizhu.engine.ranks import RANKS, ranks_of
from cardhall.doudizhu.engine.rules import Bidding
from cardhall.doudizhu.engine.view import DouDizhuView

VARIANT_SLOT, KITTY_SLOTS, WILD_KITTY_SLOT = 3, slice(4, 7), 7
CAUTION = 0.12
"""What the risk of a bid costs, in points for the bid squared. So a close hand bids low."""


def scores(view: DouDizhuView, networks: Networks) -> dict[str, float]:
    """The points that the seat expects after each legal answer."""
    rules, hand = view.rules.bidding, [0] * HAND_SLOTS
    describe_dealt(hand, pack(ranks_of(view.hand)), pack(view.wild))
    game = variant(view.rules.plays.wild, view.rules.deal.shuffle == "none")
    if view.landlord is None:
        row = describe_question(rules, view.bids)
    else:
        order, kitty = doubling_order(view.landlord), ranks_of(view.kitty)
        earlier = [view.doubles[seat] for seat in order[: order.index(view.turn or 0)]]
        row = describe_question(rules, view.bids, earlier if rules.doubling else None)
        row[KITTY_SLOTS] = (RANKS.index(rank) + 1 for rank in kitty)
        row[WILD_KITTY_SLOT] = 1 + kitty.count(view.wild) if view.wild else 0
    row[VARIANT_SLOT] = game
    outputs = (networks.bidder([row], hand)[0] * (BOMB_SCALE if game else 1)).tolist()
    if view.landlord is None:
        said = bid_moves(rules, view.bids)
        return {move: outputs[said.index(move)] for move in view.legal_moves()}
    if view.phase == "doubling":
        return {move: outputs[RESULT] * at_stake(view, more) for more, move in enumerate(DOUBLES)}
    # To be seen is never a help in itself.
    results = outputs[RESULT], min(outputs[RESULT], outputs[OPEN_RESULT])
    return {move: results[more] * at_stake(view, more) for more, move in enumerate(OPENS)}


def choice(scores: Mapping[str, float]) -> str:
    """Of equals, the first."""
    risks = {move: CAUTION * bid**2 for bid, move in enumerate(BIDS)}
    return max(scores, key=lambda move: scores[move] - risks.get(move, 0))


def describe_question(
    rules: Bidding, bids: Sequence[int], doubles: Sequence[bool] | None = None
) -> list[int]:
    """The slots for what has been said, with those for the variant and the kitty left empty.

    `doubles` are the answers of the peasants who were asked before this seat, if any is asked.
    """
    said = _numbered(bids, len(bid_moves(rules, bids)))
    points = rules.style == "points"
    asked = 0 if doubles is None else _numbered(doubles, len(DOUBLES))
    return [said * points, said * (not points), asked, 0, 0, 0, 0, 0]


def _numbered(answers: Sequence[int], choices: int) -> int:
    """A number from 1 that no other list of answers has."""
    number = 0
    for answer in answers:
        number = number * choices + answer + 1
    return number + 1
