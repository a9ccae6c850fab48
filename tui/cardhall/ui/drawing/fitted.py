"""Text for Textual's own widgets that is laid out for the width that it gets."""

from collections.abc import Callable

from textual.content import Content
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual

from cardhall.core.errors import plain
from cardhall.ui.drawing.text import fit, width, wrap


class Fitted(Visual):
    """With `rows`, a list knows the height without laying the text out."""

    def __init__(self, lay_out: Callable[[int], Content], rows: int | None = None) -> None:
        self._lay_out = lay_out
        self._rows = rows

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        return self._rows or self._lay_out(width).plain.count("\n") + 1

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        content = self._lay_out(width)
        if height and len(lines := content.plain.rstrip().split("\n")) > height:
            # What has no room is seen to be cut.
            shown = "\n".join([*lines[: height - 1], fit(lines[height - 1] + "…", width)])
            content = content[: len(shown) - 1] + "…"
        return content.render_strips(width, height, style, options)


def styled(text: str, style: str = "", room: int | None = None) -> Content:
    """One line that is never markup. With `room`, it is cut or padded to that many cells."""
    text = plain(text)
    if room is not None:
        text = fit(text, room)
        text += " " * (room - width(text))
    return Content.styled(text, style)


def wrapped(text: str, room: int, style: str = "") -> Content:
    """Textual would start a line with a Chinese or Japanese comma, and break only at spaces."""
    return Content.styled("\n".join(wrap(text, room)), style)


def prose(text: str, style: str = "") -> Fitted:
    return Fitted(lambda room: wrapped(text, room, style))


def spread(room: int, left: Content, right: Content) -> Content:
    """One line. `right` is where figures go, so it stays whole, and `left` is cut to suit."""
    rest = max(room - right.cell_length, 0)
    if left.cell_length >= rest:
        left = left.truncate(max(rest - bool(right), 0), ellipsis=rest > 2)
    return left.pad_right(rest - left.cell_length) + right


def tone(amount: float) -> str:
    """The style of a gain or a loss. Its sign is always written too."""
    return "$success" if amount > 0 else "$error" if amount < 0 else "$text-muted"
