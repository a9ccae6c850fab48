"""What the counting lab's form holds."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from cardhall.blackjack.coach.ramp import (
    FLAT,
    MOST_UNITS,
    OWN_RAMP,
    Ramp,
    limits_of,
    read_spread,
    tidy_ramp,
)
from cardhall.blackjack.counting import FARTHEST, Rounding
from cardhall.blackjack.engine.amounts import Chips
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.simulate import lab
from cardhall.core.language import Phrase
from cardhall.settings.keys import keys_of
from cardhall.ui.widgets.form import Field

_Count = Annotated[int, Meta(ge=-FARTHEST, le=FARTHEST, extra={"usual": range(-4, 5)})]


def _of_text(read: Callable[[str], object]) -> Callable[[object], object]:
    return lambda found: read(found) if isinstance(found, str) else found


_Ramp = Annotated[
    str, Meta(max_length=400, extra={"read": _of_text(tidy_ramp), "usual": (OWN_RAMP, "flat")})
]
_Spread = Annotated[int, Meta(ge=1, le=MOST_UNITS, extra={"read": _of_text(read_spread)})]
_Pace = Annotated[int, Meta(ge=1, le=lab.MOST_PER_HOUR)]


class Play(NamedTuple):
    """What decides how the rounds go. Any bets can be applied to the same rounds."""

    system: str
    indices: bool = True
    conditions: lab.Conditions = lab.ALONE
    entering: Ramp = FLAT
    """The counts to enter and leave at, where those differ."""


class Setup(Struct, frozen=True, kw_only=True):
    table: str
    """A preset's key."""
    system: str
    compare: bool = False
    indices: bool = True
    best: bool = False
    ramp: _Ramp
    spread: _Spread = lab.USUAL_SPREAD
    leave_below: _Count | Literal["never"] = "never"
    enter_at: _Count = 0
    players: Annotated[int, Meta(ge=1, le=lab.MOST_PLAYERS)] = 1
    estimate: Annotated[Rounding, Meta(extra={"labels": "lab.estimate"})] = "exact"
    rounds_per_hour: _Pace = lab.ROUNDS_PER_HOUR[0]
    unit: Chips
    bankroll: Chips
    rounds: str
    """One of `round_choices`."""

    @property
    def entering(self) -> Ramp:
        """A flat ramp that enters and leaves as the form says."""
        if isinstance(self.leave_below, str):
            return FLAT
        waits = self.enter_at > self.leave_below
        return Ramp(leave_below=self.leave_below, enter_at=self.enter_at if waits else None)

    @property
    def play(self) -> Play:
        entering = FLAT if self.entering.enter_at is None else self.entering
        return Play(
            self.system, self.indices, lab.Conditions(self.players, self.estimate), entering
        )

    @property
    def wanted_rounds(self) -> int:
        return int(self.rounds.replace(",", ""))


def changed(before: Setup, setup: Setup, rules: BlackjackRules) -> Setup:
    """With what follows from the change. `rules` are those of the new setup's table."""
    if setup.players != before.players:
        setup = replace(setup, rounds_per_hour=lab.ROUNDS_PER_HOUR[setup.players - 1])
    if isinstance(leave_below := setup.leave_below, int):
        waited = before.entering.enter_at is not None or setup.enter_at != before.enter_at
        setup = replace(setup, enter_at=max(setup.enter_at, leave_below) if waited else leave_below)
    limits = limits_of(rules)
    unit = limits.nearest(setup.unit)
    if unit == before.unit != setup.unit:
        unit = limits.nearest(unit + (limits.step if setup.unit > unit else -limits.step))
    return replace(setup, unit=unit)


def round_choices(*, served: bool) -> list[str]:
    """The usual number comes first. A server's guest can ask for no more than that."""
    usual = lab.USUAL_ROUNDS
    return [f"{rounds:,}" for rounds in (usual, *([] if served else [10 * usual]), usual // 10)]


def fields(
    setup: Setup, choices: Mapping[str, Sequence[str]], table: str, *, bets: bool
) -> list[Field]:
    """`table` is the preset's name. Without `bets`, it plays for points."""
    hidden = {"ramp" if setup.best else "spread"}
    if not bets:
        hidden = {"best", "ramp", "spread", "rounds_per_hour", "unit", "bankroll"}
    if setup.leave_below == "never":
        hidden.add("enter_at")
    return [
        Field(
            key,
            key.value_in(setup),
            Phrase(f"lab.label.{name}"),
            Phrase(f"lab.help.{name}"),
            usual=choices.get(name, ()),
            shown=table if name == "table" else "",
        )
        for name, key in keys_of(Setup).items()
        if name not in hidden
    ]
