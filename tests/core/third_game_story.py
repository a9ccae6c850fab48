"""An evening of high card. test_third_game.py runs it."""

import asyncio
import json

from click.testing import CliRunner

from cardhall.cli import cardhall
from cardhall.formats.hand_file import HandFile
from cardhall.formats.hand_line import read_line, write_line
from cardhall.settings.folders import Home
from cardhall.ui import navigation as nav
from tests.support import save
from tests.ui.driving import make_app, press, see, settle, text


def run(*words, typed=None):
    done = CliRunner().invoke(cardhall, list(map(str, words)), typed, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


async def on_the_screen(home):
    app = make_app(home, None, "2s 9h Kd")

    async def go(request, words):
        app.post_message(request)
        await see(pilot, words)
        await settle(pilot)

    async with app.run_test(size=(100, 30)) as pilot:
        await see(pilot, "Cut for it")
        assert "High card" in text(app)
        await press(pilot, "enter")
        await see(pilot, "Press enter to deal")
        await press(pilot, "enter")
        await see(pilot, "2 ♠")
        assert "9 ♥" not in text(app)
        await press(pilot, "? escape s")
        await see(pilot, "Held K")
        await go(nav.OpenHistory(), "Held K")
        await press(pilot, "r escape enter end")
        await see(pilot, "Swap")
        assert "K ♦" in text(app) and "9 ♥" in text(app)
        await go(nav.OpenDaily(), "Dou Dizhu")
        assert "High card" not in text(app)
        await go(nav.OpenLobby(), "Cut for it")
        await press(pilot, "right right right")
        await see(pilot, "Blackjack course")
        await press(pilot, "end enter")
        await see(pilot, "Swap anything below a seven.")


def main():
    home = Home.default()
    asyncio.run(on_the_screen(home))
    said = run("play", "cut", "--plain", typed="\n?\nkeep\nquit\n")
    assert "Aces are low" in said and "Keep or swap?" in said and "Held" in said
    assert "Held K" in run("history")
    assert [json.loads(row)["preset"] for row in run("history", "--json").splitlines()] == [
        "cut"
    ] * 2
    assert len(run("export", "--format", "csv").splitlines()) == 3
    file = save(home.data / "hands.toml", run("export"))
    run("replay", "--check", file)
    record, hand = HandFile(file).check(1)
    assert (record.moves, hand.net) == (["swap", "keep"], (100, -100))
    assert read_line(write_line(record)).play().net == hand.net
