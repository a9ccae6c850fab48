"""Encodes a frame for one terminal, in its own colours and in few bytes.

Rich and Textual keep a style's escape code on the style, whatever the colour depth it was made
for. Styles are shared between apps, so one player's depth would become everyone's.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from rich.color import ColorSystem
from rich.segment import ControlType, Segment
from rich.style import Style

CLEAR = "\x1b[0m\x1b[2J"

_SYSTEMS = {16: ColorSystem.STANDARD, 256: ColorSystem.EIGHT_BIT, 2**24: ColorSystem.TRUECOLOR}
_EFFECTS = {"bold": "1", "dim": "2", "italic": "3", "underline": "4", "reverse": "7", "strike": "9"}
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def move_to(x: int, y: int) -> Segment:
    return Segment(f"\x1b[{y + 1};{x + 1}H", None, [(ControlType.CURSOR_MOVE_TO, x, y)])


class Frames:
    """Textual draws a new screen two or three times over, so what a row has already is not sent."""

    def __init__(self, colours: int) -> None:
        self._colours = colours
        self._last_on_row: dict[int, list[Segment]] = {}
        self._cursor = (0, 0)

    def forget(self) -> None:
        self._last_on_row.clear()

    def encode(self, segments: Iterable[Segment], cursor: tuple[int, int]) -> str:
        """The segments begin with a move. The terminal is asked to show them all at once."""
        runs: list[tuple[int, list[Segment]]] = []
        for segment in segments:
            if segment.control:
                runs.append((int(segment.control[0][-1]), [segment]))
            elif segment.text not in ("", "\n"):
                runs[-1][1].append(segment)
        fresh = []
        for y, run in runs:
            if self._last_on_row.get(y) != run:
                self._last_on_row[y] = run
                fresh += run
        if not fresh and cursor == self._cursor:
            return ""
        # An input method opens its window at the cursor, even a hidden one.
        self._cursor = cursor
        return f"\x1b[?2026h{_with_escapes(fresh, self._colours)}{move_to(*cursor).text}\x1b[?2026l"


def _with_escapes(segments: list[Segment], colours: int) -> str:
    """Only the parts of the pen that change are sent."""
    out = []
    effects, ink, paper = "unknown", "", ""
    for text, style, control in segments:
        if control:
            out.append(text)
            continue
        new_effects, new_ink, new_paper = _pen(style, colours)
        codes = []
        if new_effects != effects:
            codes.append(new_effects)
            effects, ink, paper = new_effects, "39", "49"
        if new_ink != ink and (effects != "0" or not text.isspace()):
            codes.append(ink := new_ink)
        if new_paper != paper:
            codes.append(paper := new_paper)
        if codes:
            out.append(f"\x1b[{';'.join(codes)}m")
        out.append(text if text.isprintable() else _NOT_TEXT.sub("", text))
    return "".join(out)


@lru_cache(maxsize=4096)
def _pen(style: Style | None, colours: int) -> tuple[str, str, str]:
    """The codes for a style's effects (after a reset), its foreground and its background."""
    style = style or Style.null()
    effects = ";".join(["0", *(code for name, code in _EFFECTS.items() if getattr(style, name))])
    ink, paper = "39", "49"
    if system := _SYSTEMS.get(colours):
        if style.color:
            ink = ";".join(style.color.downgrade(system).get_ansi_codes())
        if style.bgcolor:
            paper = ";".join(style.bgcolor.downgrade(system).get_ansi_codes(foreground=False))
    return effects, ink, paper
