from textual.screen import Screen

from cardhall.blackjack.chart import card_name
from cardhall.blackjack.coach import strategy_chart
from cardhall.blackjack.rules import BlackjackRules
from cardhall.language import Phrase
from cardhall.settings.presets import Preset
from cardhall.ui.blackjack.felt import BlackjackFelt
from cardhall.ui.blackjack.help import lesson
from cardhall.ui.blackjack.pane import BlackjackPane
from cardhall.ui.faces import Face


def _drills(preset: Preset) -> Screen[None]:
    from cardhall.ui.blackjack.drills import StrategyDrill

    return StrategyDrill(preset)


def _moved_cells(old: BlackjackRules, new: BlackjackRules) -> list[Phrase]:
    before = strategy_chart(old).cells
    return [
        Phrase(
            f"twentyone.moved.{cell.kind}",
            total=card_name(cell.total),
            up=card_name(cell.up),
            old=before[cell].code,
            new=entry.code,
        )
        for cell, entry in strategy_chart(new).cells.items()
        if before.get(cell, entry) != entry
    ]


FACE = Face(BlackjackFelt, BlackjackPane, lesson, _drills, _moved_cells)
