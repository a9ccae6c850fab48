"""Drives the app as a phone does: by taps, swipes and drags, and with no key."""

from textual import events

from cardhall.hall.hall import Sharing
from cardhall.session.session import TOUCH
from cardhall.ui.app import CardhallApp
from tests.support import Player, enter, open_hall, preset
from tests.ui.driving import NO_PAUSES, place_of, settle, shared_app, text

UPRIGHT, SIDEWAYS, TABLET = (44, 34), (90, 20), (125, 35)


def phone(home, start=None, cards="", ann_at=None, **settings) -> CardhallApp:
    """Bo's, in a shared hall. Ann has opened a table of the preset `ann_at`."""
    hall = open_hall(home, cards, sharing=Sharing())

    async def before(session):
        if ann_at:
            guest = enter(hall, "Ann")
            app.ann = Player(hall, guest, await hall.open_table(guest, preset(ann_at)))

    overrides = NO_PAUSES | {key.replace("__", "."): value for key, value in settings.items()}
    app = shared_app(hall, home, before, start, environ={TOUCH: "1"}, overrides=overrides)
    return app


def send_mouse(app, kind, x, y):
    app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, x, y))


async def drag(pilot, start, end):
    for kind, place in ((events.MouseDown, start), (events.MouseMove, end), (events.MouseUp, end)):
        if kind is not events.MouseMove or start != end:
            send_mouse(pilot.app, kind, *place)
    await settle(pilot)


async def swipe(pilot, steps=5):
    """Upwards, in the middle of the screen. Says whether anything moved."""
    app, before = pilot.app, text(pilot.app)
    for _ in range(steps):
        send_mouse(app, events.MouseScrollDown, app.size.width // 2 - 10, app.size.height // 2)
    await settle(pilot)
    return text(app) != before


async def tap(pilot, *labels, below=0):
    """Each label in turn, after a swipe if it is further down. `below` is rows off its middle."""
    for label in labels:
        while label not in text(pilot.app) and await swipe(pilot):
            pass
        x, y = place_of(pilot.app, label)
        await drag(pilot, (x, y + below), (x, y + below))
