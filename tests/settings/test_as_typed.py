"""Values, names and slips as people type them: read as meant, or named as the cause."""

import json

import pytest
from msgspec.structs import replace

from cardhall.core.errors import CardhallError
from cardhall.settings.draft import Draft
from cardhall.settings.keys import values_of
from cardhall.settings.preferences import read_preferences
from cardhall.settings.presets import Preset, Presets
from cardhall.ui.drawing.themes import load_theme
from tests.support import preset, save


@pytest.mark.parametrize(
    ("key", "typed", "meant"),
    [
        ("dealer.soft_17", '"H17"', "hit"),
        ("dealer.soft_17", '"s-17"', "stand"),
        ("dealer.hole_card", '"ENHC"', "no-peek"),
        ("player.double", '"D10"', "10-11"),
        ("player.double", '"9 to 11"', "9-11"),
        ("player.surrender", '"LS"', "late"),
        ("player.surrender", "false", "none"),
        ("payout.blackjack", "1.5", "3:2"),
        ("payout.blackjack", '"1,2"', "6:5"),
        ("payout.blackjack", '"2.5 to 1"', "5:2"),
        ("payout.blackjack", "2", "2:1"),
        ("payout.blackjack", '"Even money"', "1:1"),
        ("shoe.penetration", "75", 0.75),
        ("shoe.penetration", '"5/6"', pytest.approx(5 / 6, abs=1e-12)),
        ("shoe.penetration", '"¾"', 0.75),
        ("shoe.decks", '"2D"', 2),
        ("shoe.decks", "inf", "infinite"),
        ("stakes.max", '"$2,500"', 2500),
        ("stakes.bankroll", '"10k"', 10_000),
        ("stakes.bankroll", '"1.000.000"', 1_000_000),
        ("game", '"Dou-Dizhu"', "doudizhu"),
    ],
)
def test_a_rule_is_read_as_meant(home, key, typed, meant):
    save(home.presets / "mine.toml", f"{key} = {typed}")
    assert values_of(Presets(home.presets).load("mine").rules)[key] == meant


@pytest.mark.parametrize(
    ("key", "typed", "meant"),
    [
        ("language", '"zh_CN"', "zh"),
        ("second_language", '"Japanese"', "ja"),
        ("pace.bot_ms", '"0.5 s"', 500),
        ("pace.deal_ms", '"80ms"', 80),
        ("aids.coach", "false", "off"),
        ("keys.hit", '["J", "Shift-Control-PgUp"]', "j, ctrl+shift+pageup"),
        ("sound.music", r"'C:\tunes\ｎew.mp3'", r"C:\tunes\ｎew.mp3"),
    ],
)
def test_a_setting_is_read_as_meant(home, key, typed, meant):
    preferences, fault = read_preferences(save(home.settings, f"{key} = {typed}"))
    assert (values_of(preferences)[key], fault) == (meant, None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("payout.blackjack = 6.5", 'found 6.5; allowed: a ratio such as "3:2"'),
        ("shoe.penetration = 4.5", "found 4.5; allowed: a share"),
        ('shoe.penetration = "5/0"', 'found "5/0"'),
        ("player.surrender = true", 'found true; allowed: "none", "late", "early"'),
        (r'extends = "C:\Users\ann\x.toml"', "a backslash"),
        (r'extends = "D:\games\x.toml"', "a backslash"),
        (r'extends = "C:\tables\new.toml"', "a backslash"),
        ("shoe.decks ＝ 2", '"＝" is a full-width'),
        ("shoe.decks = ２", '"２" is a full-width'),
        ("【shoe】", '"【" is a full-width'),
        ('name = "x＂', '"＂" is a full-width'),
        ("name = 小明，你好", "in quotes"),
        ("shoe.decks = 2 // two", "start a comment with #"),
        ("shoe.decks = 2\u200b", "an unusual space"),
        ("```toml", "remove the lines of ```"),
        ("payout.player_21 = true", "unknown key; the keys here are blackjack, bonuses, charlie"),
        ("payout.dealer = true", "unknown key; the keys here are"),
        ("stakes.shoes = 2", "unknown key; the keys here are"),
        ("dealer.hit_soft_17 = true", 'did you mean "soft_17"?'),
        ("shoe.insurance = true", "It goes under [player]"),
        ("[players]", 'did you mean "player"?'),
    ],
)
def test_a_slip_is_named(run, home, content, message):
    path = save(home.presets / "mine.toml", content)
    result = run("preset", "check", "mine")
    assert (result.exit_code, result.stderr.startswith(f"{path}:1: ")) == (2, True)
    assert message in result.stderr


def test_a_music_path_that_toml_has_changed_is_not_played(home):
    preferences, fault = read_preferences(save(home.settings, r'sound.music = "C:\tunes.mp3"'))
    assert (preferences.sound.music, "a backslash" in str(fault)) == ("", True)


def test_a_name_may_be_typed_as_the_screen_shows_it(run, home):
    save(home.presets / "My Table.toml", 'extends = "Vegas Strip"')
    assert Presets(home.presets).load("my-table").parent.key == "vegas-strip"
    assert Presets().load("Dou Dizhu").key == "doudizhu"
    assert load_theme("High contrast") == load_theme("high-contrast")
    assert run("history", "--preset", "Single_Deck").exit_code == 0


def test_a_loose_name_that_fits_two_presets_is_not_guessed(run, home):
    for name in ("a-b", "a_b"):
        save(home.presets / f"{name}.toml", "")
    assert [run("preset", "check", name).exit_code for name in ("a_b", "a b")] == [0, 2]


@pytest.mark.parametrize("file", ["friday.toml.txt", "Friday.TXT", "friday.toml.toml"])
def test_a_wrong_extension_is_named(run, home, file):
    preset_file, theme_file = (save(folder / file, "") for folder in (home.presets, home.themes))
    for reference in ("friday", home.presets / "friday.toml"):
        assert f"{preset_file}: the name must end in" in run("preset", "check", reference).stderr
    assert f"{theme_file}: the name must end in" in run("play", "--theme", "friday").stderr


def test_files_saved_as_text_are_not_passed_over_in_silence(run, home):
    save(home.presets / "friday.toml.txt", "")
    save(home.config / "settings.toml.txt", "")
    assert run("preset", "list").stdout.splitlines()[-1].split()[:2] == ["friday", "broken:"]
    assert "settings.toml.txt" in str(read_preferences(home.settings)[1])


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("El Cortez 2D", "el-cortez-2d"),
        ("Ann's table (H17, 6/5)", "anns-table-h17-6-5"),
        ("Café - 3:2", "café-3-2"),
        ("周五 之夜", "周五-之夜"),
        ("my_table", "my_table"),
    ],
)
def test_a_copy_gets_a_file_name_and_loses_the_description(home, name, file):
    draft, opened = Draft.open(Presets(home.presets), base := preset("double-deck"))
    saved = draft.save_as(name, opened.text)
    assert saved.files[0] == home.presets / f"{file}.toml"
    assert saved.rules == replace(base.rules, name=name, description="")


def test_the_command_line_derives_a_file_name_too(run):
    assert "el-cortez-2d.toml" in run("preset", "new", "El Cortez 2D").stdout
    assert run("preset", "check", "El Cortez 2D").stdout.startswith("El Cortez 2D is fine")
    assert "exists already" in run("preset", "new", "el cortez 2d!").stderr


@pytest.mark.parametrize("hand", ["A7", "a-7", "As7d", "Ａ７", "A+7"])
def test_cards_need_no_gaps(run, hand):
    found, clean = (run("odds", "classic", "--hand", h, "--up", 9, "--json") for h in (hand, "A 7"))
    assert json.loads(found.stdout) == json.loads(clean.stdout)


@pytest.mark.parametrize(
    ("total", "cards"), [("16", "T 6"), ("soft 18", "A 7"), ("H11", "2 9"), ("21", "A T")]
)
def test_a_total_shows_the_way(run, total, cards):
    result = run("odds", "classic", "--hand", total, "--up", 9)
    assert (result.exit_code, f'--hand "{cards}"' in result.stderr) == (2, True)


@pytest.mark.parametrize("rounds", ["10,000", "10 000", "10k", "1e4", "１万"])
def test_a_count_is_read_as_meant(run, rounds):
    result = run("simulate", "classic", "--rounds", rounds, "--sitting", "20,000")
    assert "20000 rounds does not fit into 10000" in result.stderr
    assert run("history", "--last", rounds).exit_code == 0


@pytest.mark.parametrize("rounds", ["10.000", "1.5", "many"])
def test_a_count_that_is_unclear_is_refused(run, rounds):
    result = run("simulate", "classic", "--rounds", rounds)
    assert (result.exit_code, "not a valid whole number" in result.stderr) == (2, True)


def test_each_preset_of_a_long_chain_is_loaded_or_says_why_not(home):
    for number in range(40):
        save(home.presets / f"{number}.toml", f'extends = "{number + 1}"')
    save(home.presets / "40.toml", "shoe.decks = 3")
    found = Presets(home.presets).load_all()
    assert [isinstance(found[str(n)], Preset) for n in range(41)] == [False] * 20 + [True] * 21
    assert found["20"].rules.shoe.decks == 3
    with pytest.raises(CardhallError, match="more than 20 presets"):
        Presets(home.presets).load("0")
