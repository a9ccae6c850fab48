"""An endgame on the felt: the opponent's open hand above, and the player's below."""

from cardhall.doudizhu.endgames.attempt import OPPONENT, PLAYER, RULES, Attempt
from cardhall.doudizhu.legality import name_of_cards
from cardhall.doudizhu.rules import DouDizhuRules
from cardhall.ui.canvas import Canvas
from cardhall.ui.card_art import LARGE, MEDIUM, SMALL, Size
from cardhall.ui.doudizhu.choosing import ShowsHand
from cardhall.ui.doudizhu.hand import MIDDLE, SHORT, arranged, draw_hand, draw_run, hand_size
from cardhall.ui.themes import ink_on
from cardhall.ui.widgets.felt import Felt, draw_badge


class PuzzleFelt(Felt[DouDizhuRules, Attempt], ShowsHand, can_focus=True):
    def paint(self, canvas: Canvas) -> None:
        table, look = self.cloth(canvas), self.look
        if (attempt := self.view) is None:
            return
        large, roomy = table.width >= 72 and table.height >= 34, table.height >= 19
        own = hand_size(look, table, LARGE if large else MEDIUM if roomy else SMALL)
        theirs = MEDIUM if large else SHORT if roomy else SMALL
        mine = MEDIUM if large else SMALL
        self._plate(table.inset(1).area(0, 0, table.width - 2, 1), attempt, OPPONENT)
        if hand := arranged(attempt.hand(OPPONENT), look):
            draw_run(table.area(0, 1, table.width, theirs.height), hand, theirs, MIDDLE, look)
        top, bottom = theirs.height + 2, table.height - own.height - 2
        if hand := arranged(attempt.hand(PLAYER), look):
            draw_hand(table.below(bottom), hand, own, look, self.chosen, self.cursor)
        line = table.inset(1).below(table.height - 1)
        self.draw_choice(line, name_of_cards(self.chosen, RULES))
        self._plate(line, attempt, PLAYER)
        self._last_turn(table.area(0, top, table.width, theirs.height), attempt, OPPONENT, theirs)
        top, bottom = top + theirs.height, bottom - mine.height
        self._last_turn(table.area(0, bottom, table.width, mine.height), attempt, PLAYER, mine)
        middle = table.area(0, top, table.width, bottom - top)
        if attempt.winner == PLAYER and self.caption:
            draw_badge(middle, (middle.height - 1) // 2, self.caption.text, 1, look)
        else:
            self.draw_caption(middle)

    def _plate(self, line: Canvas, attempt: Attempt, side: int) -> None:
        words, theme = self.look.words, self.look.theme
        name = words("table.you" if side == PLAYER else "endgames.opponent")
        label = f"{name} · {words('doudizhu_ui.cards', count=len(attempt.hand(side)))}"
        if attempt.turn == side:
            line.text(0, 0, f"▸ {label}", ink_on(theme.accent), theme.accent, bold=True)
        else:
            line.text(0, 0, label, theme.felt_text, bold=True)

    def _last_turn(self, area: Canvas, attempt: Attempt, side: int, size: Size) -> None:
        turn, theme = (
            next((t for t in attempt.turns[::-1] if t.seat == side), None),
            self.look.theme,
        )
        if turn is None or attempt.turn == side:
            return
        if turn.play:
            draw_run(area, turn.laid, size, MIDDLE, self.look)
        else:
            said = f" {self.look.words('doudizhu.said.pass')} "
            area.centre((area.height - 1) // 2, said, theme.text, theme.panel)
