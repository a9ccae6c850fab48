"""A grid of cells to draw on. Text put here is only ever text: it has no markup to obey."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from operator import ne, or_

from rich.cells import get_character_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip

from cardhall.core.errors import plain
from cardhall.ui.drawing.text import fit, width, wrap

# Foreground, background, bold.
Ink = tuple[str, str, bool]
# Terminals disagree about how wide these make what is around them.
_RESHAPING = "\ufe0e\ufe0f\u200d"
_NARROW = re.compile("[ -~·×…−←-↓─-●★☺♚-♦✓✗]*")


class Canvas:
    """The cell after a wide character holds an empty string. Drawing is clipped at the edges."""

    def __init__(self, columns: int, rows: int, background: str) -> None:
        self.width, self.height = columns, rows
        self._origin = 0, 0
        self._clip = Region(0, 0, columns, rows)
        self._cells = [[" "] * columns for _ in range(rows)]
        self._inks: list[list[Ink]] = [
            [(background, background, False)] * columns for _ in range(rows)
        ]
        self._spots: list[tuple[Region, object]] = []

    def area(self, x: int, y: int, columns: int, rows: int) -> "Canvas":
        """A window onto part of this canvas, with its own origin and edges."""
        part = Canvas.__new__(Canvas)
        part._cells, part._inks, part._spots = self._cells, self._inks, self._spots
        part.width, part.height = max(columns, 0), max(rows, 0)
        part._origin = self._origin[0] + x, self._origin[1] + y
        part._clip = self._clip.intersection(Region(*part._origin, part.width, part.height))
        return part

    def inset(self, columns: int, rows: int = 0) -> "Canvas":
        return self.area(columns, rows, self.width - 2 * columns, self.height - 2 * rows)

    def below(self, y: int) -> "Canvas":
        return self.area(0, y, self.width, self.height - y)

    def fill(self, background: str) -> None:
        for y in range(self.height):
            self.text(0, y, " " * self.width, background, background)

    def text(
        self, x: int, y: int, text: str, colour: str, on: str | None = None, *, bold: bool = False
    ) -> int:
        """Write on the background that is there, unless `on` gives one. Gives the next column."""
        cells = _cells(text)
        if (put := self._put(x, y, cells)) is not None:
            inks, first, last = put
            inks[first:last] = [(colour, on or inks[first][1], bold)] * (last - first)
        return x + len(cells)

    def paste(self, x: int, y: int, source: "Canvas") -> None:
        """Copy a whole canvas here, which is quicker than drawing it again."""
        for row, (cells, source_inks) in enumerate(
            zip(source._cells, source._inks, strict=True), y
        ):
            if (put := self._put(x, row, cells)) is not None:
                inks, first, last = put
                start = self._origin[0] + x
                inks[first:last] = source_inks[first - start : last - start]

    def centre(
        self, y: int, text: str, colour: str, on: str | None = None, *, bold: bool = False
    ) -> None:
        text = fit(text, self.width)
        self.text((self.width - width(text)) // 2, y, text, colour, on, bold=bold)

    def right(self, y: int, text: str, colour: str, *, bold: bool = False) -> int:
        """Write up to the right edge. Gives the column where the text starts."""
        x = max(self.width - width(text), 0)
        self.text(x, y, fit(text, self.width), colour, bold=bold)
        return x

    def line(self, y: int, text: str, colour: str, *, bold: bool = False) -> None:
        self.text(0, y, fit(text, self.width), colour, bold=bold)

    def paragraph(self, y: int, text: str, colour: str) -> int:
        """Wrap text from a row down, with an ellipsis if the rows run out. Gives the next row."""
        lines = wrap(text, self.width)
        room = max(self.height - y, 1)
        if len(lines) > room:
            lines[room - 1 :] = [" ".join(lines[room - 1 : room + 1]) + " …"]
        for row, line in enumerate(lines, y):
            self.line(row, line, colour)
        return y + len(lines)

    def frame(self, colour: str) -> "Canvas":
        """Draw a border along the edges. Gives the area inside it."""
        run = "─" * (self.width - 2)
        self.text(0, 0, f"╭{run}╮", colour)
        for y in range(1, self.height - 1):
            self.text(0, y, "│", colour)
            self.text(self.width - 1, y, "│", colour)
        self.text(0, self.height - 1, f"╰{run}╯", colour)
        return self.inset(1, 1)

    def cover(self, x: int, y: int, background: str) -> int:
        """How much is drawn on a background at a cell: 0 nothing, 1 text, 5 another colour."""
        x, y = self._origin[0] + x, self._origin[1] + y
        return 5 if self._inks[y][x][1] != background else self._cells[y][x] != " "

    def spot(self, target: object) -> None:
        """Make this area clickable. Later spots lie over earlier ones."""
        self._spots.append((self._clip, target))

    def target_at(self, x: int, y: int) -> object:
        return next((t for region, t in reversed(self._spots) if region.contains(x, y)), None)

    def strip(self, y: int) -> Strip:
        return Strip(self.segments(y, 0, self.width), self.width)

    def segments(self, y: int, start: int, end: int) -> list[Segment]:
        segments = []
        for ink, run in groupby(self._inks[y][start:end]):
            stop = start + len(list(run))
            segments.append(Segment("".join(self._cells[y][start:stop]), _style(ink)))
            start = stop
        return segments

    def changes_from(self, old: "Canvas") -> Iterator[Region]:
        """For each row that differs, the stretch from its first changed cell to its last."""
        for y in range(self.height):
            if self._cells[y] != old._cells[y] or self._inks[y] != old._inks[y]:
                cells = map(ne, self._cells[y], old._cells[y])
                changed = bytes(map(or_, cells, map(ne, self._inks[y], old._inks[y])))
                first, last = changed.index(1), changed.rindex(1) + 1
                first -= not self._cells[y][first]
                last += last < self.width and not self._cells[y][last]
                yield Region(first, y, last - first, 1)

    def _put(self, x: int, y: int, cells: list[str]) -> tuple[list[Ink], int, int] | None:
        """Gives the row's inks, and the columns that were written."""
        start, row = self._origin[0] + x, self._origin[1] + y
        left, top, columns, rows = self._clip
        first, last = max(start, left), min(start + len(cells), left + columns)
        if not (top <= row < top + rows and first < last):
            return None
        line = self._cells[row]
        # Half of a wide character cannot be shown.
        if not line[first]:
            line[first - 1] = " "
        line[first:last] = cells[first - start : last - start]
        if not line[first]:
            line[first] = " "
        if last - start < len(cells) and not cells[last - start]:
            line[last - 1] = " "
        if last < len(line) and not line[last]:
            line[last] = " "
        return self._inks[row], first, last


@lru_cache(maxsize=1024)
def _cells(text: str) -> list[str]:
    text = plain(text)
    if _NARROW.fullmatch(text):
        return list(text)
    cells: list[str] = []
    for character in text:
        if size := get_character_cell_size(character):
            cells += [character, ""][:size]
        elif cells and character not in _RESHAPING:
            # An accent joins the letter before it; a tower of them does not.
            base = -1 if cells[-1] else -2
            cells[base] = (cells[base] + character)[:3]
    return cells


@lru_cache(maxsize=1024)
def _style(ink: Ink) -> Style:
    return Style(color=ink[0], bgcolor=ink[1], bold=ink[2] or None)
