"""The screens in Chinese and Japanese, whose characters are two cells wide."""

import re
from copy import copy

import pytest
from wcwidth import wcswidth

from cardhall.hall.hall import Sharing
from cardhall.ui import navigation as nav
from cardhall.ui.app import CardhallApp
from cardhall.ui.drawing.text import wrap
from tests.support import open_hall, preset
from tests.terminal import CARDHALL, Terminal, environment
from tests.ui.deals import BOMB_GAME
from tests.ui.driving import NO_PAUSES, SIZES, activity, lines, make_app, press, settle, text
from tests.visiting import Visit

READERS = {
    "zh": {"language": "zh"},
    "ja": {"language": "ja"},
    "bilingual": {"language": "zh", "second_language": "en"},
}
PICTURES = {
    "lobby": ("", {"table": None}),
    "blackjack": ("enter", {"cards": "8s 6d 8h Tc", "aids__coach": "always", "aids__count": True}),
    "doudizhu": (
        "3 3 4 5 6 7",
        {"table": "doudizhu", "cards": BOMB_GAME, "aids__tracker": True},
    ),
}
# Each stop: the keys that lead to it, or how to open it, and a message that it shows in full.
TOUR = [
    ("", "lobby.today.waiting"),
    ("enter enter", "blackjack.move.stand"),
    ("s", "blackjack.result.win"),
    ("?", "help.aim_title"),
    ("escape ctrl+p", "app.lobby"),
    (nav.OpenHistory(), "history.hands"),
    ("s", "history.total.luck"),
    (nav.OpenStoredHand(), "replay.play"),
    (activity("course"), "course.name.hard"),
    ("g", "drills.kind.hard"),
    ("escape down enter", "course.start"),
    ("enter", "blackjack.move.hit"),
    ("escape c", "course.name.running"),
    (nav.OpenEditor(preset()), "blackjack.labels.shoe.decks"),
    (nav.OpenSettings(), "settings.label.language"),
    ("enter", "app.cancel"),
    (nav.OpenTables(preset()), "shared.who"),
    ("o", "shared.which_rules"),
    (nav.Sit(preset("doudizhu")), "doudizhu.said.no_bid"),
    ("3", "doudizhu_ui.landlord"),
]


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("screen", PICTURES)
def test_picture(snap_compare, home, screen, reader):
    keys, options = PICTURES[screen]

    async def play(pilot):
        await settle(pilot)
        await press(pilot, keys)

    app = make_app(home, **options, **READERS[reader])
    assert snap_compare(app, terminal_size=SIZES["usual"], run_before=play)


@pytest.mark.parametrize("language", ["zh", "ja"])
async def test_every_line_of_every_screen_is_as_wide_as_the_screen(home, language):
    hall = open_hall(home, "Ts 9d Kh 9c", sharing=Sharing())
    overrides = NO_PAUSES | {"language": language}
    app = CardhallApp(
        Visit(hall, home, {}, identity="mei", by_socket=True, name="小梅", overrides=overrides)
    )
    sizes = [SIZES["usual"], SIZES["phone"]]

    def check(message):
        columns, rows = sizes[0]
        assert app.look.words(message).strip() in text(app)
        # Measured as a terminal measures, and not by the library that laid the line out.
        assert [wcswidth(line) for line in lines(app)] == [columns] * rows, text(app)

    async with app.run_test(size=sizes[0]) as pilot:
        await settle(pilot)
        for way, message in TOUR:
            if not isinstance(way, str):
                app.post_message(copy(way))
                await settle(pilot)
            else:
                await press(pilot, way)
            check(message)
            sizes.reverse()
            await pilot.resize_terminal(*sizes[0])
            await pilot.pause()
            check(message)


async def test_a_narrow_table_shortens_japanese_and_cuts_nothing(home):
    app = make_app(home, cards="8s 6d 8h Tc Kd", language="ja", aids__coach="always")
    async with app.run_test(size=SIZES["phone"]) as pilot:
        await settle(pilot)
        await press(pilot, "enter")
        assert "ヒット スタンド ダブル 分割 降参" in text(app)
        assert len(re.findall("(分割|スタンド|ヒット|降参|ダブル)\\W+[0-9]+%", text(app))) == 5
        await press(pilot, "s")
        assert "ディーラー · バースト26 " in text(app)


def test_a_line_does_not_break_inside_a_katakana_word():
    assert wrap("このサレンダーは不可", 12) == ["この", "サレンダーは", "不可"]


@pytest.mark.parametrize(
    ("locale", "options", "dealer"),
    [("zh_CN.UTF-8", [], "庄家"), ("zh_CN.UTF-8", ["--lang", "ja"], "ディーラー")],
)
def test_the_locale_chooses_the_language_unless_lang_does(tmp_path, locale, options, dealer):
    with Terminal([*CARDHALL, "play", *options], environment(tmp_path, LANG=locale)) as terminal:
        assert terminal.wait_for("庄家", "ディーラー", "Dealer") == dealer


async def test_full_width_keys_at_blackjack(home):
    app = make_app(home, cards="5s 9d 6h 9c Kd", language="zh")
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "２ ５ enter ｄ")
        assert "赢 +50" in text(app)


async def test_full_width_keys_at_dou_dizhu(home):
    app = make_app(home, "doudizhu", BOMB_GAME, language="ja")
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "enter ３ ９ ０ ｊ Ｑ ｋ")
        assert "5枚ストレート" in text(app)
