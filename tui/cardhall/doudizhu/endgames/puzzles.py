"""The puzzles that ship with Cardhall: endgames with a single winning lead, the easiest first."""

from bisect import bisect_right
from functools import cache
from pathlib import Path

from msgspec import Struct, json

FILE = Path(__file__).with_name("puzzles.jsonl")
GRADES = ("beginner", "easy", "medium", "hard", "master")
# The difficulty at which each grade after the first begins.
_BOUNDS = (1.5, 3, 4.5, 6.5)


class Puzzle(Struct, frozen=True):
    hand: str
    against: str
    turns: int
    """How many the win takes, against the longest defence."""
    difficulty: float
    """The generator's model of a player finds the win once in 2 to this power tries."""

    @property
    def grade(self) -> int:
        """A place in `GRADES`."""
        return bisect_right(_BOUNDS, self.difficulty)

    @property
    def name(self) -> str:
        """What its progress is stored under, whatever its place in the list."""
        return f"{self.hand} {self.against}"


@cache
def shipped() -> list[Puzzle]:
    return json.Decoder(Puzzle).decode_lines(FILE.read_bytes())
