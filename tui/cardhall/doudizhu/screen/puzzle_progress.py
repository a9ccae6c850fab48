"""Which puzzles a player has solved. Each is stored as a lesson's mark."""

from cardhall.core.language import Phrase
from cardhall.doudizhu.endgames.puzzles import GRADES, Puzzle, shipped
from cardhall.protocol import messages as to
from cardhall.protocol.progress import Mark
from cardhall.session.session import Session
from cardhall.store.progress import marks

# In place of a preset's key. A mark's `best` is 1 once a solve has had no help.
_STORED_AS = "@endgames"


class PuzzleProgress:
    def __init__(self, session: Session) -> None:
        self._hall = session.hall
        self._marks = marks(session.archive, _STORED_AS)

    def mark(self, puzzle: Puzzle) -> str:
        """★ once it has been solved without help, and ✓ with."""
        mark = self._marks.get(puzzle.name)
        return "" if mark is None else "★" if mark.best else "✓"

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
        mark = self._marks[puzzle.name] = Mark(int(not helped or self.mark(puzzle) == "★"), True)
        await self._hall.ask(to.SaveMark(_STORED_AS, puzzle.name, mark))
