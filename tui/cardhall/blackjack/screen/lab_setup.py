"""What the counting lab's form holds."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from cardhall.blackjack.coach.ramp import MOST_UNITS, OWN_RAMP, read_spread, tidy_ramp
from cardhall.blackjack.counting import FARTHEST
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


class Setup(Struct, frozen=True, kw_only=True):
    table: str
    """A preset's key."""
    system: str
    indices: bool = True
    best: bool = False
    ramp: _Ramp
    spread: _Spread = lab.USUAL_SPREAD
    leave_below: _Count | Literal["never"] = "never"
    bankroll: Annotated[int, Meta(ge=1, le=1_000_000)] = 1000
    rounds: str
    """One of `round_choices`."""

    @property
    def play(self) -> tuple[str, str, bool]:
        """What decides how the rounds are played. Any bets can be applied to the same rounds."""
        return self.table, self.system, self.indices

    @property
    def wanted_rounds(self) -> int:
        return int(self.rounds.replace(",", ""))


def round_choices(*, served: bool) -> list[str]:
    """The usual number comes first. A server's guest can ask for no more than that."""
    usual = lab.USUAL_ROUNDS
    return [f"{rounds:,}" for rounds in (usual, *([] if served else [10 * usual]), usual // 10)]


def fields(
    setup: Setup, choices: Mapping[str, Sequence[str]], table: str, *, bets: bool
) -> list[Field]:
    """`table` is the preset's name. Without `bets`, it plays for points."""
    hidden = {"ramp" if setup.best else "spread"} if bets else {"best", "ramp", "spread"}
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
