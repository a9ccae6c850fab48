import subprocess
import sys

import pytest

from cardhall.core.errors import CardhallError
from cardhall.settings.keys import keys_of
from cardhall.settings.preferences import Preferences, read_preferences
from tests.support import DATA, open_hall, save
from tests.terminal import CARDHALL, Terminal, environment
from tests.visiting import Visit


def test_good_settings_hold_beside_a_bad_one(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_text('theme = "light"\n[pace]\ndeal_ms = -1\nbot_ms = "200"')
    preferences, fault = read_preferences(path)
    assert (preferences.theme, preferences.pace.deal_ms, preferences.pace.bot_ms) == (
        "light",
        100,
        200,
    )
    assert (
        str(fault) == f"{path}:3: pace.deal_ms: found -1; allowed: a whole number from 0 to 10,000"
    )


@pytest.mark.parametrize(
    "content",
    [
        b'name = "Ann"\ntheme = midnight',
        b'name = "\xd0\xa1\xc3\xf7"',
        b"[aids]\n[aids]",
        b"#" * 1_000_001,
    ],
    ids=["quotes", "gbk", "twice", "large"],
)
async def test_a_file_that_cannot_be_read_is_never_written_over(home, content):
    save(home.settings, content)
    session = Visit(open_hall(home), home, {})
    assert "the default settings hold" in str(session.settings_fault)
    session.change({"bots.seats": 2})
    with pytest.raises(CardhallError, match="holds until you leave, but is not saved") as caught:
        await session.save({"bots.seats": 2})
    assert str(home.settings) in str(caught.value)
    assert (session.preferences.bots.seats, home.settings.read_bytes()) == (2, content)


def test_a_key_in_the_lobby_leaves_a_broken_file_alone(home):
    save(home.settings, "theme = midnight")
    with Terminal(CARDHALL, environment(home.config)) as terminal:
        terminal.wait_for("is not TOML")
        terminal.send("b")
        terminal.wait_for("is not saved")
    assert home.settings.read_text() == "theme = midnight"


@pytest.mark.parametrize(
    ("action", "keys", "message"),
    [
        ("hit", "s", 'keys.hit: "s" is the key for stand too'),
        ("hit", "shift+j ctrl+alt+x ctrl+h ctrl+i ctrl+m ctrl+j ctrl+[ ctrl+1", "cannot send"),
        ("hit", "alt+b shift+enter ctrl+space ctrl+shift+n shift+f3 ctrl+ctrl+n", "cannot send"),
        ("hit", "backspace tab ctrl+c ctrl+z - =", "is needed"),
        ("hint", "3 space", "is needed"),
        ("save", "space left right home", "is needed"),
        ("history", "home end pageup pagedown enter", "is needed"),
        ("chart", "left up +", "is needed"),
    ],
)
def test_a_key_that_could_not_work_is_refused(action, keys, message):
    for key in keys.split():
        with pytest.raises(CardhallError, match=message):
            Preferences().changed({f"keys.{action}": keys_of(Preferences)["keys.hit"].read(key)})


def test_only_the_bad_bindings_of_a_file_are_dropped(home):
    text = (
        'name = "Ann"\n[keys]\nhit = "shift+j"\nstand = "h"\ndouble = "ctrl+h, j"\nsave = "space"'
    )
    preferences, fault = read_preferences(save(home.settings, text + '\nsplit = "j, alt+x"'))
    keys = [preferences.keys_for(action) for action in ("hit", "stand", "double", "save", "split")]
    assert (preferences.name, keys) == ("Ann", [["f2"], ["h"], ["j"], ["ctrl+s", "s"], ["alt+x"]])
    lines = [line.removeprefix(f"{home.settings}:")[0] for line in str(fault).splitlines()]
    assert sorted(lines) == list("33567")


def test_every_default_passes_its_own_check():
    for key in keys_of(Preferences).values():
        assert key.read(key.default) == key.default
    assert Preferences().changed({"keys.hit": "h"}) == Preferences()


def test_every_released_key_keeps_its_spelling_and_default():
    preferences, fault = read_preferences(DATA / "settings-1.toml")
    assert (preferences, fault) == (Preferences(), None)


def test_reading_settings_loads_no_engine_and_no_editor():
    code = "import sys, cardhall.settings.preferences; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "cardhall.doudizhu.preferences" in loaded
    assert [name for name in loaded if name.endswith((".round", ".rules", "tomlkit"))] == []


def test_a_key_that_a_person_chose_wins_over_any_default(home):
    preferences, fault = read_preferences(save(home.settings, '[keys]\nhistory = "y"\nedit = "x"'))
    keys = [preferences.keys_for(action) for action in ("history", "daily", "edit", "delete")]
    assert (keys, fault) == ([["y"], ["f2"], ["x"], ["delete"]], None)
