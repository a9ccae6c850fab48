"""The lesson on choosing a table, and the placards that it shows."""

from collections.abc import Sequence

from cardhall.blackjack.coach import house_edge
from cardhall.blackjack.course import placards
from cardhall.blackjack.course.lessons import Course
from cardhall.core.language import Phrase
from cardhall.ui.drawing.blocks import Block, heading, paragraph, terms
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import wrap
from cardhall.ui.drawing.themes import ink_on

_WIDTH = 26
_SIGNALS = {"hit": "↓↓", "stand": "←→", "double": "◉ │", "split": "◉ V", "surrender": "──"}


def draw_placards(canvas: Canvas, look: Look, shown: Sequence[Sequence[Phrase]]) -> int:
    """Side by side and numbered. Gives the rows used."""
    wide, face = min((canvas.width + 1) // len(shown) - 1, _WIDTH), look.theme.card_face
    texts = [
        [part for line in lines for part in wrap(look.words(line), wide - 2)] for lines in shown
    ]
    rows = max(map(len, texts)) + 2
    left = (canvas.width + 1 - len(shown) * (wide + 1)) // 2
    for place, lines in enumerate(texts):
        card = canvas.area(left + place * (wide + 1), 0, wide, rows)
        card.fill(face)
        inside = card.frame(ink_on(face))
        card.centre(0, f" {place + 1} ", ink_on(face), bold=True)
        for y, line in enumerate(lines):
            inside.centre(y, line, ink_on(face), bold=not y)
    return rows


def draw_examples(canvas: Canvas, look: Look) -> int:
    area = canvas.area(0, 0, min(canvas.width, 2 * _WIDTH + 1), canvas.height)
    return draw_placards(area, look, (placards.GOOD.lines, placards.WORST.lines)) + 1


def table_blocks(course: Course) -> list[Block]:
    bet, amount = course.usual_bet, placards.amount
    hour = {"bet": f"{bet:,}", "players": placards.PLAYERS, "rounds": placards.ROUNDS}
    costs = {"one": amount(placards.GOOD.cost(bet)), "other": amount(placards.WORST.cost(bet))}
    rounds = placards.ROUNDS if course.rules.remembers else placards.SHUFFLER_ROUNDS
    here = house_edge(course.rules) * bet * rounds
    extras = placards.extra_costs(bet)
    widest = max(len(cost) for cost, _ in extras)
    return [
        paragraph(Phrase("placards.opening", **hour)),
        draw_examples,
        paragraph(Phrase("placards.examples", **costs)),
        terms([(cost.rjust(widest), why) for cost, why in extras]),
        paragraph(
            Phrase(f"placards.here_{'loses' if here < 0 else 'wins'}", amount=amount(abs(here)))
        ),
        heading("placards.signals"),
        paragraph("placards.face_up"),
        terms([(sign, Phrase(f"placards.signal.{move}")) for move, sign in _SIGNALS.items()]),
        paragraph("placards.face_down"),
    ]
