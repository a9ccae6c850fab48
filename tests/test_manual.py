"""The manual names every key that a file can hold."""

from pathlib import Path

import pytest

from cardhall.games import GAMES, game_named
from cardhall.history.export import COLUMNS
from cardhall.history.hand_tables import HandTable, ShoeTable
from cardhall.settings.keys import keys_of
from cardhall.settings.preferences import Preferences
from cardhall.ui.themes import Theme

KEYS = {
    "presets": [key for game in GAMES for key in keys_of(game_named(game).rules_type)],
    "settings": [key.removeprefix("keys.") for key in [*keys_of(Preferences), *keys_of(Theme)]],
    "history": [*keys_of(HandTable), *keys_of(ShoeTable), *COLUMNS],
}


@pytest.mark.parametrize("page", KEYS)
def test_every_key_is_in_the_manual(page):
    text = (Path(__file__).parents[1] / "docs" / f"{page}.md").read_text("utf-8")
    assert [key for key in KEYS[page] if f"`{key}`" not in text] == []
