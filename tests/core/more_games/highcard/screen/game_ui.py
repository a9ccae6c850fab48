from cardhall.highcard.game import MOVES

from cardhall.core.language import Phrase
from cardhall.protocol.snapshots import Status
from cardhall.ui.available_actions import ActionBinding
from cardhall.ui.drawing.blocks import paragraph
from cardhall.ui.drawing.card_art import draw_line
from cardhall.ui.game_ui import GameUI
from cardhall.ui.screens.reader import Reader
from cardhall.ui.widgets.felt import Felt
from cardhall.ui.widgets.table_pane import TablePane


class HighCardFelt(Felt):
    def paint(self, canvas):
        cloth = self.cloth(canvas)
        if self.view:
            draw_line(cloth, self.view.cards, self.look.theme)
        self.draw_caption(cloth.below(2))


class HighCardPane(TablePane):
    BINDINGS = tuple(
        ActionBinding(move[0], f"move('{move}')", f"highcard.move.{move}", button=True)
        for move in MOVES
    )

    def __init__(self, client):
        super().__init__(client, HighCardFelt())

    def availability(self, action, *parameters):
        if action == "move":
            return self.snapshot.status is Status.MOVING
        return super().availability(action, *parameters)


async def open_drills(session, request):
    return Reader(Phrase("highcard.title"), [paragraph("highcard_ui.tip")])


GAME_UI = GameUI(HighCardFelt, HighCardPane)
