"""Blackjack's part of the screen, with its help for someone who has never played."""

from cardhall.blackjack.chart import card_name, column_words
from cardhall.blackjack.coach import strategy_chart
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.summary import explanation
from cardhall.blackjack.screen.felt import BlackjackFelt
from cardhall.blackjack.screen.pane import BlackjackPane
from cardhall.core.language import Phrase
from cardhall.ui.drawing.blocks import Block, example, heading, paragraph, terms
from cardhall.ui.game_ui import GameUI

WORDS = ("hit", "stand", "bust", "push", "soft", "hole_card", "shoe", "edge", "count")
BETTING = ("blackjack_ui.help.betting", "blackjack_ui.help.spots")


def help_blocks(rules: BlackjackRules) -> list[Block]:
    from cardhall.blackjack.screen.paytables import paytable_blocks

    return [
        heading("help.aim_title"),
        paragraph("blackjack_ui.help.aim"),
        example("Ks 7h", "blackjack_ui.help.values"),
        example("Ad 6c", "blackjack_ui.help.aces"),
        example("Th 6s 9d", "blackjack_ui.help.bust"),
        heading("help.round_title"),
        paragraph(
            "blackjack_ui.help.round_points" if rules.for_points else "blackjack_ui.help.round"
        ),
        heading("help.rules_title"),
        terms([("•", rule) for rule in explanation(rules)]),
        *paytable_blocks(rules),
        heading("blackjack_ui.help.words_title"),
        terms(
            [(Phrase(f"blackjack_ui.term.{w}"), Phrase(f"blackjack_ui.meaning.{w}")) for w in WORDS]
        ),
        *([] if rules.for_points else [heading("table.bet"), *map(paragraph, BETTING)]),
    ]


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
