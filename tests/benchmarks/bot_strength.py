"""How often each Dou Dizhu bot wins. Needs the `bench` extra."""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

import click
import numpy as np

from cardhall.doudizhu.plays import move_of
from cardhall.doudizhu.ranks import ranks_of
from tests.doudizhu.matches import bot, duplicate, interval

TARGETS = {
    "easy:rlcard": None,
    "normal:rlcard": 0.75,
    "expert:rlcard": 0.85,
    "normal:easy": None,
    "expert:normal": 0.60,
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


def player(name):
    return rlcard_agent() if name == "rlcard" else longest if name == "longest" else bot(name)


def rate(samples):
    return "{:.1%} ± {:.1%}".format(*interval(samples))


@click.command()
@click.argument("matches", nargs=-1)
@click.option("--deals", default=1000, show_default=True)
def main(matches, deals):
    """MATCHES are such as expert:normal, among easy, normal, expert, rlcard and longest."""
    for match in matches or TARGETS:
        scores = duplicate(*map(player, match.split(":")), deals)
        # The two games of a deal are not independent, so the deal is the sample.
        wins = rate(((first > 0) + (second > 0)) / 2 for first, second in scores)
        target = f" (target {TARGETS[match]:.0%})" if TARGETS.get(match) else ""
        score = "{:+.2f} ± {:.2f}".format(*interval(sum(pair) / 2 for pair in scores))
        landlord, peasants = (rate(s > 0 for s in side) for side in zip(*scores, strict=True))
        print(
            f"{match}: wins {wins}{target}; landlord {landlord}; peasants {peasants}; score {score}"
        )


if __name__ == "__main__":
    main()
