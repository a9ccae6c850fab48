"""How often each Dou Dizhu bot wins. Needs the `bench` extra, and git's history."""

import json
import subprocess
import sys
import zipfile
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import ModuleType

import click
import numpy as np

from cardhall.doudizhu.engine.plays import move_of
from cardhall.doudizhu.engine.ranks import ranks_of
from tests.doudizhu.matches import bot, duplicate, interval

RELEASED = "b9b622c"
"""The commit of Cardhall 0.1.0."""
# For each match, its deals and its target.
MATCHES = {
    "expert:released": (2000, "wins 50%, score +0.2"),
    "expert:random": (2000, "score +3.04"),
    "expert:rlcard": (2000, "wins 88%"),
    "expert:normal": (1000, "wins 60%"),
    "normal:rlcard": (1000, "wins 75%"),
    "easy:rlcard": (1000, None),
    "normal:easy": (1000, None),
}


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
    """The released expert, run from that commit's own code through the bot protocol."""
    folder = Path(stack.enter_context(TemporaryDirectory()))
    subprocess.run(["git", "archive", "-o", folder / "old.zip", RELEASED], check=True)
    with zipfile.ZipFile(folder / "old.zip") as archive:
        archive.extractall(folder)
    command, pipe = [sys.executable, "-m", "cardhall", "bot"], subprocess.PIPE
    process = stack.enter_context(
        subprocess.Popen(command, cwd=folder / "tui", stdin=pipe, stdout=pipe, text=True)
    )

    def move(view):
        request = {
            "seat": view.seat,
            "hand": ranks_of(view.hand),
            "kitty": ranks_of(view.kitty),
            "plays": [move_of(turn.play) for turn in view.history],
        }
        print(json.dumps(request), file=process.stdin, flush=True)
        return json.loads(process.stdout.readline())["play"]

    return move


def player(name, stack):
    match name:
        case "released":
            return released_expert(stack)
        case "random":
            rng = Random(0)
            return lambda view: rng.choice(view.legal_moves())
        case "rlcard":
            return rlcard_agent()
    return longest if name == "longest" else bot(name)


def rate(samples):
    return "{:.1%} ± {:.1%}".format(*interval(samples))


@click.command()
@click.argument("matches", nargs=-1)
@click.option("--deals", type=int, help="In place of each match's own number.")
def main(matches, deals):
    """MATCHES are such as expert:normal, among the levels, released, rlcard, random and longest."""
    for match in matches or MATCHES:
        usual, target = MATCHES.get(match, (1000, None))
        with ExitStack() as stack:
            scores = duplicate(*(player(name, stack) for name in match.split(":")), deals or usual)
        # The two games of a deal are not independent, so the deal is the sample.
        wins = rate(((first > 0) + (second > 0)) / 2 for first, second in scores)
        score = "{:+.2f} ± {:.2f}".format(*interval(sum(pair) / 2 for pair in scores))
        landlord, peasants = (rate(s > 0 for s in side) for side in zip(*scores, strict=True))
        print(
            f"{match}: wins {wins}; landlord {landlord}; peasants {peasants}; score {score}"
            + (f" (target: {target})" if target else "")
        )


if __name__ == "__main__":
    main()
