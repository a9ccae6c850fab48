"""Dou Dizhu's part of the screen, with its help for someone who has never played."""

from cardhall.core.cards import WILD, Card, parse_cards
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.spelling import bidding_topics
from cardhall.doudizhu.game import GAME
from cardhall.doudizhu.screen.felt import DouDizhuFelt
from cardhall.doudizhu.screen.pane import DouDizhuPane
from cardhall.ui.drawing.blocks import Block, example, heading, paragraph, terms
from cardhall.ui.game_ui import GameUI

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


def play_examples(rules: DouDizhuRules) -> list[Block]:
    kinds = [kind for kind in EXAMPLES if kind != "four_with" or rules.plays.four_with_two]
    return [
        *(example(EXAMPLES[kind], f"doudizhu_ui.help.{kind}", small=True) for kind in kinds),
        example("7s 7h 7d 7c", "doudizhu_ui.help.bomb"),
        example("B R", "doudizhu_ui.help.rocket"),
        *(_wild_examples() if rules.plays.wild else ()),
    ]


def _wild_examples() -> list[Block]:
    straight = [*parse_cards("3c 4h 5s"), Card("6", WILD), Card("7", WILD)]
    bomb = [*parse_cards("9s 9h"), Card("9", WILD), Card("9", WILD)]
    return [
        example(straight, "doudizhu_ui.help.stand_in", small=True),
        example(bomb, "doudizhu_ui.help.wild_bombs", small=True),
    ]


def help_blocks(rules: DouDizhuRules) -> list[Block]:
    return [
        heading("help.aim_title"),
        paragraph("doudizhu_ui.help.aim"),
        example("3s 4h 5c Td Js Qh Kc Ad 2s B R", "doudizhu_ui.help.ranks", small=True),
        heading("help.round_title"),
        *(paragraph(f"doudizhu_ui.help.{topic}") for topic in bidding_topics(rules)),
        paragraph("doudizhu_ui.help.turns"),
        heading("doudizhu_ui.help.plays_title"),
        *play_examples(rules),
        heading("doudizhu_ui.help.score_title"),
        paragraph("doudizhu_ui.help.score"),
        heading("help.rules_title"),
        terms([("•", rule) for rule in GAME.summary(rules)]),
        heading("doudizhu_ui.help.choosing_title"),
        paragraph("doudizhu_ui.help.choosing"),
        *[paragraph("doudizhu_ui.help.choosing_wild")] * rules.plays.wild,
        paragraph("doudizhu_ui.help.flow"),
    ]


GAME_UI = GameUI(DouDizhuFelt, DouDizhuPane, help_blocks)
