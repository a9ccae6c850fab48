"""What a deal is found by: the player's role, and anyone's bomb, rocket or spring."""

from cardhall.core.game import Situations
from cardhall.core.language import Phrase
from cardhall.doudizhu.engine.plays import Kind
from cardhall.doudizhu.engine.view import DouDizhuView

_WORDS = {
    "bomb": "bombs 炸弹 爆弾",
    "rocket": "rockets 王炸 火箭 ロケット",
    "landlord": "地主",
    "peasant": "peasants farmer 农民 農民",
    "spring": "springs 春天 反春",
}


def situations(view: DouDizhuView) -> Situations:
    if view.landlord is None:
        return Situations()
    kinds = [turn.play.kind for turn in view.history if turn.play and turn.play.explosive]
    rocket, bombs = Kind.ROCKET in kinds, sum(kind is not Kind.ROCKET for kind in kinds)
    role = "landlord" if view.seat == view.landlord else "peasant"
    tags = {role: True, "bomb": bombs, "rocket": rocket, "spring": view.stake.spring}
    what = "both" if bombs and rocket else "bombs" if bombs else "rocket" if rocket else "none"
    opening = Phrase(f"doudizhu_study.opening.{what}", count=bombs)
    return Situations(opening, frozenset(tag for tag, there in tags.items() if there))


def search_pattern(text: str) -> str | None:
    return next(
        (f" {tag} " for tag, words in _WORDS.items() if text in (tag, *words.split())), None
    )
