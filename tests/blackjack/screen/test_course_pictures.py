"""The course and the chart, a picture each."""

import pytest

from cardhall.blackjack.simulate import lab
from tests.ui.driving import SIZES, activity, make_app, press, settle

COURSE = {
    "contents": ("down enter enter s enter h enter h escape", "usual"),
    "lesson": ("down enter", "usual"),
    "wrong_move": ("down enter enter s", "usual"),
    "tray": ("end up up up up up enter enter 3", "usual"),
    "betting": ("end up up up enter", "usual"),
    "count_on_a_phone": ("c enter enter enter enter - 3 enter", "phone"),
}


def playing(keys):
    async def play(pilot):
        await settle(pilot)
        await press(pilot, keys)

    return play


@pytest.mark.parametrize("name", COURSE)
def test_course(snap_compare, home, name, monkeypatch):
    monkeypatch.setattr(lab, "USUAL_ROUNDS", 2_000_000)
    keys, size = COURSE[name]
    app = make_app(home, None, start=activity("course"), display__reduced_motion=True)
    assert snap_compare(app, terminal_size=SIZES[size], run_before=playing(keys))


@pytest.mark.parametrize("size", ["phone", "usual"])
def test_the_chart_at_the_table(snap_compare, home, size):
    app = make_app(home, cards="As 9d 7h Tc")
    assert snap_compare(app, terminal_size=SIZES[size], run_before=playing("enter g"))
