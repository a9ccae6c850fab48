"""The last step before the terminal: whatever it cannot show becomes something that it can."""

import unicodedata
from colorsys import rgb_to_hsv
from functools import lru_cache

from rich.cells import cell_len
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.color import Color as TextualColor
from textual.filter import LineFilter

from cardhall.ui.drawing.themes import contrast, ink_on
from cardhall.ui.terminal.terminal_type import MANY_COLOURS

_STAND_INS = {
    "+": "╭╮╰╯┌┐└┘├┤┬┴┼╔╗╚╝☆",
    "-": "─−–—―‐·╌□▔",
    "=": "━═",
    "|": "│┃║▏▕▎▊▌▐",
    "#": "■█▇▆▓▒░",
    ":": "▃▄▅▀",
    ".": "▁▂…",
    ">": "▸▶►→›»≥",
    "<": "◂◀◄←‹«≤",
    "^": "▲↑",
    "v": "▼↓",
    "o": "◉●○•°",
    "*": "★✓◆◇✦",
    "x": "×✗╳",
    "~": "≈",
    "n": "¶",
    "/": "÷",
    " ": "±",
    "@": "☺♜♝♟",
    "K": "♚",
    "Q": "♛",
    "J": "♞",
    "s": "♠",
    "h": "♥",
    "d": "♦",
    "c": "♣",
    '"': "“”",
    "'": "‘’",
}
# Letters of ambiguous width that are not a Latin one with an accent, and the nearest in sound.
_LETTERS = (
    "æðøþßđħıłŋœŧабвгдежзийклмнопрстуфхцчшщъыьэюяαβγδεζηθικλμνξοπρστυφχψω",
    "adotsdhilnotabvgdezzijklmnoprstufhccss'y'euaabgdezitiklmnxoprstyfhpo",
)
# Red, yellow, green, cyan, blue, magenta and red again: where each ends, and its ANSI number.
_HUES = ((20, 1), (70, 3), (170, 2), (205, 6), (270, 4), (330, 5), (361, 1))
_ASCII = {sign: stand_in for stand_in, signs in _STAND_INS.items() for sign in signs}
_LATIN = dict(zip(*_LETTERS, strict=True))


class TerminalFilter(LineFilter):
    """With `ascii`, drawing is in ASCII; without `letters` too, so is all other text."""

    def __init__(self, *, colours: int, ascii: bool, letters: bool) -> None:
        super().__init__(enabled=ascii or colours < MANY_COLOURS)
        self._colours = colours
        self._ascii = ascii
        self._letters = letters

    def apply(self, segments: list[Segment], background: TextualColor) -> list[Segment]:
        return [
            Segment(
                self._text(text) if self._ascii else text,
                _fewer_colours(style, self._colours) if style else None,
            )
            for text, style, _ in segments
        ]

    def _text(self, text: str) -> str:
        return text if text.isascii() else "".join(_stand_in(c, self._letters) for c in text)


@lru_cache(maxsize=1024)
def _stand_in(character: str, letters: bool) -> str:
    if character.isascii() or character in _ASCII:
        return _ASCII.get(character, character)
    if "\u2800" <= character <= "\u28ff":
        return " " if character == "\u2800" else "*"
    size = unicodedata.east_asian_width(character)
    # Some terminals give two cells to a character of ambiguous width, so none of those is kept.
    if letters and (size == "F" or (size != "A" and unicodedata.category(character)[0] in "LMNP")):
        return character
    if "\u2500" <= character <= "\u259f":
        return "+" if character < "\u2580" else "#"
    bare = unicodedata.normalize("NFKD", character)[0]
    if latin := _LATIN.get(bare.lower()):
        bare = latin.upper() if bare.isupper() else latin
    return (bare if bare.isascii() else "?").ljust(2)[: cell_len(character)]


@lru_cache(maxsize=1024)
def _fewer_colours(style: Style, colours: int) -> Style:
    if colours >= MANY_COLOURS:
        return style
    bare = style.without_color
    if colours == 0 or style.bgcolor is None:
        return bare
    back = _of_sixteen(style.bgcolor)
    fore = _of_sixteen(style.color or style.bgcolor)
    # Palettes differ, so a colour is trusted only on black or white; and two shades that were
    # apart may have landed on one colour.
    on = back.get_truecolor().hex
    if back.number not in (0, 15) or contrast(fore.get_truecolor().hex, on) < 2.5:
        # Many terminals draw bold black as dark grey, or a dark grey background as black.
        fore = Color.from_ansi(0 if ink_on(on) == "#000000" and back.number != 8 else 15)
    return bare + Style(color=fore, bgcolor=back)


def _of_sixteen(colour: Color) -> Color:
    """By hue: the nearest by distance would turn green felt black."""
    red, green, blue = colour.get_truecolor()
    low, high = min(red, green, blue), max(red, green, blue)
    if high - low < 48:
        return Color.from_ansi(0 if high < 70 else 8 if high < 140 else 7 if high < 215 else 15)
    hue = 360 * rgb_to_hsv(red, green, blue)[0]
    return Color.from_ansi(next(n for below, n in _HUES if hue < below) + 8 * (high > 215))
