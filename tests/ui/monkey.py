"""Sends seeded random keys, clicks, touches, pastes and resizes to every screen.

The long run: `python -m tests.ui.monkey 100000`.
"""

import asyncio
import sys
import tempfile
from collections import Counter
from functools import partial
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from random import Random

from textual import events
from textual.geometry import Size
from textual.keys import _character_to_key
from textual.screen import Screen
from textual.widgets import Input, TextArea

import cardhall
from cardhall.core.language import LANGUAGES, Phrase
from cardhall.formats.hand_file import check_proof
from cardhall.hall.devices import DeviceManager
from cardhall.hall.hall import Hall, Sharing
from cardhall.protocol import messages as to
from cardhall.protocol.accounts import Invite, ServerAddress
from cardhall.protocol.options import Clocks, TableOptions
from cardhall.protocol.people import BotChoice
from cardhall.session.session import TOUCH
from cardhall.settings.folders import Home
from cardhall.store.database import Database
from cardhall.ui import navigation as nav
from cardhall.ui.app import CardhallApp
from cardhall.ui.destinations import destinations
from cardhall.ui.screens.lobby import Lobby
from tests.support import audit, enter, preset
from tests.ui.driving import NO_PAUSES, activity
from tests.ui.touching import SIDEWAYS, UPRIGHT, send_mouse
from tests.visiting import Visit

NAMED = (
    "enter " * 12 + "escape tab space backspace left right up down down home end pageup pagedown"
)
KEYS = [
    *NAMED.split(),
    "ctrl+p",
    "ctrl+s",
    "ctrl+g",
    "f1",
    *"hhhhssspppdnyrcvxgelbotwfuz0123456789jka?[]/+-３Ｈ牌",
]
PASTES = [
    "[bold red]x[/",
    "\x1b[2J\x07",
    "9" * 400,
    "../../x",
    "a\u202eb\n\tc",
    "=1+1",
    "要牌🂡e\u0301",
]
SIZES = [(80, 24)] * 4 + [
    (40, 16),
    (40, 16),
    (140, 45),
    (39, 15),
    (1, 1),
    (61, 19),
    (200, 17),
    (41, 60),
    UPRIGHT,
    SIDEWAYS,
]
TABLES = [
    "vegas-strip",
    "doudizhu",
    "doudizhu-grab",
    "doudizhu-wild",
    "doudizhu-no-shuffle",
    "five-card",
    "duel",
    "double-deck",
    "downtown",
    "spanish-21",
    "free-bet",
    "double-exposure",
]
HABITS = [
    Phrase("odds.habit.takes_insurance"),
    Phrase("odds.habit.number.stand_soft", total=18, up=9),
    Phrase("odds.habit.ace.stand_double", total=15),
]
SERVER = ServerAddress("localhost", 2323, web="http://localhost:2324/")
SHORT_MATCH = TableOptions(bots=BotChoice(2), hands=2)


def jump(app, rng):
    """Random keys alone would seldom get far from the lobby."""
    if rng.random() < 0.6 and (keys := sorted(app.screen.active_bindings)):
        app.simulate_key(rng.choice(keys))
        return
    table = preset(rng.choice(TABLES))
    routes = [
        *[nav.Sit(table)] * 6,
        *(each.request for place in destinations(app.session, table).values() for each in place),
        nav.OpenSettings(),
        activity("course", table),
        activity("course", table, rng.choice(HABITS)),
        nav.OpenEditor(table),
        nav.OpenEntry(table),
        nav.OpenTable(to.PlayMatch(table, SHORT_MATCH)),
    ]
    routes += [nav.Share(record, row.id) for row, record in app.session.archive.stream(last=1)]
    if clocks := app.session.hall.clocks:
        routes.append(nav.OpenTable(to.OpenTable(table, TableOptions(clocks=clocks))))
    app.post_message(rng.choice(routes))


def poke(app, rng):
    # A phone has keys only while its keyboard is up.
    keyless = app.session.touch and not isinstance(app.focused, Input | TextArea)
    chance = rng.uniform(0.72 * keyless, 1)
    x, y = rng.randrange(max(app.size.width, 1)), rng.randrange(max(app.size.height, 1))

    mouse = partial(send_mouse, app)
    if chance < 0.72:
        key = rng.choice(KEYS)
        character = key if len(key) == 1 else {"space": " "}.get(key)
        app.post_message(events.Key(_character_to_key(key) if len(key) == 1 else key, character))
    elif chance < 0.90:
        end = x if rng.random() < 0.8 else rng.randrange(max(app.size.width, 1))
        for kind, at in ((events.MouseDown, x), (events.MouseMove, end), (events.MouseUp, end)):
            mouse(kind, at, y)
    elif chance < 0.92:
        mouse(rng.choice([events.MouseScrollUp, events.MouseScrollDown]), x, y)
    elif chance < 0.935:
        app.post_message(events.Paste(rng.choice(PASTES)))
    elif chance < 0.95:
        size = Size(*rng.choice(SIZES))
        app._driver._size = size
        app.post_message(events.Resize(size, size))
    else:
        jump(app, rng)


async def find_the_way_out(pilot):
    """The keys on the screen must lead back to the lobby."""
    app = pilot.app
    for _ in range(30):
        if isinstance(app.screen, Lobby):
            return
        confirming = "table.leave" in [
            o.label.key for o in getattr(app.screen, "available_actions", ())
        ]
        await pilot.press("enter" if confirming else "escape")
    raise AssertionError(f"no way out of {app.screen_stack}")


def by_touch(seed):
    return seed % 5 in (1, 4)


async def rampage(folder, seed, count, language):
    """Gives how many events each kind of screen got."""
    rng, home, seen = Random(seed), Home.at(folder), Counter()
    sharing = Sharing(clocks=Clocks(0.05, 0.3, 0.2)) if seed % 2 else None
    hall = Hall(Database(home.database), rng=Random(seed), sharing=sharing)
    paced = {"pace.deal_ms": 5, "pace.result_ms": 20, "pace.bot_ms": 10} if seed % 3 == 0 else {}
    aids = {
        "aids.coach": rng.choice(["always", "on-request"]),
        "aids.count": True,
        "aids.quiz": True,
        "aids.judge_bets": True,
        "aids.system": rng.choice(["hi-lo", "ko"]),
        "bots.seats": rng.choice([0, 0, 2, 6]),
    }

    def devices(player):
        return DeviceManager(hall.database, player, "", "127.0.0.1", SERVER, lambda *_: None)

    async def hosting(guest, request):
        return Invite("join-abcd", SERVER) if isinstance(request, to.InviteFriend) else None

    if sharing:
        hall.hosting = hosting
        enter(hall, "Bo")

    overrides = NO_PAUSES | paced | aids | {"language": language}
    shared = {"by_socket": True, "devices": devices} if sharing else {}
    touch = by_touch(seed)
    session = Visit(
        hall, home, {TOUCH: "1"} if touch else {}, overrides=overrides, served=touch, **shared
    )
    app = CardhallApp(session)
    app.exit = lambda **_: None
    # Rebinding Escape or Quit is allowed, but would only test the monkey.
    save = session.change
    session.change = lambda changes: (
        None if any(k.startswith("keys.") for k in changes) else save(changes)
    )
    async with app.run_test(size=UPRIGHT if touch else (80, 24), notifications=True) as pilot:
        for number in range(count):
            seen[type(app.screen).__name__] += 1
            poke(app, rng)
            # Now and then events pile up, as they do behind a slow connection.
            if rng.random() < 0.8:
                await pilot.pause(0)
            if app._exception:
                raise app._exception
            if number % 500 == 499:
                await find_the_way_out(pilot)
        await pilot.pause()
        await find_the_way_out(pilot)
        del app.exit
    session.connection.close()
    await hall.close()
    seen["hands"] = audit(home.database)
    for entry, record in session.archive.stream():
        hand = record.play()
        check_proof(record, hand)
        assert hand.net[record.seat] == entry.net
    hall.database.close()
    return seen


def screens(kind=Screen):
    """The names of all those that Cardhall can show, once it has imported them."""
    for each in kind.__subclasses__():
        if each.__module__.startswith("cardhall.") and not each.__subclasses__():
            yield each.__name__
        yield from screens(each)


def main():
    total, first = int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0
    seen = {"keys": Counter(), "touch": Counter()}
    for seed in range(first, first + total // 1000):
        language = list(LANGUAGES)[seed // 2 % len(LANGUAGES)]
        print(f"seed {seed}, {language}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            counts = asyncio.run(rampage(Path(folder), seed, 1000, language))
        seen["touch" if by_touch(seed) else "keys"] += counts
    for module in walk_packages(cardhall.__path__, "cardhall."):
        if ".screen" in module.name or ".widgets" in module.name:
            import_module(module.name)
    for way, counts in seen.items():
        print(f"By {way}: {dict(counts)}. Not reached: {sorted({*screens()} - {*counts})}")


if __name__ == "__main__":
    main()
