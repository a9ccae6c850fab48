"""The picture at the top of the lobby."""

from cardhall.core.cards import parse_cards
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.card_art import LARGE, MEDIUM, draw_card
from cardhall.ui.drawing.look import Look

SIGN = (
    "╭─╴╭─╮┌─╮┌─╮╷ ╷╭─╮╷  ╷  ",
    "│  ├─┤├┬╯│ │├─┤├─┤│  │  ",
    "╰─╴╵ ╵╵╰╴└─╯╵ ╵╵ ╵╰─╴╰─╴",
)


def draw_banner(canvas: Canvas, look: Look) -> None:
    theme = look.theme
    felt = canvas.frame(theme.outer_border)
    felt.fill(theme.felt)
    size = LARGE if felt.height >= LARGE.height else MEDIUM
    step, top = size.width - 3, (felt.height - size.height) // 2
    margin = felt.width // 16
    for place, card in enumerate(parse_cards("As Kh Qc")):
        draw_card(felt, margin + step * place, top, card, size, theme, covered=place < 2)
    for place, other in enumerate([None, *parse_cards("2d R")]):
        x = felt.width - margin - size.width - step * (2 - place)
        draw_card(felt, x, top, other, size, theme, covered=place < 2, words=look.words)
    middle, y = felt.inset(margin + size.width + 2 * step), (felt.height - 4) // 2
    if look.ascii:
        middle.centre(y + 1, "C A R D H A L L", theme.felt_print, bold=True)
    else:
        gap = " " if middle.width >= 34 else ""
        for row, line in enumerate(SIGN, y):
            letters = gap.join(line[x : x + 3] for x in range(0, len(line), 3))
            middle.centre(row, letters, theme.felt_print, bold=True)
    middle.centre(y + 3 + (felt.height > 6), look.words("lobby.motto"), theme.felt_text)
