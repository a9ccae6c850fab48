"""Asks a bot of any of the three levels. NumPy is imported only when the expert is first asked."""

from typing import TYPE_CHECKING, NamedTuple

from cardhall.core.language import Phrase
from cardhall.doudizhu.bots import habits
from cardhall.doudizhu.bots.position import Position
from cardhall.doudizhu.engine.plays import move_of
from cardhall.doudizhu.engine.view import DouDizhuView

if TYPE_CHECKING:
    from cardhall.doudizhu.bots.network import Networks

EXPERT = "expert"
# The expert's style is for when its weights cannot be read.
_STYLES = {"easy": habits.EASY, "normal": habits.NORMAL, EXPERT: habits.NORMAL}


class Hint(NamedTuple):
    move: str
    chance: float | None = None
    """The expert's estimate that the seat's side wins after this move; 1 if it is certain."""


def ranked(position: Position, level: str) -> list[Hint]:
    """The position's options, best first."""
    if networks := _networks(level):
        from cardhall.doudizhu.bots import expert

        return [Hint(move_of(play), chance) for play, chance in expert.weigh(position, networks)]
    return [Hint(move_of(play)) for play in habits.ranked(position, _STYLES[level])]


def answer(view: DouDizhuView, level: str) -> str:
    """The move to make before the first lead."""
    if scores := answer_scores(view, level):
        from cardhall.doudizhu.bots import bidder

        return bidder.choice(scores)
    return habits.answer(view)


def answer_scores(view: DouDizhuView, level: str = EXPERT) -> dict[str, float]:
    """The points that the expert expects from each such move. The other bots have no figures."""
    if networks := _networks(level):
        from cardhall.doudizhu.bots import bidder

        return bidder.scores(view, networks)
    return {}


def expert_trouble() -> Phrase | None:
    """Why `normal` plays in the expert's place; `None` if it does not. Loads the weights."""
    from cardhall.doudizhu.bots.network import shipped

    return found if isinstance(found := shipped(), Phrase) else None


def _networks(level: str) -> "Networks | None":
    if level != EXPERT:
        return None
    from cardhall.doudizhu.bots.network import shipped

    return None if isinstance(found := shipped(), Phrase) else found
