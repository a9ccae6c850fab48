"""What the bots can tell a player. Each of these may think, so call it from a thread."""

from collections.abc import Sequence

from cardhall.doudizhu.bidding import BIDS
from cardhall.doudizhu.bots import levels
from cardhall.doudizhu.bots.levels import EXPERT, Hint, expert_trouble
from cardhall.doudizhu.bots.position import Position
from cardhall.doudizhu.ranks import ranks_of
from cardhall.doudizhu.round import DouDizhuRound
from cardhall.doudizhu.rules import DouDizhuRules
from cardhall.doudizhu.view import DouDizhuView
from cardhall.game import Deal, Review, Verdict

__all__ = ["Hint", "expert_trouble", "hints", "review"]


def hints(view: DouDizhuView, level: str = EXPERT) -> list[Hint]:
    """The seat's legal moves, best first; none unless it is its turn. Bids have no chances."""
    if view.turn is None or view.turn != view.seat:
        return []
    if view.phase == "playing":
        return levels.ranked(Position.of(view), level)
    best = view.legal_moves()[0]
    if view.phase == "bidding" and view.rules.bidding.style == "points":
        best = BIDS[levels.bid(ranks_of(view.hand), view.bids, level)]
    elif view.phase == "bidding":
        # A call is worth a bid of 1, and a grab one of 3.
        wish = levels.bid(ranks_of(view.hand), (), level)
        best = view.legal_moves()[wish >= (3 if any(view.bids) else 1)]
    return [Hint(move) for move in sorted(view.legal_moves(), key=lambda move: move != best)]


def review(deal: Deal[DouDizhuRules], moves: Sequence[str], seat: int) -> Review:
    """A verdict on each of the seat's plays and passes; none without the expert's weights."""
    round, verdicts = DouDizhuRound(deal), []
    for index, move in enumerate(moves):
        options = hints(round.view(seat)) if round.turn == seat else []
        round.apply(move)
        if options and (chance := options[0].chance) is not None:
            made = dict(options)[round.moves[-1]] or 0.0
            verdicts.append(Verdict(index, options[0].move, chance - made, chance=chance))
    return Review(verdicts)
