"""An endgame on the felt: the opponent's open hand above, and the player's below."""

from cardhall.doudizhu.endgames.attempt import OPPONENT, PLAYER, RULES, Attempt
from cardhall.doudizhu.engine.legality import name_of_cards
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.screen.choosing import ShowsHand
from cardhall.doudizhu.screen.hand import (
    TALL,
    arranged,
    draw_hand,
    draw_run,
    hand_rows,
    hand_size,
    size_for,
)
from cardhall.doudizhu.screen.seats import draw_plate, draw_turn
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
        self._plate(table, attempt, OPPONENT)
        line = table.below(table.height - 1)
        self.draw_choice(line, name_of_cards(self.chosen, RULES))
        self._plate(line, attempt, PLAYER)
        top, bottom = 1, table.height - 1
        if hand := arranged(attempt.hand(OPPONENT), look):
            draw_run(table.below(top), hand, theirs, look)
            top += theirs.height
        if hand := arranged(attempt.hand(PLAYER), look):
            rows = hand_rows(hand, look, table)
            bottom -= len(rows) * (own.height + 1)
            draw_hand(table.below(bottom), rows, own, look, self.chosen, self.cursor)
        self._middle(table.area(0, top, table.width, bottom - top), attempt, own)

    def _plate(self, line: Canvas, attempt: Attempt, side: int) -> None:
        words = self.look.words
        name = words("table.you" if side == PLAYER else "endgames.opponent")
        label = f"{name} · {words('doudizhu_ui.cards', count=len(attempt.hand(side)))}"
        draw_plate(line, self.look, label, turn=attempt.turn == side)

    def _middle(self, area: Canvas, attempt: Attempt, own: Size) -> None:
        """The last turn, on the side of whoever took it, and the caption."""
        spare = area.height - 2
        most = TALL if attempt.winner is None else max(TALL, own)
        size = size_for(min(spare - (spare > 3), most.height), self.look)
        margin = max(spare - size.height + 1, 0) // 2
        for last in attempt.turns[-1:]:
            above = last.seat == OPPONENT or attempt.winner is not None
            y = margin if above else area.height - margin - size.height
            place = area.area(0, y, area.width, size.height)
            draw_turn(place, last, size, self.look, area.width // 2)
            area = area.below(y + size.height) if above else area.area(0, 0, area.width, y)
        if attempt.winner == PLAYER and self.caption:
            draw_badge(area, area.height // 2, self.caption.text, 1, self.look)
        else:
            self.draw_caption(area)
