"""Which puzzles a player has solved. It is stored as their drills are."""

from functools import partial

from cardhall.doudizhu.endgames.puzzles import GRADES, Puzzle, shipped
from cardhall.history.archive import Archive
from cardhall.history.notes import Progress, drill_progress, keep_drill
from cardhall.language import Phrase

# In place of a preset's key. A solve counts as asked, and one that had help as missed too.
_STORED_AS = "@endgames"


class PuzzleProgress:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._solves = drill_progress(archive, _STORED_AS)

    def mark(self, puzzle: Puzzle) -> str:
        """★ once it has been solved without help, and ✓ with."""
        asked, missed, _ = self._solves.get(puzzle.name, Progress())
        return "★" if asked > missed else "✓" if asked else ""

    def of_grade(self, grade: int) -> tuple[Phrase, int, int]:
        """Its name, how many are solved, and how many there are."""
        marks = [self.mark(puzzle) for puzzle in shipped() if puzzle.grade == grade]
        return Phrase(f"endgames.grade.{GRADES[grade]}"), sum(map(bool, marks)), len(marks)

    def next_unsolved(self, start: int) -> int:
        """The place of the first from here on, going round; `start` if all are solved."""
        puzzles = shipped()
        places = (n % len(puzzles) for n in range(start, start + len(puzzles)))
        return next((n for n in places if not self.mark(puzzles[n])), start % len(puzzles))

    def where_to_go_on(self) -> int:
        """After the hardest that has been solved."""
        solved = [n for n, puzzle in enumerate(shipped()) if self.mark(puzzle)]
        return self.next_unsolved(max(solved, default=-1) + 1)

    async def keep(self, puzzle: Puzzle, *, helped: bool) -> None:
        solves = self._solves[puzzle.name] = self._solves.get(puzzle.name, Progress()).after(
            not helped
        )
        archive = self._archive
        await archive.database.run(partial(keep_drill, archive, _STORED_AS, puzzle.name, solves))
