"""Starts the app on a stacked shoe, and reads and clicks its screen by the words on it."""

import asyncio
import time

from rich.cells import cell_len
from textual.worker import WorkerState

from cardhall.hall.session import Session
from cardhall.ui.app import CardhallApp
from tests.support import open_hall, preset

NO_PAUSES = {
    "pace.deal_ms": 0,
    "pace.result_ms": 0,
    "pace.doudizhu_deal_ms": 0,
    "pace.bot_ms": 0,
    "pace.repeat_guard": False,
    "bots.level": "normal",
}
SIZES = {"phone": (40, 16), "usual": (80, 24), "large": (140, 45)}


def make_app(home, table="vegas-strip", cards=(), *, start=None, environ=None, **settings):
    """At a table; or with `table=None`, in the lobby. `aids__coach="off"` sets `aids.coach`."""
    tops = [cards] if isinstance(cards, str) else cards
    overrides = NO_PAUSES | {key.replace("__", "."): value for key, value in settings.items()}
    session = Session(open_hall(home, *tops or [""]), home, environ or {}, overrides=overrides)
    rules = preset(table) if isinstance(table, str) else table
    return CardhallApp(session, start or (rules and (lambda app: app.sit(rules))))


def lines(app):
    return [strip.text for strip in app.screen._compositor.render_strips()]


def text(app):
    return "\n".join(lines(app))


async def settle(pilot):
    """Wait for the bots, the coach and anything else that works in the background."""
    app = pilot.app
    while True:
        await pilot.pause()
        table = getattr(app.screen, "table", None)
        if table:
            await table.bots_done()
        busy = (WorkerState.PENDING, WorkerState.RUNNING)
        await pilot.pause()
        if not any(worker.state in busy and worker.group != "music" for worker in app.workers):
            return


async def press(pilot, keys):
    for key in keys.split():
        await pilot.press(key)
        await settle(pilot)


async def see(pilot, words):
    """Wait for words to be on the screen."""
    deadline = time.monotonic() + 20
    while words not in text(pilot.app):
        assert time.monotonic() < deadline, f"{words!r} is not on:\n{text(pilot.app)}"
        await asyncio.sleep(0.02)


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
