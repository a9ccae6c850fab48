"""A phone has no keys: all is done by taps, swipes and drags, on targets that a thumb can hit."""

import re

import pytest
from textual.widgets import Input

from cardhall.blackjack.screen import lab
from cardhall.core.language import messages
from cardhall.core.language.catalogue import LOCALES
from cardhall.ui import navigation as nav
from cardhall.ui.destinations import destinations
from cardhall.ui.screens import editor_effect, history, lobby
from cardhall.ui.widgets.buttons import ButtonBar
from tests.support import preset, store_hands
from tests.ui.deals import BOMB_GAME
from tests.ui.driving import (
    activity,
    lines,
    make_app,
    place_of,
    press,
    see,
    settle,
    stored_moves,
    text,
)
from tests.ui.touching import SIDEWAYS, UPRIGHT, drag, phone, swipe, tap

KEY_NAMES = re.compile(
    r"\b([Pp]ress|Enter(?! an? | the )|Esc|esc|Tab|Backspace)\b|\benter [A-Z]|\^[a-z]|[←↑↓]"
)
NO_SCREEN = re.compile(r"\bplain\.|accounts\.press_enter|^host\.")
EIGHTS = "8s 6d 8h Tc 3d Kh Qs"


def on_buttons(app):
    """The actions that have three rows and five columns to be touched in."""
    found = []
    for bar in app.screen.query(ButtonBar):
        left, top, columns, rows = bar.region
        for x, y in ((x, y) for x in range(0, columns - 4) for y in range(0, rows, 3)):
            near, far = (bar._canvas.target_at(x + dx, y + dy) for dx, dy in ((0, 0), (4, 2)))
            if near is far and app.get_widget_at(left + x + 4, top + y + 2)[0] is bar:
                found.append(getattr(near, "label", None))
    return found


async def check_reach(pilot):
    """Every action of the screen is on a large button or in the menu, and no key is named."""
    app, screen = pilot.app, pilot.app.screen
    assert not KEY_NAMES.search(text(app)), text(app)
    buttons = on_buttons(app)
    wanted = [o for o in screen.available_actions if o.can_be_chosen and not o.refusal]
    rest = {app.look.words(o.label) for o in wanted if o.label not in buttons}
    if screen.is_modal:
        assert rest <= {"Cancel"} and buttons, text(app)
    if screen.is_modal or not rest:
        return
    await tap(pilot, "Menu")
    shown = text(app)
    while missing := [label for label in rest if f"{label}  " not in shown]:
        assert await swipe(pilot), missing
        shown += text(app)
    await tap(pilot, "Cancel")
    assert app.screen is screen


@pytest.mark.parametrize("size", [UPRIGHT, SIDEWAYS])
async def test_every_place_has_all_its_actions_in_reach(home, size, monkeypatch):
    # Figures that take seconds to work out change no action.
    for module in (lab, editor_effect, lobby):
        monkeypatch.setattr(module, "in_background", lambda *_: None)
    app = phone(home, nav.Sit(preset()), EIGHTS, ann_at="doudizhu")
    async with app.run_test(size=size) as pilot:
        await settle(pilot)
        for label in ("Deal", "Stand"):
            await check_reach(pilot)
            await tap(pilot, label)
        places = destinations(app.session, preset()).values()
        requests = [each.request for place in places for each in place]
        others = nav.OpenSettings(), nav.OpenEditor(preset()), nav.Sit(preset("doudizhu"))
        for request in [nav.OpenLobby(), *requests, *others] if size == UPRIGHT else others:
            app.post_message(nav.OpenLobby())
            app.post_message(request)
            await settle(pilot)
            await check_reach(pilot)


async def test_blackjack_from_the_lobby_and_back(home):
    async with phone(home, cards=EIGHTS).run_test(size=UPRIGHT) as pilot:
        await settle(pilot)
        await tap(pilot, "Play", "+5", below=1)
        await tap(pilot, "+5", "−5", "Deal", "Split", below=-1)
        await tap(pilot, "Double", "Stand")
        assert stored_moves(home) == ["split", "double", "stand"]
        await tap(pilot, "Back", "History", "Every hand")
        assert "Split ×2" in text(pilot.app)


async def test_a_drag_takes_several_cards_from_a_hand_in_two_rows(home):
    app = phone(home, nav.Sit(preset("doudizhu")), BOMB_GAME)
    async with app.run_test(size=UPRIGHT) as pilot:
        await settle(pilot)
        await tap(pilot, "Bid 3")
        (three, row), (seven, _), (_, lower) = (place_of(app, f"▌{rank} ") for rank in "37K")
        assert seven - three == 4 * 4 and lower > row
        await drag(pilot, (three + 1, row + 1), (seven + 1, row + 1))
        await tap(pilot, "Play  ")
        assert re.sub("[shdc ]", "", stored_moves(home)[1]) == "34567"


async def test_a_table_is_set_up_with_the_arrows(home):
    app = phone(home)
    async with app.run_test(size=UPRIGHT) as pilot:
        await settle(pilot)
        await tap(pilot, "Shared tables", "Open a table", "Show all", "Spanish 21")
        await check_reach(pilot)
        await tap(pilot, "◂", below=1)
        await tap(pilot, "◂", below=-1)
        await tap(pilot, "Open the table")
        (table,) = app.session.live.listings().values()
        assert (table.preset.key, table.options.bots.seats) == ("spanish-21", 5)


async def test_joining_and_chatting(home):
    app = phone(home, ann_at="vegas-strip")
    async with app.run_test(size=UPRIGHT) as pilot:
        await settle(pilot)
        await tap(pilot, "Shared tables", "Join  ")
        await tap(pilot, "Join                 Cancel", "Chat")
        app.screen.query_one(Input).value = "你好"
        await tap(pilot, "Send")
        await see(pilot, "Bo: 你好")


async def test_a_setting_is_reached_by_a_swipe_and_changed_by_a_tap(home):
    app = phone(home, nav.OpenSettings())
    async with app.run_test(size=UPRIGHT) as pilot:
        await settle(pilot)
        await tap(pilot, "Card tracker", "Change")
        assert app.session.preferences.aids.tracker
        await tap(pilot, "◂", below=1)
        assert not app.session.preferences.aids.tracker
        await tap(pilot, "▸")
        assert app.session.preferences.aids.tracker
        while await swipe(pilot):
            pass
        assert "Key for" not in text(app)


async def test_a_swipe_goes_past_the_first_page_of_the_history(home, monkeypatch):
    monkeypatch.setattr(history, "PAGE", 10)
    store_hands(home, "T 9 K 8 " * 12, [25] + [10] * 11)
    async with make_app(home, start=nav.OpenHistory()).run_test(size=UPRIGHT) as pilot:
        await settle(pilot)
        while await swipe(pilot):
            pass
        assert "+25" in text(pilot.app)


async def test_a_drill_has_a_keypad(home):
    app = phone(home, activity("course"), display__reduced_motion=True)
    async with app.run_test(size=UPRIGHT) as pilot:
        await settle(pilot)
        await tap(pilot, "Counting", "Start the drill")
        while "Check" not in text(app):
            await tap(pilot, "Next cards")
        await check_reach(pilot)
        await tap(pilot, " 4  ", " 7  ", " ◂  ", " .  ", " 5  ", " −  ")
        assert "−4.5▏" in text(app)


async def test_a_terminal_of_that_shape_has_the_buttons_and_keeps_its_keys(home):
    async with make_app(home, cards=EIGHTS).run_test(size=(80, 24)) as pilot:
        await see(pilot, "enter Deal")
        await pilot.resize_terminal(45, 30)
        await see(pilot, "+5")
        await press(pilot, "right enter")
        await check_reach(pilot)
        await press(pilot, "question_mark end")
        assert "^q ^c" in text(pilot.app)
        await pilot.resize_terminal(80, 24)
        await press(pilot, "escape")
        assert "h Hit" in lines(pilot.app)[-2]


def test_a_message_that_says_to_press_a_key_has_a_form_for_touch():
    naming = []
    for file in (file for folder in LOCALES for file in (folder / "en").glob("*.toml")):
        texts = messages("en", file.stem)
        for key, said in texts.items():
            name = f"{file.stem}.{key}"
            if KEY_NAMES.search(texts.get(f"{key}_touch", said)) and not NO_SCREEN.search(name):
                naming.append(name)
    assert not naming
