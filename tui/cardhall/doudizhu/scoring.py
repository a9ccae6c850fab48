"""The stake, and who pays it."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardhall.doudizhu.plays import Play
from cardhall.doudizhu.rules import Scoring
from cardhall.language import Phrase
from cardhall.money import chips

SEATS = 3


@dataclass(frozen=True)
class Stake:
    """The stake and its factors, in whole points."""

    bid: int = 0
    bombs: int = 0
    """Bombs and rockets played, whether or not the rules double for them."""
    spring: bool = False
    """Known only at the end."""
    bomb_factor: int = 1
    spring_factor: int = 1

    @property
    def total(self) -> int:
        return self.bid * self.bomb_factor * self.spring_factor

    @property
    def factors(self) -> list[Phrase]:
        """What multiplies to the total, in words."""
        factors = [Phrase("doudizhu_ui.factor.bid", bid=self.bid)]
        if self.bomb_factor > 1:
            factors.append(
                Phrase("doudizhu_ui.factor.bombs", factor=self.bomb_factor, count=self.bombs)
            )
        if self.spring_factor > 1:
            factors.append(Phrase("doudizhu_ui.factor.spring"))
        return factors


def stake_of(scoring: Scoring, bid: int, plays: Sequence[Play | None], *, over: bool) -> Stake:
    """The stake after these turns, the landlord's first."""
    bombs = sum(play.explosive for play in plays if play)
    spring = False
    if over and plays:
        landlord, first, second = (sum(map(bool, plays[role::SEATS])) for role in range(SEATS))
        spring = first + second == 0 if landlord_won(plays) else landlord == 1
    return Stake(
        bid,
        bombs,
        spring,
        bomb_factor=2**bombs if scoring.bombs_double else 1,
        spring_factor=2 if spring and scoring.spring_doubles else 1,
    )


def landlord_won(plays: Sequence[Play | None]) -> bool:
    """Whether the last turn of a finished game was the landlord's."""
    return len(plays) % SEATS == 1


def settle(stake: Stake, landlord: int | None, plays: Sequence[Play | None]) -> tuple[int, ...]:
    """Each seat's result in hundredths."""
    gain = chips(stake.total if landlord_won(plays) else -stake.total)
    return tuple(2 * gain if seat == landlord else -gain for seat in range(SEATS))
