"""Blackjack for someone who has never played, under one table's rules."""

from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.summary import explanation
from cardhall.core.language import Phrase
from cardhall.ui.drawing.blocks import Block, example, heading, paragraph, terms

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
