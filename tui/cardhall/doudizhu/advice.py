"""What the bots can tell a player. Each of these may think, so call it from a thread."""

from collections.abc import Sequence
from typing import Literal

from cardhall.core.game import Deal, Review, Verdict
from cardhall.doudizhu.bots import levels
from cardhall.doudizhu.bots.certain import certain_doubles
from cardhall.doudizhu.bots.levels import EXPERT, Hint, expert_trouble
from cardhall.doudizhu.bots.position import Position
from cardhall.doudizhu.engine.round import DouDizhuRound
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.view import DouDizhuView

__all__ = ["Hint", "expert_trouble", "hints", "review"]


def hints(view: DouDizhuView, level: str = EXPERT) -> list[Hint]:
    """The seat's legal moves, best first; none unless it is its turn. Bids have no chances."""
    if view.turn is None or view.turn != view.seat:
        return []
    if view.phase == "playing":
        return levels.ranked(Position.of(view), level)
    best = levels.answer(view, level)
    return [Hint(move) for move in sorted(view.legal_moves(), key=lambda move: move != best)]


def review(deal: Deal[DouDizhuRules], moves: Sequence[str], seat: int) -> Review:
    """A verdict on each of the seat's plays, and passes by choice; none without the weights."""
    round, verdicts = DouDizhuRound(deal), []
    for index, move in enumerate(moves):
        view = round.view(seat) if round.turn == seat else None
        round.apply(move)
        if view and view.phase == "playing" and not view.must_pass:
            verdicts.append(_judge(view, round.moves[-1], index))
    return Review([verdict for verdict in verdicts if verdict])


def _judge(view: DouDizhuView, move: str, index: int) -> Verdict | None:
    options = hints(view)
    best, chance = options[0]
    if chance is None:
        return None
    cost = chance - (dict(options)[move] or 0.0)
    missed: Literal["win", "double"] | None = None
    if chance == 1 and move != best:
        # Searched alone, the move cannot be blamed for work that went to the others.
        made, better = (certain_doubles(Position.of(view), choice) for choice in (move, best))
        if made is None:
            missed = "win"
        else:
            cost, missed = 0, "double" if made < (better or 0) else None
    return Verdict(index, best, cost, chance=chance, missed=missed)
