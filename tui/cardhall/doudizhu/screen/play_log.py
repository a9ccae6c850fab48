"""This game's plays, as a panel beside the table and as a page. Passes are left out."""

from functools import partial

from textual.reactive import reactive, var

from cardhall.doudizhu.engine.events import Turn
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.spelling import written
from cardhall.doudizhu.engine.view import DouDizhuView
from cardhall.doudizhu.screen.faces import marked
from cardhall.protocol.snapshots import HandState, Snapshot
from cardhall.ui.drawing.blocks import Block, paragraph
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.card_art import draw_line, line_width
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import fit, width, wrap
from cardhall.ui.widgets.felt import name_of
from cardhall.ui.widgets.painted import Painted

Hand = HandState[DouDizhuView]


class PlayLog(Painted):
    """The latest are in sight. Leads are bright and bold."""

    DEFAULT_CSS = "PlayLog { height: 2fr; }"

    snapshot: var[Snapshot[DouDizhuRules, DouDizhuView] | None] = var(None)
    history: reactive[tuple[Turn, ...]] = reactive(())

    def watch_snapshot(self, snapshot: Snapshot[DouDizhuRules, DouDizhuView] | None) -> None:
        self.history = snapshot.view.history if snapshot and snapshot.view else ()

    def paint(self, canvas: Canvas) -> None:
        words, theme = self.look.words, self.look.theme
        inside = self.panel(canvas, words("doudizhu_ui.actions.plays")).inset(1)
        if not (self.history and self.snapshot and (hand := self.snapshot.hand)):
            inside.paragraph(0, words("doudizhu_ui.no_plays"), theme.muted)
            return
        indent, rows = _indent(hand, self.look, inside.width // 2), []
        for turn, leads in _plays(hand):
            cards = words(written(turn.laid))
            for place, line in enumerate(wrap(cards, inside.width - indent)):
                rows.append((None if place else turn, leads, line))
        for y, (first, leads, line) in enumerate(rows[-inside.height :]):
            if first:
                _draw_name(inside.area(0, y, indent - 1, 1), hand, first.seat, leads, self.look)
            inside.text(indent, y, line, theme.text, bold=leads)


def play_blocks(hand: Hand) -> list[Block]:
    """The latest lead first, so that the page opens on what is wanted most."""
    return [partial(_draw_page, hand)] if hand.view.history else [paragraph("doudizhu_ui.no_plays")]


def _draw_page(hand: Hand, canvas: Canvas, look: Look) -> int:
    tricks: list[list[Turn]] = []
    for turn, leads in _plays(hand):
        tricks += [[]] * leads
        tricks[-1].append(turn)
    indent, y = _indent(hand, look, canvas.width // 3) + 4, 0
    for number, trick in reversed(list(enumerate(tricks, 1))):
        canvas.text(0, y, f"{number:2}", look.theme.muted)
        for turn in trick:
            _draw_name(canvas.area(3, y, indent - 4, 1), hand, turn.seat, turn is trick[0], look)
            cards = marked(turn.laid, hand.view.wild)
            rows = 1 + line_width(cards, look.words) // max(canvas.width - indent - 3, 1)
            line = canvas.area(indent, y, canvas.width - indent, rows)
            draw_line(line, cards, look.theme, centred=False, words=look.words)
            y += rows
        y += 1
    return y


def _plays(hand: Hand) -> list[tuple[Turn, bool]]:
    """Each play, and whether it was a lead."""
    history = hand.view.history
    return [
        (turn, not any(before.play for before in history[max(place - 2, 0) : place]))
        for place, turn in enumerate(history)
        if turn.play
    ]


def _indent(hand: Hand, look: Look, most: int) -> int:
    names = (name_of(hand, seat, look.words) for seat in range(len(hand.view.counts)))
    return min(max(map(width, names)) + 2, most)


def _draw_name(area: Canvas, hand: Hand, seat: int, leads: bool, look: Look) -> None:
    theme, star = look.theme, "★" if seat == hand.view.landlord else " "
    name = star + fit(name_of(hand, seat, look.words), area.width - 1)
    area.text(0, 0, name, theme.accent if leads else theme.muted)
