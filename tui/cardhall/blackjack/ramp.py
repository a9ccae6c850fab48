"""Bet ramps: how many units to bet at each count."""

import re
import unicodedata
from functools import lru_cache

from msgspec import Struct

from cardhall.blackjack.counting import FARTHEST
from cardhall.errors import CardhallError, quoted
from cardhall.language import Phrase

MOST_UNITS = 1000
MOST_STEPS = 100

_FLAT = "flat"
_STEP = r"([+-]?\d{1,9}):(\d{1,9})"


class Ramp(Struct, frozen=True):
    steps: tuple[tuple[int, int], ...] = ()
    """Each count, rising, with the units bet from there up. Below the first, the bet is 1."""
    leave_below: int | None = None

    @property
    def top(self) -> int:
        return max([1, *(units for _, units in self.steps)])

    def units(self, count: int) -> int:
        """0 where the player sits out."""
        if self.leave_below is not None and count < self.leave_below:
            return 0
        return next((units for start, units in reversed(self.steps) if count >= start), 1)

    def __str__(self) -> str:
        """As `read_ramp` takes it, so without `leave_below`."""
        return ",".join(f"{count}:{units}" for count, units in self.steps) or _FLAT


FLAT = Ramp()


@lru_cache(maxsize=64)
def read_ramp(text: str) -> Ramp:
    """From "2:2,3:4", in any order and with any spaces, or "flat"."""
    tidy = unicodedata.normalize("NFKC", text[:2000]).lower().strip().strip("\"'“”")
    if tidy == _FLAT:
        return FLAT
    tidy = re.sub(r"\s*[:=]\s*", ":", re.sub("[−–]", "-", " ".join(tidy.split())))
    parts = re.findall(r"[^\s,;、]+", tidy)
    if not parts:
        raise _bad("step", found=quoted(text))
    if len(parts) > MOST_STEPS or len(text) > 2000:
        raise _bad("long", most=MOST_STEPS)
    steps: dict[int, int] = {}
    for part in parts:
        if not (step := re.fullmatch(_STEP, part)):
            raise _bad("step", found=quoted(part))
        count, units = int(step[1]), int(step[2])
        if abs(count) > FARTHEST:
            raise _bad("count", found=quoted(part), most=FARTHEST)
        if not 1 <= units <= MOST_UNITS:
            raise _bad("units", found=quoted(part), most=f"{MOST_UNITS:,}")
        if steps.setdefault(count, units) != units:
            raise _bad("twice", at=count)
    return Ramp(tuple(sorted(steps.items())))


def _bad(why: str, **values: object) -> CardhallError:
    return CardhallError(Phrase("systems.bad_ramp", why=Phrase(f"systems.ramp.{why}", **values)))
