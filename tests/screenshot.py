"""Draws docs/pictures/ from the real app: `python -m tests.screenshot [NAME …]`."""

import asyncio
import re
import sys
import tempfile
from pathlib import Path

from cardhall.hall.hall import Sharing
from cardhall.protocol.commands import Say, StartMatch
from cardhall.protocol.options import TableOptions
from cardhall.protocol.people import BotChoice
from cardhall.session.session import TOUCH
from cardhall.settings.folders import Home
from cardhall.ui.navigation import OpenEditor, OpenStoredHand
from tests.support import Player, enter, open_hall, preset, save, store_hands
from tests.ui.deals import BOMB_GAME
from tests.ui.driving import activity, make_app, press, see, settle, shared_app
from tests.ui.touching import UPRIGHT

PICTURES = Path(__file__).parents[1] / "docs/pictures"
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


async def picture(app, keys="", then=None, size=SIZE):
    async with app.run_test(size=size) as pilot:
        await settle(pilot)
        await press(pilot, keys)
        if then:
            await then(pilot)
            await settle(pilot)
        return app.export_screenshot(simplify=True)


async def lobby(home):
    return await picture(make_app(home, None))


async def course(home):
    app = make_app(home, None, start=activity("course"), display__reduced_motion=True)
    return await picture(app, "down enter enter s")


async def puzzle(home):
    return await picture(make_app(home, start=activity("puzzles")), "h")


async def replay(home):
    store_hands(home, "Ts 6d 3h Tc Kd", [(25, "hit")])
    return await picture(make_app(home, start=OpenStoredHand()))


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


async def at_one_table(home, on_phone):
    """The same moment of the same hand: Ann's screen, or Bo's."""
    hall = open_hall(home, "Ks 8h 6d Qh 3c Tc", sharing=Sharing())
    others = []

    async def gather(session):
        other = enter(hall, "Ann" if on_phone else "Bo")
        ann, bo = (other, session.guest) if on_phone else (session.guest, other)
        tables = await hall.open_table(ann, preset()), await hall.join(bo, 1)
        others.append(Player(hall, other, tables[not on_phone]))

    async def play(pilot):
        (other,) = others
        await other.bet(25)
        await press(pilot, "2 5 enter")
        if on_phone:
            await other.move("stand")
            await other.send(Say("Double it, Grandpa!"))
        else:
            await press(pilot, "s slash")
            await pilot.press(*"Double it, Grandpa!", "enter")

    who = {"environ": {TOUCH: "1"}} if on_phone else {"identity": "ann", "name": "Ann"}
    app = shared_app(hall, home, gather, **who)
    return await picture(app, then=play, size=UPRIGHT if on_phone else SIZE)


def solid_edges(svg):
    """A font's block characters leave seams in a button, where a browser's terminal draws them."""

    def block(found):
        ink, x, y, wide, character = found.groups()
        below, high = (-12.4, 19) if character == "▆" else (0, 6.6)
        top = round(float(y) + below, 1)
        return f'<rect class="{ink}" x="{x}" y="{top}" width="{wide}" height="{high}"/>'

    run = r'<text class="([^"]+)" x="([^"]+)" y="([^"]+)" textLength="([^"]+)"[^>]*>([▆▂])+</text>'
    return re.sub(run, block, svg)


def placed(svg, x, y, cut=0):
    """One of Textual's pictures inside another, less `cut` of its window's top. Gives its size."""
    box = re.search(r'viewBox="0 0 ([\d.]+) ([\d.]+)"', svg)
    wide, high = float(box[1]), float(box[2]) - cut
    place = f'x="{x}" y="{y}" width="{wide}" height="{high}" viewBox="0 {cut} {wide} {high}"'
    return svg.replace(box[0], place, 1), wide, high


async def phone(home):
    held = await at_one_table(Home.at(home.data / "bo"), on_phone=True)
    screen, wide, high = placed(solid_edges(held), 14, 44, cut=38)
    left = wide + 80
    terminal, rest, _ = placed(await at_one_table(home, on_phone=False), left, 150)
    return f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {left + rest} {high + 88}">
<rect x="2" y="2" width="{wide + 24}" height="{high + 84}" rx="48" fill="#292929" stroke="#888"/>
<rect x="{wide / 2 - 36}" y="18" width="100" height="10" rx="5" fill="#111"/>
{screen}{terminal}</svg>
"""


if __name__ == "__main__":
    every = lobby, blackjack, doudizhu, course, puzzle, replay, editor, phone, friends
    for draw in [draw for draw in every if draw.__name__ in sys.argv[1:]] or every:
        with tempfile.TemporaryDirectory() as folder:
            drawn = asyncio.run(draw(Home.at(Path(folder))))
            (PICTURES / f"{draw.__name__}.svg").write_text(drawn, "utf-8")
