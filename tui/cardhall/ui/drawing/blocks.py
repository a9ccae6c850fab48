"""The parts of a page to read: headings, paragraphs, lists and examples with cards."""

from collections.abc import Callable, Sequence

from cardhall.core.cards import Card, parse_cards
from cardhall.core.language import Phrase
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.card_art import INDEX, MEDIUM, SMALL, draw_fan, draw_line
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import width

# Draws itself at the top of a canvas, and says how many rows it took.
Block = Callable[[Canvas, Look], int]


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


def example(cards: str | Sequence[Card], caption: str | Phrase, *, small: bool = False) -> Block:
    """Cards, with a few words beside them, or below if there is no room."""
    hand = parse_cards(cards) if isinstance(cards, str) else cards

    def draw(canvas: Canvas, look: Look) -> int:
        size = SMALL if small or canvas.width < 50 else MEDIUM
        wide = min(
            50 if len(hand) > 10 else 40 if size == SMALL else MEDIUM.width + INDEX * 5,
            canvas.width,
        )
        if size == SMALL:
            draw_line(canvas.area(0, 0, wide, 1), hand, look.theme, centred=False, words=look.words)
        else:
            draw_fan(canvas.area(0, 0, wide, size.height), hand, size, look.theme, words=look.words)
        beside = canvas.width - wide >= 24
        words = (
            canvas.area(wide + 1, size.height // 3, canvas.width - wide - 1, 9)
            if beside
            else canvas.below(size.height)
        )
        rows = words.paragraph(0, look.words(caption), look.theme.text)
        return (max(size.height, rows) if beside else size.height + rows) + 1

    return draw
