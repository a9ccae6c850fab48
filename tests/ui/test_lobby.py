"""A few tables come first in every list of them, and the rest are one step away."""

import re

import pytest

from cardhall.core.errors import CardhallError
from cardhall.core.game import Spot
from cardhall.core.language import Phrase, Words
from cardhall.protocol.commands import PlaceWager
from cardhall.settings.presets import Presets
from cardhall.settings.shortlist import by_game, shortlist
from cardhall.ui import navigation as nav
from tests.support import preset, save, store_hands
from tests.ui.driving import app_beside_ann, click, make_app, press, see, settle, text
from tests.ui.touching import SIDEWAYS, UPRIGHT, phone, tap

CASINOS = ["vegas-strip", "atlantic-city", "european", "macau"]


def write_presets(home, count):
    home.presets.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        save(home.presets / f"mine-{number}.toml", 'extends = "vegas-strip"')


def test_the_recent_and_own_lead_and_every_preset_is_in_the_whole_list(home):
    write_presets(home, 1)
    save(home.presets / "broken.toml", "shoe.decks = 99")
    presets = Presets(home.presets).load_all()
    recent = ["duel", "deleted", "duel", "doudizhu-wild", "macau", "classic"]
    assert shortlist(presets, recent) == [
        *("duel", "doudizhu-wild", "macau", "mine-0", "doudizhu", "doudizhu-grab"),
        *CASINOS[:3],
        "broken",
    ]
    assert sorted(by_game(presets)) == sorted(presets)
    assert by_game(presets)[4:9] == ["mine-0", *CASINOS]


@pytest.mark.parametrize("size", [(80, 24), (40, 16), (45, 30), SIDEWAYS])
async def test_both_games_are_in_view_however_many_tables_the_player_has(home, size):
    write_presets(home, 12)
    app = phone(home) if size[1] in (20, 30) else make_app(home, None)
    async with app.run_test(size=size) as pilot:
        await see(pilot, "mine-0")
        assert "Dou Dizhu" in text(app)


async def test_a_table_from_the_whole_list_leads_once_it_is_played(home):
    store_hands(home, "A 9 K 7", [10], "macau")
    async with make_app(home, None, "T 9 K 9").run_test() as pilot:
        await settle(pilot)
        assert "Endless Deck" not in text(pilot.app)
        await press(pilot, "right end enter enter s escape enter")
        await click(pilot, "Home")
        rows = re.findall(r"(?m)^│[▸ ] (\w+)", text(pilot.app))
        assert rows[:3] == ["Endless", "Macau", "Dou"]


async def test_a_hand_from_before_a_preset_was_renamed_shows_its_present_name(home):
    save(path := home.data / "old.toml", 'extends = "match"\nname = "Match"')
    old = type(preset())("match", Presets().load(str(path)).rules)
    async with make_app(home, old, "T 9 K 9").run_test() as pilot:
        await press(pilot, "enter s")
        pilot.app.post_message(nav.OpenStoredHand())
        await see(pilot, "Replay: Endless Deck")


@pytest.mark.parametrize("touch", [False, True])
async def test_which_rules_has_the_rest_behind_a_button(home, touch):
    start = nav.OpenHistory(then="enter_hand")
    app = phone(home, start) if touch else make_app(home, None, start=start)
    async with app.run_test(size=UPRIGHT if touch else (80, 24)) as pilot:
        await see(pilot, "Dou Dizhu Grab")
        assert "Wild" not in text(app)
        await (tap(pilot, "Show all") if touch else press(pilot, "right"))
        await see(pilot, "Dou Dizhu Wild")


async def test_a_shared_table_shows_no_idle_slider_and_keeps_the_seal_in_its_help(home):
    ann = []

    async def keep(player):
        ann.append(player)

    app = app_beside_ann(home, "vegas-strip", "T 9 8 7 6 9", keep)
    async with app.run_test(size=(120, 70)) as pilot:
        await see(pilot, "10–500")
        seal = app.screen.pane.snapshot.shoe.commitment
        await press(pilot, "enter")
        assert ("Bet    10" in text(app), "●─" in text(app)) == (True, False)
        await ann[0].send(PlaceWager((Spot(10),)))
        await see(pilot, "Ann thinking")
        assert ("Bet    10" in text(app), seal[:12] in text(app)) == (False, False)
        await press(pilot, "question_mark end")
        assert seal in text(app)


@pytest.mark.parametrize(
    ("reason", "said"),
    [
        (Phrase("pace.paused_by", name="ann"), "ann has paused"),
        (Phrase("files.missing", path="tables/x.toml"), "tables/x.toml: no such"),
        (Phrase("pace.not_in_charge", name="ann"), "Only ann or"),
        (Phrase("files.reason", reason=Phrase("pace.is_paused")), "The table is"),
    ],
)
def test_a_capital_goes_to_our_own_words_and_never_to_a_name(reason, said):
    assert CardhallError(reason).say(Words().sentence).startswith(said)


async def test_a_table_whose_hand_is_waiting_refuses_to_be_deleted_before_it_asks(home):
    write_presets(home, 1)
    app = make_app(home, Presets(home.presets).load("mine-0"), "T 9 7 T")
    async with app.run_test(notifications=True) as pilot:
        await press(pilot, "enter escape x")
        await see(pilot, "is unfinished")
        assert app.screen.place == "lobby"
