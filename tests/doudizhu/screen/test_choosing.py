"""Cards that choose themselves, at the table."""

import time

import pytest

from cardhall.doudizhu.advice import Hint
from cardhall.doudizhu.engine.ranks import ranks_of
from cardhall.doudizhu.screen import pane
from tests.ui.deals import BOMB_GAME
from tests.ui.driving import click, make_app, press, see, send_key, settle, stored_moves, text


def chosen(app):
    return ranks_of(app.screen.pane.felt.chosen)


async def type_ahead(pilot, keys):
    """All were pressed before the first is answered."""
    now = time.monotonic()
    for key in keys.split():
        send_key(pilot.app, key, now)
        await settle(pilot)


async def test_a_typed_run_is_cut_down_and_waits_to_be_seen(home):
    app = make_app(home, "doudizhu", BOMB_GAME)
    async with app.run_test() as pilot:
        await settle(pilot)
        await type_ahead(pilot, "3 t j q k a a a enter")
        assert "Did you mean 10 J Q K A?" in text(app)
        assert stored_moves(home) == ["bid 3"]
        send_key(app, "enter", time.monotonic() + 1)
        await settle(pilot)
        assert stored_moves(home)[1] == "TJQKA"


async def test_a_key_for_a_card_that_is_lacking_does_not_leave_another_play(home):
    app = make_app(home, "doudizhu", BOMB_GAME)
    async with app.run_test() as pilot:
        await settle(pilot)
        await type_ahead(pilot, "3 k k enter")
        assert (stored_moves(home), "Did you mean K?" in text(app)) == (["bid 3"], True)


async def test_hints_start_from_the_raised_cards_and_only_a_sure_win_is_certain(home, monkeypatch):
    options = [Hint("3", 1.0), Hint("AA", 0.998), Hint("4", 0.7), Hint("A", 0.62)]
    monkeypatch.setattr(pane, "hints", lambda view: options)
    app = make_app(home, "doudizhu", BOMB_GAME)
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "3 a h")
        assert chosen(app) == "AA"
        assert "▸A A (about 99%) · A (about 62%) · 3 (certain)" in text(app)


@pytest.mark.parametrize("size", [(80, 24), (45, 30)])
async def test_the_readings_of_a_wild_card_are_named_and_gone_through(home, size, monkeypatch):
    monkeypatch.setattr("cardhall.doudizhu.game.WILD_RANKS", "3")
    app = make_app(home, "doudizhu-wild", BOMB_GAME)
    async with app.run_test(size=size) as pilot:
        await settle(pilot)
        await press(pilot, "y p p")
        await see(pilot, "Your lead")
        assert app.screen.pane.selection.hand[-1].rank == "3"
        await press(pilot, "5 6 7 8 3")
        assert "1/2" in text(app) and app.screen.pane.felt.play.stand_ins == "9"
        await click(pilot, "Read as")
        assert "2/2" in text(app)
        await press(pilot, "enter")
        assert "(4)5678" in stored_moves(home)
