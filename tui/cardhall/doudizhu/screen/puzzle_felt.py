"""An endgame on the felt: the opponent's open hand above, and the player's below."""

from cardhall.doudizhu.endgames.attempt import OPPONENT, PLAYER, Attempt
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.screen.choosing import ShowsHand
from cardhall.doudizhu.screen.hand import (
    TALL,
    arranged,
    draw_run,
    hand_rows,
    hand_size,
    size_for,
)
from cardhall.doudizhu.screen.seats import draw_facing, draw_plate, draw_turn
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.card_art import Size
from cardhall.ui.widgets.felt import Felt, draw_badge


class PuzzleFelt(Felt[DouDizhuRules, Attempt], ShowsHand, can_focus=True):
    def paint(self, canvas: Canvas) -> None:
        table, look = self.cloth(canvas), self.look
        if (attempt := self.view) is None:
            return
        table, own = table.inset(table.width > 44), hand_size(look, table)
        theirs = size_for(min(own.height, max((table.height - own.height) // 3, 2)), look)
        line = table.below(table.height - 1)
        self.draw_choice(line)
        self._plate(line, attempt, PLAYER)
        top, bottom = 1, table.height - 1
        if attempt.landlord is None:
            self._plate(table, attempt, OPPONENT)
            draw_run(table.below(top), arranged(attempt.hand(OPPONENT), look), theirs, look)
            top += theirs.height * bool(attempt.hand(OPPONENT))
        else:
            # The next to play sits on the right.
            half = table.width // 2
            self._plate(table.area(0, 0, half, 1), attempt, 2)
            self._plate(table.area(half, 0, table.width - half, 1), attempt, 1, right=True)
            left, right = (arranged(attempt.hand(seat), look) for seat in (2, 1))
            area = table.area(0, top, table.width, bottom - top - own.height - 1)
            top += draw_facing(area, left, right, look)
        if hand := arranged(attempt.hand(PLAYER), look):
            rows = hand_rows(hand, look, table)
            bottom -= len(rows) * (own.height + 1)
            self.draw_hand(table.below(bottom), rows, own)
        self._middle(table.area(0, top, table.width, bottom - top), attempt, own)

    def _plate(self, line: Canvas, attempt: Attempt, side: int, *, right: bool = False) -> None:
        words = self.look.words
        other = "endgames.partner" if attempt.side_of(side) == PLAYER else "endgames.opponent"
        name = "★ " * (side == attempt.landlord) + words("table.you" if side == PLAYER else other)
        label = f"{name} · {words('doudizhu_ui.cards', count=len(attempt.hand(side)))}"
        draw_plate(line, self.look, label, name, turn=attempt.turn == side, right=right)

    def _middle(self, area: Canvas, attempt: Attempt, own: Size) -> None:
        """The last turn, on the side of whoever took it, and the caption."""
        spare = area.height - 2
        most = TALL if attempt.winner is None else max(TALL, own)
        size = size_for(min(spare - (spare > 3), most.height), self.look)
        margin = max(spare - size.height + 1, 0) // 2
        shown = attempt.showing
        for last in shown[-1:]:
            above = last.seat != PLAYER or attempt.winner is not None
            y = margin if above else area.height - margin - size.height
            place = area.area(0, y, area.width, size.height)
            for turn in shown:
                quarters = 2 if attempt.landlord is None else (2, 3, 1)[turn.seat]
                draw_turn(place, turn, size, self.look, area.width * quarters // 4)
            area = area.below(y + size.height) if above else area.area(0, 0, area.width, y)
        if attempt.winner == PLAYER and self.caption:
            draw_badge(area, area.height // 2, self.caption.text, 1, self.look)
        else:
            self.draw_caption(area)
