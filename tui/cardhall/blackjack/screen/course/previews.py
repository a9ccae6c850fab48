"""The picture beside each line of the course's front page."""

from cardhall.blackjack.chart import cell_words
from cardhall.blackjack.course.lessons import Lesson
from cardhall.blackjack.screen.chart import KINDS, grids
from cardhall.blackjack.screen.course.pages import grids_block, ramp_block, tags_block
from cardhall.blackjack.screen.course.placard import draw_examples
from cardhall.blackjack.screen.course.study import Practice, Study
from cardhall.blackjack.screen.course.tray import draw_tray
from cardhall.core.cards import parse_cards
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.card_art import LARGE, MEDIUM, draw_fan, size_within
from cardhall.ui.drawing.look import Look

_HANDS = {Lesson.RULES: "As Kh", Lesson.SURRENDER: "Ks 6h", Lesson.INDICES: "Qd 2c"}


def draw_preview(canvas: Canvas, look: Look, study: Study, row: Lesson | Practice) -> None:
    course, theme = study.course, look.theme
    if row is Practice.DUE:
        for y, cell in enumerate(study.due):
            canvas.line(y, f"• {look.words.sentence(cell_words(cell))}", theme.text)
    elif row is Practice.MIXED:
        _draw_gauges(canvas, look, study)
    elif row in KINDS:
        own = [grid.by_total() for grid in grids(course.chart) if grid.kind == row]
        grids_block([grid.within(canvas.height, None) for grid in own], study.known)(canvas, look)
    elif row is Lesson.RUNNING:
        tags_block(course)(canvas, look)
    elif row is Lesson.TABLE:
        draw_examples(canvas, look)
    elif row is Lesson.BETTING:
        ramp_block(course)(canvas, look)
    else:
        cloth = canvas.area(0, 0, canvas.width, min(canvas.height, 15))
        cloth.fill(theme.felt)
        if row in _HANDS:
            size = size_within(look, LARGE if cloth.height > LARGE.height else MEDIUM)
            middle = cloth.area(0, (cloth.height - size.height) // 2, cloth.width, size.height)
            draw_fan(middle, parse_cards(_HANDS[row]), size, theme)
        else:
            rules = course.rules
            half = (rules.decks or 1) * len(rules.deck) // 2
            draw_tray(cloth.inset(1, 1), look, rules, half, scaled=True)


def _draw_gauges(canvas: Canvas, look: Look, study: Study) -> None:
    """How much of each part of the chart is known."""
    theme, known, y = look.theme, study.known, 0
    for kind in KINDS:
        if cells := [cell for cell in study.course.chart.cells if cell.kind == kind]:
            right = sum(known.get(cell, False) for cell in cells)
            canvas.line(y, look.words(f"course.name.{kind}"), theme.text)
            canvas.right(y, f"{right}/{len(cells)}", theme.muted)
            canvas.text(0, y + 1, "─" * canvas.width, theme.inner_border)
            canvas.text(0, y + 1, "━" * -(-canvas.width * right // len(cells)), theme.good)
            y += 3
