"""How often each Dou Dizhu bot wins. Needs the `bench` extra, and git's history."""

import json
import subprocess
import sys
import zipfile
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import ModuleType

import click
import msgspec
import numpy as np

from cardhall.doudizhu.bots.position import Position
from cardhall.doudizhu.engine.plays import move_of
from cardhall.doudizhu.engine.ranks import PACK, ranks_of, without
from cardhall.doudizhu.game import GAME
from tests.doudizhu.matches import bot, duplicate, duplicate_with_bidding, interval
from tests.doudizhu.tables import ONLINE

RELEASED = "67f9ed7"
"""The commit of the release to beat."""
GAMES = {
    "usual": duplicate,
    "wild": partial(duplicate, plays={"wild": True}),
    "unshuffled": partial(duplicate, deal={"shuffle": "none"}),
    "points": duplicate_with_bidding,
    "grab": partial(duplicate_with_bidding, bidding=ONLINE),
}
# For each match, its deals and its target.
MATCHES = {
    "expert:released": (10_000, "wins 51%, score +0.15"),
    "expert:random": (10_000, "score +3.04"),
    "expert:released:points": (10_000, "score above its interval"),
    "expert:rlcard": (1000, "wins 88%"),
    "expert:normal": (1000, "wins 60%"),
    "expert:normal:wild": (1000, "wins 60%"),
    "expert:face-value:wild": (1000, "wins 65%"),
    "expert:normal:unshuffled": (500, None),
    "normal:rlcard": (1000, "wins 75%"),
    "easy:rlcard": (1000, None),
    "normal:easy": (1000, None),
    "normal:easy:wild": (500, None),
}
# Run by the released code. The bot protocol would not cover its bidding or an open hand.
RELEASED_EXPERT = """
import json, sys, msgspec
from cardhall.cards import parse_cards
from cardhall.doudizhu.bots.levels import ranked
from cardhall.doudizhu.bots.position import Position
from cardhall.doudizhu.game import GAME
from cardhall.doudizhu.plays import play_of
from cardhall.game import Deal

for bidding, cards, moves, seen in map(json.loads, sys.stdin):
    rules = msgspec.convert({"bidding": bidding}, GAME.rules_type)
    if seen:
        plays = tuple(None if move == "pass" else play_of(move) for move in moves)
        position = Position(cards, seen[0], plays, rules, seen[1])
        print(ranked(position, "expert")[0].move, flush=True)
        continue
    round = GAME.start(Deal(rules, parse_cards(cards)))
    for move in moves:
        round.apply(move)
    print(GAME.bot_move(round.view(round.turn), "expert"), flush=True)
"""


def rlcard_agent():
    # The package `rlcard.models` runs pip and needs distutils when imported. The agent's own
    # module needs neither, so it is imported through an empty stand-in for that package.
    models = sys.modules.setdefault("rlcard.models", ModuleType("rlcard.models"))
    models.__path__ = [str(Path(import_module("rlcard").__file__).with_name("models"))]
    agent = import_module("rlcard.models.doudizhu_rule_models").DouDizhuRuleAgentV1()
    np.random.seed(0)

    def move(view):
        seen = {
            "self": view.seat,
            "landlord": view.landlord,
            "current_hand": ranks_of(view.hand),
            "trace": [(turn.seat, move_of(turn.play)) for turn in view.history],
            "actions": view.legal_moves(),
        }
        return str(agent.step({"raw_obs": seen}))

    return move


def longest(view):
    """A baseline: the longest legal play."""
    return max(view.legal_moves(), key=lambda move: 0 if move == "pass" else len(move))


def released_expert(stack):
    """The released expert, run from that commit's own code."""
    folder = Path(stack.enter_context(TemporaryDirectory()))
    subprocess.run(["git", "archive", "-o", folder / "old.zip", RELEASED], check=True)
    with zipfile.ZipFile(folder / "old.zip") as archive:
        archive.extractall(folder)
    command, pipe = [sys.executable, "-c", RELEASED_EXPERT], subprocess.PIPE
    process = stack.enter_context(
        subprocess.Popen(command, cwd=folder / "tui", stdin=pipe, stdout=pipe, text=True)
    )

    def move(view):
        if view.phase == "playing":
            at = Position.of(view)
            request = at.hand, [*map(move_of, at.plays)], [at.kitty, at.open_hand]
        else:
            request = " ".join(deal_like(view)), [answer.move for answer in view.answers], None
        bidding = msgspec.to_builtins(view.rules.bidding)
        print(json.dumps([bidding, *request]), file=process.stdin, flush=True)
        return process.stdout.readline().strip()

    return move


def deal_like(view):
    """A deal that would look the same to this seat."""
    kitty, hand = ranks_of(view.kitty), ranks_of(view.hand)
    hand = without(hand, kitty) if view.seat == view.landlord else hand
    rest, at = without(PACK, hand + kitty), len(hand) * view.seat
    return rest[:at] + hand + rest[at:] + kitty


def player(name, stack):
    match name:
        case "released":
            return released_expert(stack)
        case "random":
            rng = Random(0)
            return lambda view: rng.choice(view.legal_moves())
        case "face-value":
            return lambda view: GAME.bot_move(replace(view, wild=""), "expert")
        case "rlcard":
            return rlcard_agent()
    return longest if name == "longest" else bot(name)


def rate(samples):
    return "{:.1%} ± {:.1%}".format(*interval(samples))


@click.command()
@click.argument("matches", nargs=-1)
@click.option("--deals", type=int, help="In place of each match's own number.")
def main(matches, deals):
    """MATCHES are such as expert:normal, or expert:normal:wild.

    The players are the levels, released, rlcard, random, longest and face-value. The games are
    usual, wild and unshuffled, which have no bidding, and points and grab.
    """
    for match in matches or MATCHES:
        usual, target = MATCHES.get(match, (1000, None))
        ours, theirs, game = f"{match}:usual".split(":")[:3]
        with ExitStack() as stack:
            players = player(ours, stack), player(theirs, stack)
            scores = [GAMES[game](number, *players) for number in range(deals or usual)]
        # The two games of a deal are not independent, so the deal is the sample.
        line = "score {:+.3f} ± {:.3f}".format(*interval(sum(pair) / 2 for pair in scores))
        if game not in ("points", "grab"):
            wins = rate(((first > 0) + (second > 0)) / 2 for first, second in scores)
            landlord, peasants = (rate(s > 0 for s in side) for side in zip(*scores, strict=True))
            line += f"; wins {wins}; landlord {landlord}; peasants {peasants}"
        print(f"{match}: {line}" + (f" (target: {target})" if target else ""), flush=True)


if __name__ == "__main__":
    main()
