"""A folder that commit 67f9ed7 wrote, when `spanish-21` and `free-bet` had no side bets.

At each, Ann has played three hands, and the local player has won 25 and left a hand of 50 open. The
local player's `free-bet` is their own file, which spells out that release's rules.
"""

import shutil
from contextlib import closing

import pytest

from cardhall.core.errors import CardhallError
from cardhall.settings.presets import Presets
from cardhall.store.bankrolls import bankroll_key
from cardhall.store.database import Database
from cardhall.store.leaderboard import leaderboard
from tests.released import SECOND_RELEASE
from tests.store.test_first_release import play
from tests.support import audit, preset, save


@pytest.mark.parametrize(("name", "won"), [("spanish-21", 3500), ("free-bet", -7500)])
def test_chips_unfinished_hands_and_places_are_as_they_were(home, run, name, won):
    shutil.copytree(SECOND_RELEASE / "before-side-bets", home.data, dirs_exist_ok=True)
    assert "1,075 chips" in play(name, "stand")
    with closing(Database(home.database)) as database:
        assert [(row.name, row.net) for row in leaderboard(database, preset(name))] == [
            ("Ann", won)
        ]
    assert audit(home.database) == 9


def test_any_other_side_bets_make_another_table(home):
    gift = '[side_bets.gift]\nlines = [{ name = "Always", pays = "9:1" }]'
    for name in ("spanish-21", "vegas-strip"):
        save(home.presets / f"{name}.toml", f'extends = "{name}"\n{gift}')
        assert bankroll_key(Presets(home.presets).load(name)) == f"{name}@own"


FREE_DRAW = 'dealer = { free_draw = "soft", pushes_on_22 = false }\nplayer.max_hands = 1\n'
SIX = "".join(f'side_bets.b{n}.lines = [{{ name = "x", pays = "1:1" }}]\n' for n in range(6))


@pytest.mark.parametrize(
    ("parent", "keys", "offered"),
    [("free-bet", FREE_DRAW, 0), ("spanish-21", SIX, 6), ("spanish-21", "shoe.decks = 8", 1)],
)
def test_a_preset_that_has_no_room_for_the_side_bet_still_opens(home, parent, keys, offered):
    save(home.presets / "mine.toml", f'extends = "{parent}"\n{keys}')
    assert len(Presets(home.presets).load("mine").rules.offered) == offered


def test_a_side_bet_that_the_preset_writes_itself_does_not_give_way(home):
    own = 'side_bets.push = { cards = "dealer", lines = [{ name = "x", pays = "1:1" }] }'
    save(home.presets / "mine.toml", f'extends = "free-bet"\n{FREE_DRAW}{own}')
    with pytest.raises(CardhallError, match="free_draw"):
        Presets(home.presets).load("mine")
