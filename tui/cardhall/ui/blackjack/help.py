"""Blackjack for someone who has never played, under one table's rules."""

from cardhall.blackjack.rules import BlackjackRules
from cardhall.blackjack.summary import explanation
from cardhall.language import Phrase
from cardhall.ui.widgets.article import Block, example, heading, paragraph, terms

WORDS = ("hit", "stand", "bust", "push", "soft", "hole_card", "shoe", "edge", "count")


def lesson(rules: BlackjackRules) -> list[Block]:
    return [
        heading("twentyone.help.aim_title"),
        paragraph("twentyone.help.aim"),
        example("Ks 7h", "twentyone.help.values"),
        example("Ad 6c", "twentyone.help.aces"),
        example("Th 6s 9d", "twentyone.help.bust"),
        heading("twentyone.help.round_title"),
        paragraph("twentyone.help.round_points" if rules.for_points else "twentyone.help.round"),
        heading("twentyone.help.rules_title"),
        terms([("•", rule) for rule in explanation(rules)]),
        heading("twentyone.help.words_title"),
        terms([(Phrase(f"twentyone.term.{w}"), Phrase(f"twentyone.meaning.{w}")) for w in WORDS]),
        *([] if rules.for_points else [heading("table.bet"), paragraph("twentyone.help.betting")]),
    ]
