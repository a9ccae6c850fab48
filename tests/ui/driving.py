"""Starts the app on a stacked shoe, and reads and clicks its screen by the words on it."""

import asyncio
import json
import sqlite3
import time
from contextlib import closing

from rich.cells import cell_len
from textual import events

from cardhall.core.games import GAMES, controls_of
from cardhall.hall.hall import Sharing
from cardhall.ui.app import CardhallApp
from cardhall.ui.navigation import OpenActivity, Sit
from tests.support import Player, enter, open_hall, preset
from tests.visiting import Visit

NO_PAUSES = {
    "pace.deal_ms": 0,
    "pace.result_ms": 0,
    "pace.doudizhu_deal_ms": 0,
    "pace.bot_ms": 0,
    "pace.repeat_guard": False,
    "bots.level": "normal",
    "aids.mark_mistakes": False,
}
SIZES = {"phone": (40, 16), "usual": (80, 24), "large": (140, 45)}


def make_app(
    home, table="vegas-strip", cards=(), *, start=None, environ=None, paced=False, **settings
):
    """At a table; or with `table=None`, in the lobby. `aids__coach="off"` sets `aids.coach`."""
    tops = [cards] if isinstance(cards, str) else cards
    overrides = ({} if paced else NO_PAUSES) | {
        key.replace("__", "."): value for key, value in settings.items()
    }
    session = Visit(open_hall(home, *tops or [""]), home, environ or {}, overrides=overrides)
    rules = preset(table) if isinstance(table, str) else table
    return CardhallApp(session, start or (rules and Sit(rules)))


def activity(name, table=None, habit=None):
    """The request that opens one of a game's places to learn."""
    ((game, found),) = [(g, a) for g in GAMES for a in controls_of(g).activities if a.name == name]
    return OpenActivity(game, found, table or preset(), habit)


def lines(app):
    return [strip.text for strip in app.screen._compositor.render_strips()]


def text(app):
    return "\n".join(lines(app))


async def settle(pilot):
    """Wait for the bots, the coach, the store and anything else that works in the background."""
    app, quiet = pilot.app, 0
    while quiet < 2:
        await pilot.pause()
        if isinstance(app, CardhallApp):
            await app.session.at_rest()
        taken = asyncio.Event()
        if app.call_later(taken.set):
            await taken.wait()
        working = (w for w in app.workers if w.group not in ("music", "table", "refresh"))
        quiet = 0 if any(not worker.is_finished for worker in working) else quiet + 1


async def press(pilot, keys):
    for key in keys.split():
        await pilot.press(key)
        await settle(pilot)


async def until(reached, failure=lambda: "the state was never reached"):
    deadline = time.monotonic() + 20
    while not reached():
        assert time.monotonic() < deadline, failure()
        await asyncio.sleep(0.02)


async def see(pilot, words):
    """Wait for words to be on the screen."""
    await until(
        lambda: words in text(pilot.app), lambda: f"{words!r} is not on:\n{text(pilot.app)}"
    )


def place_of(app, words):
    """Where the words begin, at their lowest place on the screen."""
    found = [
        (cell_len(line[: line.index(words)]), y)
        for y, line in enumerate(lines(app))
        if words in line
    ]
    assert found, f"{words!r} is not on:\n{text(app)}"
    return found[-1]


async def click(pilot, words):
    await pilot.click(offset=place_of(pilot.app, words))
    await settle(pilot)


async def choose(pilot, words):
    """Move a list's cursor to the row with these words."""
    await press(pilot, "home")
    for _ in range(100):
        marked = [line.partition("▸")[2] for line in lines(pilot.app) if "│▸" in line]
        if any(words in line for line in marked):
            return
        await pilot.press("down")
    raise AssertionError(f"no row has {words!r}:\n{text(pilot.app)}")


async def by_palette(pilot, command):
    await press(pilot, "ctrl+p")
    await pilot.press(*command)
    await press(pilot, "enter")


def shared_app(hall, home, before=None, start=None, **options):
    """Bo's app, joined to the hall by a socket. `before` is awaited with his session first."""

    class App(CardhallApp):
        async def on_load(self):
            if self.session.unplugged:
                self.session.plug_in()
            if before:
                await before(self.session)

    options = {"identity": "bo", "name": "Bo", "overrides": NO_PAUSES} | options
    return App(Visit(hall, home, by_socket=True, **options), start)


def app_beside_ann(home, table, cards, first):
    """Bo's app, at Ann's shared table. `first` is what she does before he looks."""
    hall = open_hall(home, cards, sharing=Sharing())

    async def arrive(session):
        guest = enter(hall, "Ann")
        ann = Player(hall, guest, await hall.open_table(guest, preset(table)))
        await hall.join(session.guest, 1)
        await first(ann)

    return shared_app(hall, home, arrive)


def stored_moves(home):
    """Those of the unfinished hand, or else of the latest."""
    with closing(sqlite3.connect(home.database)) as store:
        row = store.execute(
            "SELECT unfinished, 1e9 FROM tables WHERE unfinished IS NOT NULL"
            " UNION SELECT json, id FROM hands ORDER BY 2 DESC"
        ).fetchone()
    return row and json.loads(row[0])["moves"]


def send_key(app, key, at=None):
    """As a terminal would, without waiting for what it does. `at` is when it was pressed."""
    event = events.Key(key, key if len(key) == 1 else None).set_sender(app)
    event.time = event.time if at is None else at
    app.post_message(event)
