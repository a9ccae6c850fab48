"""The puzzles that ship with Cardhall: endgames with a single winning lead, the easiest first."""

from bisect import bisect_right
from functools import cache
from pathlib import Path

from msgspec import Struct, json

FILE = Path(__file__).with_name("puzzles.jsonl")
GRADES = ("beginner", "easy", "medium", "hard", "master", "landlord", "peasant")
"""The last two are of three hands, whatever their difficulty."""
# The difficulty at which each grade after the first begins.
_BOUNDS = (1.5, 3, 4.5, 6.5)


class Puzzle(Struct, frozen=True, omit_defaults=True):
    hand: str
    against: str
    turns: int
    """How many the win takes, against the longest defence; of three hands, in the solver's line."""
    difficulty: float
    """The generator's model of a player finds the win once in 2 to this power tries."""
    third: str = ""
    """The hand that plays after `against`, if there is one."""
    landlord: int = 0
    """Which of the three is the landlord's, counted from the player's."""

    @property
    def grade(self) -> int:
        """A place in `GRADES`."""
        if self.third:
            return GRADES.index("peasant" if self.landlord else "landlord")
        return bisect_right(_BOUNDS, self.difficulty)

    @property
    def name(self) -> str:
        """What its progress is stored under, whatever its place in the list."""
        return f"{self.hand} {self.against}" + f" {self.third} {self.landlord}" * bool(self.third)


@cache
def shipped() -> list[Puzzle]:
    return json.Decoder(Puzzle).decode_lines(FILE.read_bytes())
