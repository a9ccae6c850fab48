"""A database of version 3 opens whole."""

import shutil
from datetime import date

import pytest

from cardhall.core.game import Spot
from cardhall.protocol.progress import Mark
from cardhall.store.progress import due_today, marks
from tests.support import DATA, audit, enter, open_hall, sit
from tests.visiting import Visit


@pytest.fixture
def hall(home):
    home.data.mkdir(parents=True, exist_ok=True)
    shutil.copy(DATA / "store-3.db", home.database)
    return open_hall(home)


async def test_an_unfinished_hand_with_spots_and_a_side_bet_goes_on(home, hall):
    player = await sit(hall, "downtown")
    await player.move("stand")
    assert player.now.purse.last_wager == (Spot(10, {"pairs": 5}), Spot(20))
    assert player.now.purse.balance == 109_500
    audit(home.database)


async def test_the_daily_deal_the_drills_and_the_marks_are_there(home, hall):
    client = await hall.play_daily(enter(hall), "blackjack", date(2026, 12, 26))
    assert client.receive()[-1].daily.scores == (-3909, -3330, 0)
    archive = Visit(hall, home, {}).archive
    assert due_today(archive) == {"european": 1}
    assert marks(archive, "european") == {"hard": Mark(11, True)}
