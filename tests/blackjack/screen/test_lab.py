"""The counting lab's screen."""

import asyncio
import re
import threading
from functools import partial

import pytest

from cardhall.blackjack.simulate import lab
from cardhall.hall.hall import Sharing
from cardhall.settings.preferences import read_preferences
from cardhall.ui.app import CardhallApp
from tests.support import enter, open_hall, preset
from tests.ui.driving import SIZES, activity, by_palette, choose, make_app, press, see, settle, text
from tests.visiting import Visit


@pytest.fixture(autouse=True)
def few_rounds(monkeypatch):
    monkeypatch.setattr(lab, "USUAL_ROUNDS", 4_000_000)


def at_the_lab(home, table="vegas-strip", **settings):
    return make_app(home, start=activity("lab", preset(table)), **settings)


def figure(app, name):
    line = next(line for line in text(app).splitlines() if f"│ {name} " in line)
    return line.split("│")[1].removeprefix(f" {name}").partition("±")[0].strip()


async def test_bets_are_tried_without_playing_again_and_taken_to_the_table(home, monkeypatch):
    app = make_app(home, None)
    async with app.run_test() as pilot:
        await settle(pilot)
        await by_palette(pilot, "ramp")
        assert "4,000,000 rounds" in text(app) and "On paper, this wins." in text(app)
        usual = float(figure(app, "SCORE"))
        monkeypatch.setattr(Visit, "in_bulk", lambda *_, **__: pytest.fail("played again"))
        await choose(pilot, "Ramp")
        await press(pilot, "enter x enter")
        assert "COUNT:UNITS in whole" in text(app)
        await press(pilot, "ctrl+u f l a t enter")
        assert (figure(app, "Average bet"), figure(app, "SCORE")) == ("1.00", "—")
        await press(pilot, "down enter 1 enter")
        assert figure(app, "Average bet") == "0.27"
        await press(pilot, "up up right")
        assert float(figure(app, "SCORE")) > usual
        await press(pilot, "ctrl+s")
        assert f"The best ramp is {read_preferences(home.settings)[0].aids.ramp}." in text(app)
        await press(pilot, "tab down")
        assert "Insurance: Insure at a count of +3 or more." in text(app)


async def test_each_system_has_its_own_ramp_and_one_that_is_typed_is_kept(home):
    app = at_the_lab(home, aids__system="ko")
    async with app.run_test() as pilot:
        await settle(pilot)
        await choose(pilot, "Ramp")
        assert "own ramp is 0:2,3:4,5:8,8:12" in text(app)
        await press(pilot, "enter ctrl+u")
        await pilot.press(*"2:2,3:4,4:8,5:12")
        await press(pilot, "enter ctrl+s")
        assert read_preferences(home.settings)[0].aids.ramp == "1:1,2:2,3:4,4:8,5:12"
        await press(pilot, "up up up up right down down down down")
        assert "own ramp is 4:2," in text(app)


async def test_two_tables_stand_side_by_side_in_chips(home):
    app = at_the_lab(home, "single-deck")
    async with app.run_test(size=SIZES["large"]) as pilot:
        await settle(pilot)
        alone = figure_beside(app, "Hourly win")
        await choose(pilot, "Compare")
        await press(pilot, "right")
        assert "This setup is kept" in text(app)
        await choose(pilot, "Unit")
        await press(pilot, "right")
        assert re.search(r"Unit +10 +15", text(app))
        await press(pilot, "left")
        await choose(pilot, "Players")
        await press(pilot, "right")
        assert re.search(r"Rounds an hour +209 +139", text(app))
        await press(pilot, "home right")
        assert re.search(
            rf"Table +Single Deck +\w.*Hourly win +{re.escape(alone)} ", text(app), re.S
        )
        await press(pilot, "left")
        for line, typed in (("Ramp", "f l a t"), ("Unit", "1 0 0")):
            await choose(pilot, line)
            await press(pilot, f"enter ctrl+u {typed} enter")
        assert "The kept one is ahead by" in text(app)


def figure_beside(app, name):
    return re.search(rf"{name} +(\S+)", text(app))[1]


async def test_the_betting_lesson_gives_the_lab_s_edge(home):
    edges = []
    for start, keys in ((activity("lab"), ""), (activity("course"), "end up up up enter")):
        app = make_app(home, None, start=start)
        async with app.run_test(size=SIZES["large"]) as pilot:
            await settle(pilot)
            await press(pilot, keys)
            edges.append(dict(re.findall(r" (\+[234]) .*? (\+[\d.]+ ± [\d.]+%)", text(app))))
    assert edges[0] == edges[1] and len(edges[0]) == 3


async def test_keys_are_answered_while_the_work_waits(home):
    app, free = at_the_lab(home, "doudizhu"), threading.Event()
    held_up = asyncio.create_task(app.session.in_bulk(partial(free.wait, 30)))
    async with app.run_test() as pilot:
        await see(pilot, "Working out the indices")
        assert "Vegas Strip" in text(app)
        await pilot.press("down", "right")
        await see(pilot, "hi-opt-1")
        await pilot.press("escape")
        await see(pilot, "enter play")
        free.set()
        await held_up


async def test_a_broken_system_says_why_and_another_can_be_chosen(home):
    home.systems.mkdir(parents=True)
    (home.systems / "mine.toml").write_text("tags = { A = 1 }")
    app = at_the_lab(home, aids__system="mine")
    async with app.run_test(size=SIZES["large"]) as pilot:
        await settle(pilot)
        assert "there is no tag for 2" in text(app) and "Good tags" in text(app)
        await press(pilot, "down right")
        assert "SCORE" in text(app) and "Hard 12 v 3" in text(app)


async def test_a_phone_shows_one_panel_at_a_time(home):
    app = at_the_lab(home)
    async with app.run_test(size=SIZES["phone"]) as pilot:
        await settle(pilot)
        for words in ("Lifetime ruin", "│█", "Hard 12 v 3", "Sit out below"):
            assert words not in text(app)
            await press(pilot, "tab")
            assert words in text(app)


async def test_a_guest_cannot_ask_for_more_rounds(home):
    hall = open_hall(home, "", sharing=Sharing())
    session = Visit(hall, home, {}, identity="bo", name="Bo")
    enter(hall, "Ann")
    app = CardhallApp(session, activity("lab"))
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "end")
        for rounds in ("400,000", "4,000,000"):
            await press(pilot, "right")
            assert f"◂ {rounds} ▸" in text(app)
        assert "others are here" in text(app)
