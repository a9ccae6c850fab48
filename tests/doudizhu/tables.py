"""Ways to set a table for a test."""

import tomllib
from pathlib import Path
from random import Random

import msgspec

from cardhall.core.cards import Card, parse_cards
from cardhall.core.game import Deal
from cardhall.doudizhu.bots.position import Position
from cardhall.doudizhu.engine.plays import play_of
from cardhall.doudizhu.engine.ranks import PACK, without
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.spelling import play_in
from cardhall.doudizhu.game import GAME

DATA = Path(__file__).parents[1] / "data"
ONLINE = {"style": "grab", "doubling": True, "open_hand": True}


def reference_hands(name):
    """Each hand of a file, as its deal, its moves and its net."""
    file = tomllib.loads((DATA / name).read_text("utf-8"))
    for hand in file["hand"]:
        rules = msgspec.convert(file.get("presets", {}).get(hand["preset"], {}), DouDizhuRules)
        moves = GAME.read_moves(rules, hand | {"bids": list(map(str, hand["bids"]))})
        yield (
            Deal(rules, parse_cards(f"{hand['cards']} {hand.get('wild', '')}")),
            moves,
            hand.get("net"),
        )


def stacked(first="", **rules):
    """A deal whose first seat holds these ranks, with the rest of the pack after them in order."""
    return Deal(
        msgspec.convert(rules, DouDizhuRules), parse_cards(" ".join(first + without(PACK, first)))
    )


def with_sevens_wild(first, **rules):
    deal = stacked(first, plays={"wild": True}, **rules)
    return Deal(deal.rules, [*deal.cards, Card("7")])


def shuffled(seed, **rules):
    rules = msgspec.convert(rules, DouDizhuRules)
    return Deal(rules, GAME.shuffle(rules, Random(seed)))


def played(deal, *moves):
    round = GAME.start(deal)
    for move in moves:
        round.apply(move)
    return round


def played_at_random(seed, **rules):
    round, rng = GAME.start(shuffled(seed, **rules)), Random(seed)
    while round.turn is not None:
        round.apply(rng.choice(round.legal_moves()))
    return round


def position(role, hand, to_beat=None, counts=None):
    """A role's turn, just after `to_beat`. The others hold 17 cards unless `counts` says not."""
    plays = [None] * (3 + role)
    plays[-1] = to_beat and play_of(to_beat)
    made = Position(hand, "", tuple(plays))
    # Fills the cached property: a history that led to these counts would say nothing more.
    vars(made)["counts"] = tuple(({role: len(hand)} | (counts or {})).get(n, 17) for n in range(3))
    return made


def ending(role, hand, unseen, counts, to_beat=None, kitty="", wild="", **fields):
    """A role's turn, with the cached properties filled in place of a history."""
    plays = [None] * (2 + role) + [to_beat and play_in(to_beat, wild)]
    made = Position(hand, kitty, tuple(plays), wild=wild, **fields)
    vars(made).update(unseen=unseen, counts=counts, played=("", "", ""))
    return made
