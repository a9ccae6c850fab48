import pytest

from cardhall.errors import CardhallError
from cardhall.settings.keys import keys_of
from cardhall.settings.preferences import Preferences, read_preferences, save_preferences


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


def test_saving_keeps_other_changes_and_backs_up_comments(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_text('name = "#1"  # that is me')
    backup = save_preferences(path, {"aids.count": True})
    assert "that is me" in backup.read_text()
    assert path.read_text() == 'name = "#1"\n\n[aids]\ncount = true\n'
    assert save_preferences(path, {"aids.count": False}) is None


@pytest.mark.parametrize(
    ("action", "key", "message"),
    [("hit", "s", "key for stand too"), ("hint", "3", "needed for cards")],
)
def test_two_actions_cannot_share_a_key(action, key, message):
    with pytest.raises(CardhallError, match=message):
        Preferences().changed({f"keys.{action}": key})


def test_every_default_passes_its_own_check():
    for key in keys_of(Preferences).values():
        assert key.read(key.default) == key.default
    assert Preferences().changed({}) == Preferences()
