"""The celebrations of a natural, a bomb, a spring and a won match."""

import pytest

from cardhall.protocol.messages import PlayMatch
from cardhall.protocol.options import TableOptions
from cardhall.protocol.people import BotChoice
from cardhall.ui.navigation import OpenTable
from tests.support import preset, until
from tests.ui.deals import BOMB_GAME, WINNING_KEYS
from tests.ui.driving import SIZES, make_app, press, settle, text

NATURAL = "As 9d Kh 7c  Ts 9d 8h 7c"


@pytest.fixture
def lasting(monkeypatch):
    monkeypatch.setattr("cardhall.ui.widgets.felt.FRAME_SECONDS", 3600)


@pytest.mark.parametrize(
    ("table", "cards", "keys", "title"),
    [
        ("vegas-strip", NATURAL, "enter", "BLACKJACK!"),
        ("doudizhu", BOMB_GAME, "3 2 2 2 2 enter", "BOMB!"),
        ("doudizhu", BOMB_GAME, "3 2 2 2 2 enter b r enter", "ROCKET!"),
        ("doudizhu", BOMB_GAME, WINNING_KEYS, "SPRING!"),
    ],
)
async def test_what_is_celebrated(home, lasting, table, cards, keys, title):
    async with make_app(home, table, cards, pace__result_ms=1).run_test() as pilot:
        await settle(pilot)
        await press(pilot, keys)
        assert f"★  {' '.join(title)}  ★" in text(pilot.app)


async def test_a_key_ends_it_and_still_does_its_own_work(home, lasting):
    async with make_app(home, cards=NATURAL, pace__result_ms=1).run_test() as pilot:
        await press(pilot, "enter enter")
        assert "hard 18" in text(pilot.app) and "★" not in text(pilot.app)


async def test_it_ends_by_itself(home, monkeypatch):
    monkeypatch.setattr("cardhall.ui.widgets.felt.FRAME_SECONDS", 0.01)
    async with make_app(home, cards=NATURAL, pace__result_ms=1).run_test() as pilot:
        await press(pilot, "enter")
        await until(lambda: "★" not in text(pilot.app))
        assert "Blackjack! +15" in text(pilot.app)


async def test_reduced_motion_leaves_it_out(home, lasting):
    app = make_app(home, cards=NATURAL, pace__result_ms=1, display__reduced_motion=True)
    async with app.run_test() as pilot:
        await press(pilot, "enter")
        assert "Blackjack! +15" in text(app) and "★" not in text(app)


@pytest.mark.parametrize("size", SIZES.values())
async def test_it_hides_no_card(home, lasting, size):
    async with make_app(home, cards=NATURAL, pace__result_ms=1).run_test(size=size) as pilot:
        await press(pilot, "enter")
        suits = [text(pilot.app).count(suit) for suit in "♠♥♦♣"]
        assert "B L A C K J A C K" in text(pilot.app)
        await press(pilot, "x")
        assert suits == [text(pilot.app).count(suit) for suit in "♠♥♦♣"]


async def test_the_winner_of_a_match_is_celebrated(home, lasting):
    one_hand = TableOptions(bots=BotChoice(1), hands=1)
    app = make_app(home, None, "Ts 9h Td Kh 8c 8d", pace__result_ms=1)
    async with app.run_test() as pilot:
        app.post_message(OpenTable(PlayMatch(preset(), one_hand)))
        await settle(pilot)
        await press(pilot, "end enter s")
        assert "Y O U   W I N !" in text(app)
