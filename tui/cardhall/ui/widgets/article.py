"""A page of headings, paragraphs and pictures that scrolls."""

from collections.abc import Callable, Sequence

from textual import events

from cardhall.cards import parse_cards
from cardhall.language import Phrase
from cardhall.ui.canvas import Canvas
from cardhall.ui.card_art import INDEX, MEDIUM, SMALL, draw_fan, draw_line
from cardhall.ui.look import Look
from cardhall.ui.text import width
from cardhall.ui.widgets.painted import Painted, drawn
from cardhall.ui.widgets.row_list import draw_scroll_mark, scroll_step

# Draws itself at the top of a canvas, and says how many rows it took.
Block = Callable[[Canvas, Look], int]

WIDEST = 96
TALLEST = 600


def heading(key: str | Phrase) -> Block:
    def draw(canvas: Canvas, look: Look) -> int:
        x = canvas.text(0, 0, look.words(key), look.theme.accent, bold=True) + 1
        canvas.text(x, 0, "─" * (canvas.width - x), look.theme.inner_border)
        return 1

    return draw


def paragraph(message: str | Phrase) -> Block:
    return lambda canvas, look: canvas.paragraph(0, look.words(message), look.theme.text) + 1


def terms(pairs: Sequence[tuple[str | Phrase, Phrase]]) -> Block:
    """A list, with a bullet, a key or a word before each item."""

    def draw(canvas: Canvas, look: Look) -> int:
        names = [look.words(name) if isinstance(name, Phrase) else name for name, _ in pairs]
        indent, y = min(max(map(width, names), default=0) + 2, canvas.width // 2), 0
        for name, (_, meaning) in zip(names, pairs, strict=True):
            canvas.area(0, y, indent - 1, 1).line(0, name, look.theme.accent)
            right = canvas.area(indent, 0, canvas.width - indent, canvas.height)
            y = right.paragraph(y, look.words(meaning), look.theme.text)
        return y + 1

    return draw


def example(cards: str, caption: str | Phrase, *, small: bool = False) -> Block:
    """Cards, with a few words beside them, or below if there is no room."""
    hand = parse_cards(cards)

    def draw(canvas: Canvas, look: Look) -> int:
        size = SMALL if small or canvas.width < 50 else MEDIUM
        wide = min(40 if size == SMALL else MEDIUM.width + INDEX * 5, canvas.width)
        if size == SMALL:
            draw_line(canvas.area(0, 0, wide, 1), hand, look.theme, centred=False)
        else:
            draw_fan(canvas.area(0, 0, wide, size.height), hand, size, look.theme)
        beside = canvas.width - wide >= 24
        words = (
            canvas.area(wide + 1, size.height // 3, canvas.width - wide - 1, 9)
            if beside
            else canvas.below(size.height)
        )
        rows = words.paragraph(0, look.words(caption), look.theme.text)
        return (max(size.height, rows) if beside else size.height + rows) + 1

    return draw


class Article(Painted, can_focus=True):
    DEFAULT_CSS = "Article { height: 1fr; }"

    top: drawn[int] = drawn(0)

    def __init__(self, blocks: Sequence[Block]) -> None:
        super().__init__()
        self._blocks = blocks
        self._laid_out: tuple[Look, Canvas, int] | None = None
        self._last_top = 0

    def paint(self, canvas: Canvas) -> None:
        inside = self.panel(canvas, "")
        text = inside.inset(max((inside.width - WIDEST) // 2, 1))
        page, length = self._page(text.width)
        self._last_top = max(length - text.height, 0)
        top = min(self.top, self._last_top)
        text.copy(page, top)
        draw_scroll_mark(canvas, top, text.height, length, self.look.theme.accent)

    def on_key(self, event: events.Key) -> None:
        key = "pagedown" if event.key == "space" else event.key
        if (step := scroll_step(key, self.size.height - 3, TALLEST)) is not None:
            event.stop()
            self._move(step)

    def on_mouse_scroll_down(self) -> None:
        self._move(3)

    def on_mouse_scroll_up(self) -> None:
        self._move(-3)

    def on_click(self, event: events.Click) -> None:
        half = self.size.height // 2
        self._move(half if event.y >= half else -half)

    def _move(self, rows: int) -> None:
        self.top = max(0, min(min(self.top, self._last_top) + rows, self._last_top))

    def _page(self, columns: int) -> tuple[Canvas, int]:
        look = self.look
        if (
            not self._laid_out
            or self._laid_out[0] is not look
            or self._laid_out[1].width != columns
        ):
            page, y = Canvas(columns, TALLEST, look.theme.panel), 0
            for block in self._blocks:
                y += block(page.below(y), look)
            self._laid_out = look, page, min(y - 1, TALLEST)
        return self._laid_out[1:]
