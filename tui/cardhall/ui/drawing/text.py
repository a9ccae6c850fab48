"""Measuring, cutting and wrapping text by terminal cells."""

import re
from collections.abc import Iterable

from rich.cells import cell_len, get_character_cell_size

from cardhall.core.errors import plain

_WIDE = "\u2e80-\u9fff\uff00-\uffef"
_CLOSERS = "，。、：；！？）」』”ー"
# A word (in katakana too) or one wide character, with any punctuation that may not start a line.
# It is slow to compile, so text without such characters does not ask for it.
_PIECES = f"[（「『“]?(?:[ァ-ヺー]+|[{_WIDE}]|[^ {_WIDE}]+)[{_CLOSERS}]* *| +"
_WORDS = "[^ ]+ *| +"

width = cell_len


def fit(text: str, room: int) -> str:
    """The text, cut with an ellipsis if it is wider than the room."""
    if width(text) <= room:
        return text
    return _start(text, room - 1).rstrip() + "…" if room > 0 else ""


def first_that_fits(room: int, *texts: str) -> str:
    return next((text for text in texts if width(text) <= room), None) or fit(texts[-1], room)


def as_many_as_fit(parts: Iterable[str], room: int) -> str:
    """Whole parts only, and an ellipsis if some are left out."""
    parts = list(parts)
    tries = [" · ".join(parts[:count]) + " …" for count in range(len(parts) - 1, 0, -1)]
    return first_that_fits(room, " · ".join(parts), *tries)


def wrap(text: str, room: int) -> list[str]:
    room = max(room, 2)
    lines: list[str] = []
    for paragraph in text.split("\n"):
        line = ""
        pieces = _PIECES if max(paragraph, default="") >= _WIDE[0] else _WORDS
        for piece in re.findall(pieces, plain(paragraph)):
            if line and width(line + piece.rstrip()) > room:
                lines.append(line.rstrip())
                line = ""
            line += piece
            while width(line.rstrip()) > room:
                lines.append(_start(line, room))
                line = line[len(lines[-1]) :]
        lines.append(line.rstrip())
    return lines


def wrap_evenly(text: str, room: int) -> list[str]:
    """As few lines as `wrap` gives, but of about one length."""
    lines = wrap(text, room)
    tries = (wrap(text, narrow) for narrow in range(width(text) // len(lines), room))
    return next((even for even in tries if len(even) == len(lines)), lines) if lines[1:] else lines


def percent(share: float, digits: int = 1, *, signed: bool = True) -> str:
    return f"{share:{'+' * signed}.{digits}%}".replace("-", "−")


def _start(text: str, room: int) -> str:
    for place, character in enumerate(text):
        room -= get_character_cell_size(character)
        if room < 0:
            return text[:place]
    return text
