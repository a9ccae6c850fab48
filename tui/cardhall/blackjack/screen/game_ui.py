from cardhall.blackjack.chart import card_name, column_words
from cardhall.blackjack.coach import strategy_chart
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.screen.felt import BlackjackFelt
from cardhall.blackjack.screen.help import help_blocks
from cardhall.blackjack.screen.pane import BlackjackPane
from cardhall.core.language import Phrase
from cardhall.ui.game_ui import GameUI


def _moved_cells(old: BlackjackRules, new: BlackjackRules) -> list[Phrase]:
    """Of the cells that both charts have: an exposed hole card leaves none in common."""
    before = strategy_chart(old).cells
    return [
        Phrase(
            f"blackjack_ui.moved.{cell.kind}",
            total=card_name(cell.total),
            up=column_words(cell.up),
            old=before[cell].code,
            new=entry.code,
        )
        for cell, entry in strategy_chart(new).cells.items()
        if before.get(cell, entry) != entry
    ]


GAME_UI = GameUI(BlackjackFelt, BlackjackPane, help_blocks, _moved_cells)
