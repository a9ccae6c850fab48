"""Spots, side bets and the variants' rules, at the table."""

from tests.support import preset
from tests.ui.deals import THREE_SPOTS
from tests.ui.driving import click, make_app, press, stored_moves, text


async def test_spots_and_side_bets_by_keyboard_are_kept_for_the_next_round(home):
    app = make_app(home, "downtown", THREE_SPOTS)
    async with app.run_test() as pilot:
        await press(pilot, "b 5 b 2 plus plus plus")
        assert "room for 3 spots" in text(app)
        await press(pilot, "enter")
        assert "Coloured pair +60 · Straight +20" in text(app)
        await press(pilot, "s s s")
        assert all(words in text(app) for words in ("Spots ×3", "1,096", "in all 51"))
        await press(pilot, "minus b 0")
        assert "in all 29" in text(app)


async def test_the_mouse_places_a_side_bet_and_adds_a_spot(home):
    app = make_app(home, "downtown", "8s 8h 9d 8c 7h Qs")
    async with app.run_test() as pilot:
        await click(pilot, "21+3")
        await click(pilot, "─ 0–100")
        await click(pilot, "Add spot")
        await click(pilot, "Deal")
        assert "Straight +1,000" in text(app)
        await press(pilot, "t")
        assert "House edge 4.62%" in text(app)


async def test_a_spot_that_the_bankroll_cannot_cover_is_refused(home):
    async with make_app(home, preset(stakes__bankroll=25)).run_test() as pilot:
        await press(pilot, "end plus")
        assert "Your chips do not cover" in text(pilot.app)


async def test_a_double_can_be_rescued(home):
    async with make_app(home, "spanish-21", "5 9 6 K 3").run_test() as pilot:
        await press(pilot, "enter d")
        assert "surrender and get 10 back?" in text(pilot.app)
        await press(pilot, "r")
        assert stored_moves(home) == ["double", "surrender"]
        assert "Surrender −10" in text(pilot.app)
