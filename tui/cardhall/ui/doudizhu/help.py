"""Dou Dizhu for someone who has never heard of it."""

from cardhall.doudizhu.game import GAME
from cardhall.doudizhu.rules import Rules
from cardhall.ui.widgets.article import Block, example, heading, paragraph, terms

EXAMPLES = {
    "single": "7s",
    "pair": "7s 7h",
    "trio": "7s 7h 7d",
    "trio_with": "7s 7h 7d 9c 9h",
    "straight": "3c 4h 5s 6d 7s",
    "pair_chain": "3c 3h 4s 4d 5s 5h",
    "plane": "3c 3h 3s 4d 4s 4h 7c 9d",
    "four_with": "7s 7h 7d 7c 3h 5s",
}


def lesson(rules: Rules) -> list[Block]:
    kinds = [kind for kind in EXAMPLES if kind != "four_with" or rules.plays.four_with_two]
    return [
        heading("twentyone.help.aim_title"),
        paragraph("landlord.help.aim"),
        example("3s 4h 5c Td Js Qh Kc Ad 2s B R", "landlord.help.ranks", small=True),
        heading("twentyone.help.round_title"),
        paragraph("landlord.help.bidding"),
        paragraph("landlord.help.turns"),
        heading("landlord.help.plays_title"),
        *(example(EXAMPLES[kind], f"landlord.help.{kind}", small=True) for kind in kinds),
        example("7s 7h 7d 7c", "landlord.help.bomb"),
        example("B R", "landlord.help.rocket"),
        heading("landlord.help.score_title"),
        paragraph("landlord.help.score"),
        heading("twentyone.help.rules_title"),
        terms([("•", rule) for rule in GAME.summary(rules)]),
        heading("landlord.help.choosing_title"),
        paragraph("landlord.help.choosing"),
    ]
