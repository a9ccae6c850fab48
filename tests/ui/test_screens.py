"""The lobby, history, replay, editor, settings and menu."""

import asyncio
import re
import tomllib

import pytest
from textual.events import Key
from textual.widgets import OptionList

from cardhall.formats.browse import FileHands
from cardhall.formats.hand_file import HandFile
from cardhall.settings.keys import keys_of
from cardhall.settings.preferences import Preferences
from cardhall.settings.presets import Presets
from cardhall.ui import navigation as nav
from tests.support import DATA, audit, preset, store_hands
from tests.ui.driving import (
    by_palette,
    choose,
    click,
    lines,
    make_app,
    press,
    see,
    send_key,
    settle,
    text,
)


def write_preset(home, content):
    home.presets.mkdir(parents=True, exist_ok=True)
    (home.presets / "mine.toml").write_text(content)
    return home.presets / "mine.toml"


async def test_the_lobby_opens_despite_a_broken_preset_and_caches_the_edges(home):
    write_preset(home, 'name = "[red]x"\nshoe.decks = 99')
    (home.presets / "three.toml").write_text('extends = "vegas-strip"\nshoe.decks = 3')
    app = make_app(home, None)
    async with app.run_test() as pilot:
        await choose(pilot, "mine")
        assert "✗ broken" in text(app)
        await press(pilot, "enter")
        assert "found 99" in text(app)
        three = app.session.presets.load("three")
        assert app.session.archive.known_edge(three.rules) == three.game.edge(three.rules)


@pytest.mark.parametrize(
    ("action", "shown"), [("cursor_down", "▸ Dou Dizhu"), ("select", "enter Deal")]
)
async def test_a_key_counts_though_the_lobby_lists_its_tables_anew_at_that_moment(
    home, action, shown
):
    async with make_app(home, None).run_test() as pilot:
        await settle(pilot)
        lobby = pilot.app.screen
        await lobby.query_one(OptionList).run_action(action)
        tables = lobby.query_one(OptionList)
        tables.set_listings(tables.listings, tables.chosen.key)
        await settle(pilot)
        assert shown in text(pilot.app)


async def test_a_name_is_shown_as_it_was_written(home):
    write_preset(home, 'name = "[red]x[/] \\u001b[2J"')
    async with make_app(
        home, None, start=nav.Sit(Presets(home.presets).load("mine"))
    ).run_test() as pilot:
        await see(pilot, "[red]x[/] [2J")


async def test_the_lobby_chooses_the_bots(home):
    async with make_app(home, None).run_test() as pilot:
        await press(pilot, "b")
        await click(pilot, "Bots: 1")
        await click(pilot, "Dou Dizhu")
        await press(pilot, "b")
    assert tomllib.loads(home.settings.read_text())["bots"] == {"seats": 2}
    assert pilot.app.session.preferences.bots.level == "expert"


async def test_the_lobby_opens_on_the_last_table_and_shows_what_is_waiting(home):
    async with make_app(home, None, "T 9 8 7 K 7 J T").run_test() as pilot:
        await press(pilot, "n enter escape")
    store_hands(home, "A 9 K 7", [10], "macau")
    async with make_app(home, None).run_test() as pilot:
        await see(pilot, "n Unfinished match   y Today's deal is waiting")
        assert [line[3:8] for line in lines(pilot.app) if line.startswith("│▸")] == ["Macau"]
        assert text(pilot.app).index("Macau") < text(pilot.app).index("Vegas Strip")
        await click(pilot, "Today's deal")
        await press(pilot, "enter")
        await see(pilot, "Hand 1 of 10")


@pytest.mark.parametrize(
    ("word", "shown"),
    [("invite", "cardhall serve"), ("reset", "from 1,015 to 1,000"), ("streak", "Ten hands")],
)
async def test_the_palette_finds_things_by_other_words(home, word, shown):
    store_hands(home, "A 9 K 7", [10])
    async with make_app(home, None).run_test() as pilot:
        await by_palette(pilot, word)
        await see(pilot, shown)


async def test_a_habit_opens_its_hands(home):
    store_hands(home, "A 9 7 T  T 9 T T  T 9 2 T", [10] * 3)
    async with make_app(home, None).run_test() as pilot:
        await press(pilot, "h")
        assert text(pilot.app).count("✗") == 2
        await press(pilot, "b enter enter")
        assert (text(pilot.app).count("✗"), "12 v 19" in text(pilot.app)) == (1, True)


async def test_the_start_returns_to_an_unfinished_hand(home):
    async with make_app(home, "european", "T 9 6 8").run_test() as pilot:
        await press(pilot, "enter")
    async with make_app(home, None).run_test() as pilot:
        await see(pilot, "You · hard 16")


async def test_help_explains_the_tables_own_rules(home):
    async with make_app(home, "five-card").run_test(size=(140, 90)) as pilot:
        await press(pilot, "question_mark")
        assert "Five cards without a bust count as 21" in text(pilot.app)
        assert "The dealer does not peek" in text(pilot.app)


async def test_history_loads_as_you_scroll_and_filters(home):
    store_hands(home, "", [0] * 230, "match")
    store_hands(home, "A 9 K 7", [10])
    app = make_app(home, None, start=nav.OpenHistory())
    async with app.run_test() as pilot:
        await settle(pilot)
        assert (len(app.screen.list.rows), "231 hands" in text(app)) == (100, True)
        await press(pilot, "end end")
        assert len(app.screen.list.rows) == 231
        await click(pilot, "result")
        await choose(pilot, "Blackjacks")
        await press(pilot, "enter")
        assert [row.net for row in app.screen.list.rows] == [1500]
        await press(pilot, "d end enter x enter")
        assert "is not one or two days" in text(app)
        await pilot.press("backspace", *"2001-01-01", "enter")
        await see(pilot, "No hands match")


async def test_replay_steps_marks_and_reveals(home):
    store_hands(home, "A 9 K 7  As 9d 7h Qc", [10, 10])
    app = make_app(home, None, start=nav.OpenStoredHand())
    async with app.run_test() as pilot:
        await settle(pilot)
        assert re.search(r"✗ Stand cost 0\.8\d\. Right: Hit", text(app))
        await press(pilot, "v")
        assert "Dealer · hard 19" in text(app)
        await press(pilot, "end")
        assert "Lose −10" in text(app)
        await click(pilot, "Stand")
        assert "Lose" not in text(app)
        await press(pilot, "left_square_bracket s s space")
        await see(pilot, "Blackjack! +15")


async def test_play_from_here_never_touches_the_bankroll(home):
    store_hands(home, "T 6 2 T 9", [10])
    app = make_app(home, None, start=nav.OpenStoredHand())
    async with app.run_test() as pilot:
        await press(pilot, "p h")
        assert ("You · hard 21" in text(app), "Practice" in text(app)) == (True, True)
        await press(pilot, "enter")
        assert "Replay" in text(app)
    assert (audit(home.database), app.session.archive.page()[0].balance) == (1, 101_000)


async def test_a_file_replays_across_games_and_past_a_bad_hand(home, tmp_path):
    path = tmp_path / "hands.toml"
    path.write_text(
        (DATA / "export-1.toml").read_text().replace('moves = ["stand"]', "moves = []", 1)
    )
    app = make_app(home, None, start=nav.OpenReplay(FileHands(HandFile(path))))
    async with app.run_test() as pilot:
        await see(pilot, "too few moves")
        await press(pilot, "enter pagedown pagedown end")
        assert ("Hand 3 of 4" in text(app), "The peasants win" in text(app)) == (True, True)


async def test_the_editor_shows_what_a_change_costs_and_saves_a_copy_to_play(home):
    app = make_app(home, None, start=nav.OpenEditor(preset()))
    async with app.run_test() as pilot:
        await choose(pilot, "On soft 17")
        await press(pilot, "right")
        assert all(words in text(app) for words in ("costs you", "0.19", "hard 11 v A: H → D"))
        await pilot.press("s", *"../x", "enter")
        await see(pilot, "cannot be a preset's name")
        await pilot.press(*["backspace"] * 4, *"h17", "enter")
        await press(pilot, "enter")
        assert "DEALER HITS SOFT 17" in text(app)
    saved = tomllib.loads((home.presets / "h17.toml").read_text())
    assert (saved["name"], saved["dealer"]["soft_17"]) == ("h17", "hit")


async def test_the_editor_keeps_an_edit_made_meanwhile(home):
    path = write_preset(home, "# mine")
    app = make_app(home, None, start=nav.OpenEditor(Presets(home.presets).load("mine")))
    async with app.run_test() as pilot:
        await press(pilot, "left")
        path.write_text("# mine\nstakes.min = 20")
        await press(pilot, "s enter")
        assert "changed elsewhere" in text(app)
    assert path.read_text() == "# mine\nstakes.min = 20\n\n[shoe]\ndecks = 5\n"


async def test_the_editor_will_not_save_a_contradiction(home):
    app = make_app(home, None, start=nav.OpenEditor(preset()))
    async with app.run_test() as pilot:
        await choose(pilot, "Draws freely")
        await press(pilot, "right s")
        assert ("needs" in text(app), "not saved" in text(app)) == (True, True)
    assert not home.presets.exists()


async def test_a_rebound_key_plays_and_shows_on_its_button(home):
    app = make_app(home, cards="2 9 3 8 4")
    async with app.run_test() as pilot:
        await press(pilot, "enter")
        await by_palette(pilot, "key for hit")
        await press(pilot, "enter j enter escape j")
        assert ("hard 9" in text(app), "j Hit" in text(app)) == (True, True)
    assert tomllib.loads(home.settings.read_text()) == {"keys": {"hit": "j"}}


async def test_every_screen_and_setting_is_in_the_menu(home):
    async with make_app(home).run_test() as pilot:
        await press(pilot, "ctrl+p")
        commands = [option.hit.text for option in pilot.app.screen.query_one("OptionList").options]
    assert {
        "Lobby",
        "History",
        "Settings",
        "Edit",
        "Blackjack course",
        "Help",
        "Play Dou Dizhu",
    } <= set(commands)
    assert sum(label.startswith("Setting: ") for label in commands) == len(keys_of(Preferences))


async def test_enter_typed_straight_after_a_command_runs_that_command(home):
    app = make_app(home)
    async with app.run_test() as pilot:
        for key in ("ctrl+p", *"history", "enter", "enter"):
            send_key(app, key)
            await asyncio.sleep(0.005)
        await see(pilot, "Statistics")
    assert audit(home.database) == 0


async def test_the_palette_says_when_nothing_matches(home):
    async with make_app(home, language="zh").run_test() as pilot:
        await press(pilot, "ctrl+p x x x")
        assert pilot.app.look.words("app.nothing_found") in text(pilot.app)


async def test_the_menu_leaves_a_screen_as_escape_would(home):
    app = make_app(home, "classic", "T 9 K 9")
    async with app.run_test() as pilot:
        await press(pilot, "enter s")
        await by_palette(pilot, "history")
        assert "Statistics" in text(app)
        await by_palette(pilot, "edit")
        await press(pilot, "right")
        await by_palette(pilot, "lobby")
        assert "are not saved" in text(app)
        await press(pilot, "enter")
        assert "You win, 1 to 0." in text(app)


async def test_a_letter_typed_ahead_does_not_overtake_a_backspace(home):
    app = make_app(home, None, start=nav.OpenHistory())
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "/")
        for key in ["a", "b", "backspace", "c", "backspace", "backspace", "d", "e"]:
            app.post_message(Key(key, key if len(key) == 1 else None).set_sender(app))
            await app.caught_up()
        assert app.focused.value == "de"
