"""The screens of a hall that has other people in it."""

import pytest

from cardhall.core.errors import CardhallError
from cardhall.hall.hall import Sharing
from cardhall.protocol.commands import MakeMove, Say
from cardhall.protocol.messages import ChipsChanged
from cardhall.settings.preferences import read_preferences
from cardhall.ui.navigation import OpenLobby
from tests.support import enter, open_hall
from tests.ui.driving import app_beside_ann, make_app, press, see, settle, text

CARDS = "Ts 9h 6d Kc 7s 9c"


async def test_chat_keeps_a_name_as_it_is_and_the_prompt_in_sight(home):
    async def talk(ann):
        ann.guest.person = type(ann.guest.person)(ann.guest.person.id, "ann")
        await ann.send(Say("hello"))

    app = app_beside_ann(home, "doudizhu", "", talk)
    async with app.run_test() as pilot:
        await settle(pilot)
        assert "ann: hello" in text(app) and "Press enter to deal" in text(app)
        await press(pilot, "slash h i")
        assert "Chat hi" in text(app) and "Press enter to deal" in text(app)
        await press(pilot, "enter")
        assert "Bo: hi  ·  ann: hello" in text(app)


async def test_another_persons_move_is_shown_at_once_at_any_pace(home):
    others = []

    async def bet(ann):
        others.append(ann)
        await ann.bet(10)

    app = app_beside_ann(home, "vegas-strip", CARDS, bet)
    async with app.run_test() as pilot:
        await settle(pilot)
        app.change_settings({"pace.deal_ms": 2000})
        await press(pilot, "enter")
        assert "Bo · hard 16" not in text(app)
        await others[0].send(MakeMove("stand"))
        await settle(pilot)
        assert "Bo · hard 16" in text(app) and "Bo thinking" in text(app)


async def test_the_lobby_has_chat(home):
    app = app_beside_ann(home, "vegas-strip", CARDS, lambda ann: ann.bet(10))
    async with app.run_test() as pilot:
        await settle(pilot)
        app.post_message(OpenLobby())
        await settle(pilot)
        hall = app.session.live
        hall.say(enter(hall, "Cy"), "[b]anyone?")
        await see(pilot, "Cy: [b]anyone?")
        await press(pilot, "slash m e enter")
        await see(pilot, "Bo: me")
        for number in range(9):
            enter(hall, f"Guest {number}")
        await see(pilot, "In the lobby: Bo, Cy, Guest 0")
        assert next(line for line in text(app).split("\n") if "Guest 0" in line).rstrip()[-1] == "…"


async def test_a_lobby_under_a_table_reads_and_repaints_nothing(home, monkeypatch):
    app = make_app(home, table=None, cards="T 9 K 9")
    async with app.run_test() as pilot:
        await press(pilot, "enter")
        reads = []
        monkeypatch.setattr(app.session.library, "listings", reads.append)
        await press(pilot, "enter s")
        assert "1,010" in text(app) and not reads
        monkeypatch.setattr(app.screen, "refresh", lambda *_, **__: reads.append(1))
        app.session.hall.receive(ChipsChanged())
        await settle(pilot)
        assert not reads


def test_a_key_from_an_older_settings_file_is_kept_when_a_new_action_wants_it(tmp_path):
    (tmp_path / "settings.toml").write_text('[keys]\nhistory = "/"\n')
    preferences, fault = read_preferences(tmp_path / "settings.toml")
    keys = [list(preferences.keys_for(name)) for name in ("history", "lobby_chat")]
    assert (keys, fault) == ([["/"], ["f2"]], None)


def test_a_muted_player_cannot_talk_in_the_lobby(home):
    hall = open_hall(home, "", sharing=Sharing())
    (guest := enter(hall, "Cy")).muted = True
    with pytest.raises(CardhallError, match="muted"):
        hall.say(guest, "hello")
    assert hall.chat.lines == ()
