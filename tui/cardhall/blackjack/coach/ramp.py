"""Bet ramps: how many units to bet at each count."""

import math
import re
import unicodedata
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from cardhall.blackjack.coach import house_edge
from cardhall.blackjack.counting import FARTHEST, as_hi_lo
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.core.errors import CardhallError, quoted
from cardhall.core.game import Limits
from cardhall.core.language import Phrase

MOST_UNITS = 1000
MOST_STEPS = 100
OWN_RAMP = "auto"
HI_LO_RAMP = "2:2,3:4,4:8,5:12"

# About what one more of Hi-Lo's true count is worth to the player.
_EDGE_A_COUNT = 0.005
_FLAT = "flat"
_STEP = r"(?:tc|rc)?(?:≥|>:)?([+-]?\d{1,9})\+?:[x×]?(\d{1,9})[x×u]?"
_SPREAD = r"(?:\$?(\d{1,9})(?:[-−–—~〜:/]|to))?[$x×]?(\d{1,9})[x×]?"


class Ramp(Struct, frozen=True):
    steps: tuple[tuple[int, int], ...] = ()
    """Each count, rising, with the units bet from there up. Below the first, the bet is 1."""
    leave_below: int | None = None
    taken: tuple[float, ...] = ()
    """The units that a table takes at each step, once the ramp is `held` to it."""
    enter_at: int | None = None
    """A player who has left, or has yet to sit down, waits for this count."""

    @property
    def top(self) -> float:
        return max([1, *(self.units(count) for count, _ in self.steps)])

    def units(self, count: int) -> float:
        """Of a player who is seated. 0 where they leave."""
        if self.leave_below is not None and count < self.leave_below:
            return 0
        reached = sum(count >= start for start, _ in self.steps)
        if not reached:
            return 1
        return self.taken[reached - 1] if self.taken else self.steps[reached - 1][1]

    def held(self, rules: BlackjackRules, unit: int) -> "Ramp":
        """With each bet the nearest that the table allows, for a unit of so many chips."""
        most, steps = most_units(rules, unit), list[tuple[int, int]]()
        for count, units in self.steps:
            if units < most or (steps[-1][1] if steps else 1) < most:
                steps.append((count, min(units, most)))
        taken = tuple(limits_of(rules).nearest(units * unit) / unit for _, units in steps)
        return replace(self, steps=tuple(steps), taken=taken)

    def __str__(self) -> str:
        """As `read_ramp` takes it, so without the counts to enter and leave at."""
        return ",".join(f"{count}:{units}" for count, units in self.steps) or _FLAT


FLAT = Ramp()


def limits_of(rules: BlackjackRules) -> Limits:
    return Limits(rules.stakes.min, rules.stakes.max, rules.stakes.step, rules.stakes.bankroll)


def most_units(rules: BlackjackRules, unit: int) -> int:
    """How many it takes to reach the table's limit."""
    return 1 if rules.for_points else math.ceil(rules.stakes.max / unit)


def ramp_for(rules: BlackjackRules, system: System, text: str) -> Ramp:
    """As `read_ramp`, or the system's own for "auto"."""
    return own_ramp(rules, system) if text == OWN_RAMP else read_ramp(text)


@lru_cache(maxsize=64)
def own_ramp(rules: BlackjackRules, system: System) -> Ramp:
    """Hi-Lo's bets, each from the count of this system at which the shoe is as rich.

    They come later where the first would be made without an edge. Finding the table's edge is slow
    the first time.
    """
    steps, usual = {}, read_ramp(HI_LO_RAMP).steps
    late = max(0, math.ceil(-house_edge(rules) / _EDGE_A_COUNT) - usual[0][0])
    counts = range(-FARTHEST, FARTHEST + 1)
    worth = [as_hi_lo(rules, system.for_bets, count) for count in counts]
    for start, units in ((at + late, units) for at, units in usual):
        if worth[0] < start <= worth[-1]:
            steps[next(c for c, each in zip(counts, worth, strict=True) if each >= start)] = units
    return Ramp(tuple(steps.items()))


def tidy_ramp(text: str) -> str:
    """The usual spelling of a ramp, or of "auto"."""
    return OWN_RAMP if _tidy(text) == OWN_RAMP else str(read_ramp(text))


def read_spread(text: str) -> int:
    """The top bet in units, from "12", "1-12", "1 to 12" or "10-120"."""
    if found := re.fullmatch(_SPREAD, re.sub(r"\s", "", _tidy(text))):
        least, most = int(found[1] or 1), int(found[2])
        if least and not most % least and 1 <= most // least <= MOST_UNITS:
            return most // least
    raise CardhallError(Phrase("systems.bad_spread", found=quoted(text), most=f"{MOST_UNITS:,}"))


@lru_cache(maxsize=64)
def read_ramp(text: str) -> Ramp:
    """From "2:2,3:4", in any order and with any spaces, or "flat"."""
    tidy = _tidy(text)
    if tidy == _FLAT:
        return FLAT
    tidy = re.sub(r"\s*[:=]\s*", ":", re.sub("[−–]", "-", " ".join(tidy.split())))
    tidy = re.sub(r"(tc|rc|≥|>:) ", r"\1", tidy)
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


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:2000]).lower().strip().strip("\"'“”")


def _bad(why: str, **values: object) -> CardhallError:
    return CardhallError(Phrase("systems.bad_ramp", why=Phrase(f"systems.ramp.{why}", **values)))
