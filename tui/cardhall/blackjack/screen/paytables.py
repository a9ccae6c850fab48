"""What a table's side bets and bonuses pay, with the side bets' exact odds."""

from collections.abc import Sequence

from cardhall.blackjack.coach.side_odds import line_chances, side_bet_edges
from cardhall.blackjack.engine.paytable import Line
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.summary import conditions, side_bet_terms
from cardhall.core.language import Phrase, named
from cardhall.ui.drawing.blocks import Block, heading, paragraph
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import width


def paytable_blocks(rules: BlackjackRules) -> list[Block]:
    blocks: list[Block] = []
    for key, bet in rules.offered.items():
        blocks += [
            heading(named(bet.name)),
            _lines(bet.lines, line_chances(rules, bet)),
            paragraph(side_bet_terms(bet, side_bet_edges(rules)[key])),
        ]
    if rules.payout.bonuses:
        blocks += [
            heading("blackjack.paytable.bonuses"),
            _lines(rules.payout.bonuses, ()),
            paragraph("blackjack.explain.bonuses"),
        ]
    return blocks


def _lines(lines: Sequence[Line], chances: Sequence[float]) -> Block:
    def draw(canvas: Canvas, look: Look) -> int:
        words, theme = look.words, look.theme
        odds = [words(_one_in(chance)) for chance in chances] or [""] * len(lines)
        pays = max(len(line.pays) for line in lines)
        figures = pays + max(map(width, odds)) + 2 * bool(chances)
        names = min(
            max(width(words(named(line.name))) for line in lines), canvas.width - figures - 2
        )
        for y, (line, chance) in enumerate(zip(lines, odds, strict=True)):
            canvas.area(0, y, names, 1).line(0, words(named(line.name)), theme.text)
            x = canvas.text(names + 2, y, line.pays.rjust(pays), theme.accent, bold=True)
            canvas.text(x + 2, y, chance, theme.text)
            rest = canvas.area(names + figures + 4, y, canvas.width - names - figures - 4, 1)
            if rest.width > 12:
                rest.line(0, words("plain.comma").join(map(words, conditions(line))), theme.muted)
        return len(lines)

    return draw


def _one_in(chance: float) -> Phrase:
    if not chance:
        return Phrase("blackjack.paytable.never")
    times = 1 / chance
    return Phrase("blackjack.paytable.one_in", times=f"{times:,.{int(times < 10)}f}")
