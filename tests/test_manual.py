"""The manual names every key that a file can hold."""

import re
import tomllib
from pathlib import Path

import pytest

from cardhall.core.games import GAMES, game_named
from cardhall.formats.export import COLUMNS
from cardhall.formats.hand_tables import HandTable, ShoeTable
from cardhall.settings.keys import keys_of
from cardhall.settings.preferences import Preferences
from cardhall.ui.drawing.themes import Theme

KEYS = {
    "presets": [key for game in GAMES for key in keys_of(game_named(game).rules_type)],
    "settings": [key.removeprefix("keys.") for key in [*keys_of(Preferences), *keys_of(Theme)]],
    "history": [*keys_of(HandTable), *keys_of(ShoeTable), *COLUMNS],
}


@pytest.mark.parametrize("page", KEYS)
def test_every_key_is_in_the_manual(page):
    text = (Path(__file__).parents[1] / "docs/reference" / f"{page}.md").read_text("utf-8")
    assert [key for key in KEYS[page] if f"`{key}`" not in text] == []


def test_the_table_of_layers_is_the_one_that_is_enforced():
    page = (Path(__file__).parents[1] / "docs/contributing/architecture.md").read_text("utf-8")
    rows = page.partition("| Layer | Job |")[2].partition("\n\n")[0].splitlines()[2:]
    contract = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["tool"][
        "importlinter"
    ]
    enforced = [re.findall(r"\w+", layer) for layer in contract["contracts"][0]["layers"]]
    assert [re.findall(r"`(\w+)`", row.split("|")[1]) for row in rows] == enforced
