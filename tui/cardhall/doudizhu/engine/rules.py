"""The keys of a Dou Dizhu preset. Each key's line of help is `doudizhu.keys.<table>.<key>`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from cardhall.core import game

USUAL_CAPS = (12, 16, 24, 32, 48, 64, 96, 128, 256)


class Dealing(Struct, frozen=True, kw_only=True):
    shuffle: Annotated[
        Literal["full", "none"],
        game.aliases({"full": "洗牌", "none": "noshuffle unshuffled 不洗牌"}),
        Meta(extra={"labels": "doudizhu.shuffle"}),
    ] = "full"


class Bidding(Struct, frozen=True, kw_only=True):
    style: Annotated[
        Literal["points", "grab"],
        game.aliases({"points": "point 叫分", "grab": "grabs call callandgrab 抢地主 叫地主"}),
        Meta(extra={"labels": "doudizhu.style"}),
    ] = "points"
    doubling: bool = False
    open_hand: bool = False


class Plays(Struct, frozen=True, kw_only=True):
    four_with_two: bool = True
    wild: bool = False


class Scoring(Struct, frozen=True, kw_only=True):
    bombs_double: bool = True
    hard_bombs_quadruple: bool = False
    spring_doubles: bool = True
    cap: Annotated[
        Annotated[int, Meta(ge=1, le=1_000_000)] | Literal["none"],
        Meta(extra={"usual": USUAL_CAPS}),
    ] = "none"


class DouDizhuRules(game.Rules, frozen=True, kw_only=True):
    game: str = "doudizhu"
    deal: Dealing = field(default_factory=Dealing)
    bidding: Bidding = field(default_factory=Bidding)
    plays: Plays = field(default_factory=Plays)
    scoring: Scoring = field(default_factory=Scoring)
