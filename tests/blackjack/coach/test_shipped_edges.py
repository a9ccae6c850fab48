import subprocess
import sys

import pytest

from cardhall.blackjack.coach.shipped_edges import EDGES, fingerprint
from cardhall.blackjack.game import GAME
from tests.blackjack.odds.tables import BUILT_IN, table

FIRST_LOBBY = """
import asyncio, sys
from pathlib import Path
from cardhall.settings.folders import Home
from tests.ui.driving import make_app, settle, text

async def main():
    async with make_app(Home.at(Path(sys.argv[1])), None).run_test() as pilot:
        await settle(pilot)
        print("0.26%" in text(pilot.app), "numpy" in sys.modules)

asyncio.run(main())
"""


def test_the_shipped_edges_are_those_of_the_analysis():
    found = {fingerprint(rules): (name, GAME.edge(rules)) for name, rules in BUILT_IN.items()}
    lines = "\n".join(f'    "{key}": {ev:.13f},  # {name}' for key, (name, ev) in found.items())
    expected = pytest.approx({key: ev for key, (_, ev) in found.items()}, abs=1e-12)
    assert expected == EDGES, f"EDGES should hold:\n{lines}"


def test_an_edge_is_shipped_for_the_same_play_and_no_other():
    assert GAME.shipped_edge(table(decks=2, soft_17="hit", penetration=0.1)) < 0
    assert GAME.shipped_edge(table(decks=2, soft_17="hit", pip_tens=False)) is None


def test_the_first_lobby_has_its_edges_without_numpy(tmp_path, request):
    command = [sys.executable, "-c", FIRST_LOBBY, tmp_path]
    ran = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, check=True)
    assert ran.stdout.split() == [b"True", b"False"]
