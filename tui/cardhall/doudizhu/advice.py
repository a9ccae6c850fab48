"""What the bots can tell a player. Each of these may think, so call it from a thread."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from cardhall.core.game import Deal, Review, Verdict
from cardhall.core.language import Phrase
from cardhall.doudizhu.bots import levels
from cardhall.doudizhu.bots.certain import certain_doubles
from cardhall.doudizhu.bots.levels import EXPERT, Hint, expert_trouble
from cardhall.doudizhu.bots.position import Position, at_stake
from cardhall.doudizhu.engine.round import DouDizhuRound
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.spelling import play_in
from cardhall.doudizhu.engine.view import DouDizhuView

__all__ = ["Hint", "expert_trouble", "hints", "review"]

PLAYS_SHOWN = 3
NOISE = 0.5
"""An answer that is estimated to cost no more than this share of the stake is no mistake."""


def hints(view: DouDizhuView, level: str = EXPERT) -> list[Hint]:
    """The seat's legal moves, best first; none unless it is its turn.

    Plays that waste a wild card are left out. Bids have no chances.
    """
    if view.turn is None or view.turn != view.seat:
        return []
    if view.phase == "playing":
        return levels.ranked(Position.of(view), level)
    best = levels.answer(view, level)
    return [Hint(move) for move in sorted(view.legal_moves(), key=lambda move: move != best)]


def review(deal: Deal[DouDizhuRules], moves: Sequence[str], seat: int) -> Review:
    """A verdict on each of the seat's moves by choice; none without the weights."""
    round, verdicts = DouDizhuRound(deal), []
    for index, move in enumerate(moves):
        view = round.view(seat) if round.turn == seat else None
        round.apply(move)
        if view and view.phase == "playing" and not view.must_pass:
            verdicts.append(_judge(view, round.moves[-1], index))
        elif view and view.phase != "playing":
            verdicts.append(_judge_answer(view, round.moves[-1], index))
    return Review([verdict for verdict in verdicts if verdict])


def _judge(view: DouDizhuView, move: str, index: int) -> Verdict | None:
    play = play_in(move, view.wild)
    position = replace(Position.of(view), also=(play,) if play else ())
    options = levels.ranked(position, EXPERT)
    best, chance = options[0]
    if chance is None:
        return None
    # The best move has the best score, which may be with a lower chance.
    cost = max(chance - (dict(options)[move] or 0.0), 0)
    missed: Literal["win", "double"] | None = None
    if chance == 1 and move != best:
        # Searched alone, the move cannot be blamed for work that went to the others.
        made, finished = certain_doubles(position, play)
        if made is None:
            missed = "win" if finished else None
        else:
            cost = 0
            if finished:
                better, _ = certain_doubles(position, play_in(best, view.wild))
                missed = "double" if made < (better or 0) else None
    shown = [hint for n, hint in enumerate(options) if n < PLAYS_SHOWN or hint.move == move]
    leak = "doudizhu_study.leak." + ("certain" if missed else _leak(view, move, best))
    return Verdict(
        index,
        best,
        cost,
        Phrase(leak),
        chance,
        missed=missed,
        values=[(hint.move, hint.chance or 0.0) for hint in shown],
        leak=leak,
        worth=2 * at_stake(view),
    )


def _judge_answer(view: DouDizhuView, move: str, index: int) -> Verdict | None:
    if not (scores := levels.answer_scores(view)):
        return None
    from cardhall.doudizhu.bots.bidder import choice

    values = sorted(scores.items(), key=lambda scored: -scored[1])
    best, said = choice(scores), list(scores)
    question = "grab" if "grab" in scores else view.phase
    leak = (
        f"doudizhu_study.leak.{question}_{'bold' if said.index(move) > said.index(best) else 'shy'}"
    )
    noise = NOISE * (max(view.stake.total, 1) if view.landlord is None else at_stake(view))
    cost = max(scores[best] - scores[move], 0)
    return Verdict(index, best, cost, Phrase(leak), values=values, leak=leak, noise=noise)


def _leak(view: DouDizhuView, move: str, best: str) -> str:
    """The kind of mistake, as a teacher would group them."""
    made, better = play_in(move, view.wild), play_in(best, view.wild)
    bombed, should = (bool(play and play.explosive) for play in (made, better))
    if bombed != should:
        return "holds_bombs" if should else "wastes_bombs"
    if view.to_beat is None:
        return "leads"
    if made is None:
        return "passes"
    if better is None:
        return "partner" if view.landlord not in (view.seat, view.to_beat.seat) else "beats"
    return "follows"
