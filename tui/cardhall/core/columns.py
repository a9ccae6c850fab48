"""Lines up the text that commands print, by terminal cells."""

import re
from collections.abc import Sequence
from unicodedata import category, east_asian_width


def columns(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    """`sides` has a < or a > for each column, to align it left or right."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(pad, row, widths, sides)).rstrip() for row in rows]


def pad(text: str, cells: int, side: str = "<") -> str:
    gap = " " * (cells - width(text))
    return text + gap if side == "<" else gap + text


def width(text: str) -> int:
    """A Chinese or Japanese character takes two cells. Colours and combining marks take none.

    Rich would measure it too, but is slow to import.
    """
    shown = (c for c in re.sub(r"\x1b\[[\d;]*m", "", text) if category(c) not in ("Mn", "Cf"))
    return sum(1 + (east_asian_width(c) in "WF") for c in shown)
