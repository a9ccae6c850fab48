"""Draws the discard tray: a stack of cards in a holder that the whole shoe would fill."""

from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.themes import blend

_EIGHTHS = " ▁▂▃▄▅▆▇"
_WIDE = 14
_TALLEST = 24


def draw_tray(
    canvas: Canvas, look: Look, rules: BlackjackRules, cards: int, *, scaled: bool
) -> None:
    """With `scaled`, the decks are marked beside it; otherwise only the top is."""
    theme, decks = look.theme, rules.decks or 1
    # Each mark needs a whole row, so the height is a multiple of their number where it can be.
    marks = decks * (4 if decks == 1 else 2 if decks == 2 else 1)
    room = min(canvas.height - 1, _TALLEST)
    rows = room - room % marks if room >= marks else room
    if rows < 1:
        return
    tray = canvas.area(
        (canvas.width - _WIDE) // 2 - 4, (canvas.height - rows - 1) // 2, 40, rows + 1
    )
    full, part = divmod(round(8 * rows * cards / (decks * len(rules.deck))), 8)
    edges = blend(theme.card_face, "#000000", 0.3)
    for level in range(rows):
        y = rows - 1 - level
        tray.text(0, y, "│", theme.felt_print)
        tray.text(_WIDE + 1, y, "│", theme.felt_print)
        if level < full:
            tray.text(1, y, "═" * _WIDE, edges, theme.card_face)
        elif level == full:
            tray.text(1, y, _EIGHTHS[part] * _WIDE, theme.card_face)
    tray.text(0, rows, f"╰{'─' * _WIDE}╯", theme.felt_print)
    for mark in range(1, marks + 1) if scaled and rows >= marks else [marks]:
        y, amount = rows - rows * mark // marks, f"{decks * mark / marks:g}"
        text = look.words("drills.count.decks", count=decks) if mark == marks else amount
        tray.text(_WIDE + 2, y, f"▔ {text}", theme.felt_text)
