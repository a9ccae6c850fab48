"""Draws the pictures in docs/ from the real app: `python -m tests.screenshot`."""

import asyncio
import tempfile
from pathlib import Path

from cardhall.hall.hall import Sharing
from cardhall.protocol.commands import Say, StartMatch
from cardhall.protocol.options import TableOptions
from cardhall.protocol.people import BotChoice
from cardhall.settings.folders import Home
from cardhall.ui.navigation import OpenEditor
from tests.support import Player, enter, open_hall, preset, save
from tests.ui.deals import BOMB_GAME
from tests.ui.driving import make_app, press, see, settle, shared_app

DOCS = Path(__file__).parents[1] / "docs"
SIZE = 80, 24
KITCHEN = """\
name = "Kitchen Table"
extends = "vegas-strip"

# Our own invention.
[side_bets.sevens]
name = "Sevens"
cards = "hand+up"
max = 25
lines = [
  { name = "Three sevens", ranks = "7 7 7", pays = "777:1" },
  { name = "Twenty-one", total = 21, pays = "6:1" },
]
"""


async def picture(app, keys="", then=None):
    async with app.run_test(size=SIZE) as pilot:
        await settle(pilot)
        await press(pilot, keys)
        if then:
            await then(pilot)
            await settle(pilot)
        return app.export_screenshot(simplify=True)


async def blackjack(home):
    rounds = [
        "Ts As Td 9d  9h Kh Qs 8c",
        "Th Ts 8h 8d  8s Qh Jc Tc",
        "Kc 5d Js 6s  7d 6c 3h Td  9c 8c",
        "Qd 9c Ac Tc  Jd 9s 8h 9d",
        "Jh Ah 9h 9s  8d 7c Kd 7s",
    ]
    options = {"aids__coach": "always", "bots__seats": 2, "bots__before": 1}
    app = make_app(home, cards=" ".join(rounds), **options)
    return await picture(app, "2 5 enter enter s enter d enter s enter")


async def doudizhu(home):
    return await picture(make_app(home, "doudizhu", BOMB_GAME, aids__tracker=True), "3 3 enter q")


async def friends(home):
    cards = "Ts 9h Kd 8c  Qh 8s 6c Td  9c Ah Js 6d  9d 8h 3c Kc"
    hall = open_hall(home, cards, sharing=Sharing())
    others = []

    async def gather(session):
        ann, mei = enter(hall, "Ann"), enter(hall, "Mei")
        match = TableOptions(bots=BotChoice(), hands=10)
        others.append(Player(hall, ann, await hall.open_table(ann, preset(), match)))
        await hall.join(session.guest, 1)
        others.append(Player(hall, mei, await hall.join(mei, 1)))
        await others[0].send(StartMatch())

    async def play(pilot):
        ann, mei = others
        await ann.bet(100)
        await mei.bet(50)
        await press(pilot, "2 5 enter")
        await ann.move("stand")
        await press(pilot, "s")
        await mei.move("stand")
        await ann.send(Say("Catch me!"))
        await mei.send(Say("Nine hands left."))
        await ann.bet(50)
        await mei.bet(200)
        await press(pilot, "7 5 enter")

    return await picture(shared_app(hall, home, gather), then=play)


async def editor(home):
    save(home.presets / "kitchen.toml", KITCHEN)
    app = make_app(home, None)
    app.call_later(app.post_message, OpenEditor(app.session.presets.load("kitchen")))

    async def wait_for_edges(pilot):
        await see(pilot, "%")

    return await picture(app, "tab", wait_for_edges)


if __name__ == "__main__":
    for draw in (blackjack, doudizhu, friends, editor):
        with tempfile.TemporaryDirectory() as folder:
            drawn = asyncio.run(draw(Home.at(Path(folder))))
            (DOCS / f"{draw.__name__}.svg").write_text(drawn, "utf-8")
