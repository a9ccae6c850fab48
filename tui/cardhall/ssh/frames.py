"""Spells a frame for one terminal, in its own colours and in few bytes.

Rich and Textual keep a style's escape code on the style, whatever the colour depth it was made
for. Styles are shared between apps, so one player's depth would become everyone's.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style

# The alternate screen, no cursor, no wrapping, clicks and drags (but not hovering), marked pastes.
ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1000h\x1b[?1002h\x1b[?1006h\x1b[?2004h"
LEAVE = "\x1b[?2004l\x1b[?1006l\x1b[?1002l\x1b[?1000l\x1b[0m\x1b[?7h\x1b[?1049l\x1b[?25h"
CLEAR = "\x1b[0m\x1b[2J"

_SYSTEMS = {16: ColorSystem.STANDARD, 256: ColorSystem.EIGHT_BIT, 2**24: ColorSystem.TRUECOLOR}
_EFFECTS = {"bold": "1", "dim": "2", "italic": "3", "underline": "4", "reverse": "7", "strike": "9"}
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def spell_frame(segments: Iterable[Segment], colours: int, cursor: tuple[int, int]) -> str:
    """Only the parts of the pen that change are sent. The terminal shows the frame all at once."""
    out = ["\x1b[?2026h"]
    effects, ink, paper = "unknown", "", ""
    for text, style, control in segments:
        if control:
            out.append(text)
            continue
        if text in ("", "\n"):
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
    out.append(f"\x1b[{cursor[1] + 1};{cursor[0] + 1}H\x1b[?2026l")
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
