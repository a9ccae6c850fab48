"""The keys of a Dou Dizhu preset. Each key's line of help is `doudizhu.keys.<table>.<key>`."""

from msgspec import Struct, field

from cardhall import game


class Plays(Struct, frozen=True, kw_only=True):
    four_with_two: bool = True


class Scoring(Struct, frozen=True, kw_only=True):
    bombs_double: bool = True
    spring_doubles: bool = True


class DouDizhuRules(game.Rules, frozen=True, kw_only=True):
    game: str = "doudizhu"
    plays: Plays = field(default_factory=Plays)
    scoring: Scoring = field(default_factory=Scoring)
