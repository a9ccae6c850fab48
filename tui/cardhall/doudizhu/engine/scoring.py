"""The stake, and who pays it."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardhall.core.language import Phrase
from cardhall.core.money import chips
from cardhall.doudizhu.engine.bidding import SEATS
from cardhall.doudizhu.engine.plays import Kind, Play
from cardhall.doudizhu.engine.rules import DouDizhuRules


@dataclass(frozen=True)
class Stake:
    """What all three play for, in whole points: a base (底分) times a multiplier (倍数).

    Doubles hold between two seats only, so they are not in it.
    """

    bid: int = 0
    """The base: the highest bid, or 1 after a call."""
    bombs: int = 0
    """Bombs and rockets played, whether or not the rules double for them."""
    spring: bool = False
    """Known only at the end."""
    bomb_factor: int = 1
    spring_factor: int = 1
    grabs: int = 0
    open_hand: bool = False
    cap: int | None = None
    called: bool = False
    """The base comes from a call, and nobody bid it."""
    peasants_won: bool = False

    @property
    def spring_name(self) -> str:
        """Chinese has a word for each side's: 春天 and 反春."""
        return "peasants_spring" if self.peasants_won else "spring"

    @property
    def multiplier(self) -> int:
        return self.bomb_factor * self.spring_factor << self.grabs + self.open_hand

    @property
    def total(self) -> int:
        return self.bid * self.multiplier

    def between(self, doubles: int) -> int:
        """What the landlord and one peasant settle for, after so many doubles between them."""
        doubled = self.total << doubles
        return min(doubled, self.cap or doubled)

    @property
    def factors(self) -> list[Phrase]:
        """What multiplies to the total, in words."""
        factors = [Phrase(f"doudizhu_ui.factor.{'base' if self.called else 'bid'}", bid=self.bid)]
        if self.grabs:
            factors.append(
                Phrase("doudizhu_ui.factor.grabs", factor=1 << self.grabs, count=self.grabs)
            )
        if self.open_hand:
            factors.append(Phrase("doudizhu_ui.factor.open"))
        if self.bomb_factor > 1:
            factors.append(
                Phrase("doudizhu_ui.factor.bombs", factor=self.bomb_factor, count=self.bombs)
            )
        if self.spring_factor > 1:
            factors.append(Phrase(f"doudizhu_ui.factor.{self.spring_name}"))
        return factors


def stake_of(
    rules: DouDizhuRules,
    bids: Sequence[int],
    plays: Sequence[Play | None],
    *,
    open_hand: bool,
    over: bool,
) -> Stake:
    """The stake after these bids and turns, the landlord's first."""
    scoring, bombs = rules.scoring, sum(play.explosive for play in plays if play)
    doublings = bombs
    if scoring.hard_bombs_quadruple:
        doublings += bombs - sum(play.kind is Kind.SOFT_BOMB for play in plays if play)
    spring, called = False, rules.bidding.style == "grab"
    if over and plays:
        landlord, first, second = (sum(map(bool, plays[role::SEATS])) for role in range(SEATS))
        spring = first + second == 0 if landlord_won(plays) else landlord == 1
    return Stake(
        max(bids, default=0),
        bombs,
        spring,
        bomb_factor=2**doublings if scoring.bombs_double else 1,
        spring_factor=2 if spring and scoring.spring_doubles else 1,
        grabs=max(sum(bids) - 1, 0) if called else 0,
        called=called,
        peasants_won=over and bool(plays) and not landlord_won(plays),
        open_hand=open_hand,
        cap=None if scoring.cap == "none" else scoring.cap,
    )


def landlord_won(plays: Sequence[Play | None]) -> bool:
    """Whether the last turn of a finished game was the landlord's."""
    return len(plays) % SEATS == 1


def settle(stake: Stake, landlord: int, doubles: Sequence[bool], *, won: bool) -> tuple[int, ...]:
    """Each seat's result in hundredths. `won` is the landlord's."""
    net = [0] * SEATS
    for seat in range(SEATS):
        if seat != landlord:
            paid = chips(stake.between(doubles[seat] + doubles[landlord])) * (1 if won else -1)
            net[seat] -= paid
            net[landlord] += paid
    return tuple(net)
