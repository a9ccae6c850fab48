"""The editor's TOML view, and looking after presets and bankrolls from the screen."""

from textual import events

from cardhall.settings.presets import Presets
from cardhall.ui import navigation as nav
from cardhall.ui.widgets.toml_view import LONGEST_TEXT
from tests.support import audit, preset, save, store_hands
from tests.ui.driving import make_app, press, see, settle, text


async def paste(pilot, pasted):
    pilot.app.post_message(events.Paste(pasted))
    await settle(pilot)


async def test_a_side_bet_is_invented_priced_and_played(home):
    app = make_app(home, None, start=nav.OpenEditor(preset()))
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "up enter end enter")
        # Of 48,516 pairs of cards, 276 are paid 25, 1,188 are paid 10, and 3,672 are paid 6.
        await see(pilot, "5.293%")
        await paste(pilot, "[player]\ninsurance = false\n")
        assert ("✗" in text(app), "there twice" in text(app)) == (True, True)
        await press(pilot, "ctrl+z ctrl+s")
        await paste(pilot, "Lucky\nnight")
        await press(pilot, "enter enter")
        assert list(app.screen.pane.snapshot.rules.offered) == ["lucky"]
    assert "# A line pays" in (home.presets / "lucky-night.toml").read_text()


async def test_a_well_known_side_bet_is_chosen_by_name_and_priced(home):
    app = make_app(home, None, start=nav.OpenEditor(preset("downtown")))
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "up enter")
        for name in ("Lucky Ladies", "Match the Dealer", "Push 22"):
            assert f"+ {name}" in text(app)
        assert "+ 21+3" not in text(app)
        await press(pilot, "down down enter")
        await see(pilot, "6.214%")
        assert "[side_bets.buster]" in text(app)


async def test_a_broken_preset_opens_at_its_fault_and_both_views_edit_one_text(home):
    path = save(home.presets / "mine.toml", "# \x9b2J\n[shoe]\ndecks = 9  # few\n")
    app = make_app(home, None)
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "end e")
        assert ("3✗ decks" in text(app), "\x9b" in text(app)) == (True, False)
        await paste(pilot, "x" * LONGEST_TEXT)
        await pilot.press("enter", "up")
        await paste(pilot, "face_down = true")
        await pilot.press("tab", "left", "ctrl+s")
        await see(pilot, "Save over")
        await press(pilot, "enter")
    assert path.read_text() == "# \x9b2J\n[shoe]\nface_down = true\ndecks = 5  # few\n"


async def test_the_lobby_renames_starts_afresh_and_deletes(home):
    save(home.presets / "mine.toml", "")
    store_hands(home, "Th 9d Kh 8c", [10], Presets(home.presets).load("mine"))
    app = make_app(home, None)
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "r z enter")
        assert "1,010" in next(line for line in text(app).splitlines() if "▸ z" in line)
        await press(pilot, "ctrl+r")
        assert "from 1,010 to 1,000" in text(app)
        await press(pilot, "enter x enter")
        assert "▸ z" not in text(app)
        await press(pilot, "h")
        await see(pilot, "Fresh starts: 1")
    assert (Presets(home.presets).own(), audit(home.database)) == ({}, 1)
