"""The reference says what the code has: every key, option and field."""

import re
import tomllib

import pytest

from cardhall.blackjack.counting.systems import SystemFile
from cardhall.blackjack.engine.paytable import Line, SideBet
from cardhall.core.game import Rules
from cardhall.formats.export import COLUMNS
from cardhall.formats.hand_tables import HandTable, ShoeTable
from cardhall.settings.keys import keys_of
from cardhall.ui.drawing.themes import Theme
from tests.pages import PAGES, ROOT
from tests.reference import GENERATED, up_to_date

# Those whose tables are written by hand.
KEYS = {
    "presets": [*keys_of(Rules), *keys_of(SideBet), *keys_of(Line)],
    "settings": keys_of(Theme),
    "counting": keys_of(SystemFile),
    "hand-file": [*keys_of(HandTable), *keys_of(ShoeTable)],
    "history": COLUMNS,
}


@pytest.mark.parametrize("page", KEYS)
def test_every_key_is_in_the_reference(page):
    text = (ROOT / f"docs/reference/{page}.md").read_text("utf-8")
    assert [key for key in KEYS[page] if f"`{key}`" not in text] == []


def test_the_generated_tables_are_current():
    pages = [page for page in PAGES if GENERATED.search(page.read_text("utf-8"))]
    stale = [page.name for page in pages if page.read_text("utf-8") != up_to_date(page)]
    assert pages and not stale, f"Run `python -m tests.reference`, for {stale}"


def test_the_table_of_layers_is_the_one_that_is_enforced():
    page = (ROOT / "docs/contributing/architecture.md").read_text("utf-8")
    rows = page.partition("| Layer | Job |")[2].partition("\n\n")[0].splitlines()[2:]
    contract = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
    enforced = [re.findall(r"\w+", layer) for layer in contract["contracts"][0]["layers"]]
    assert [re.findall(r"`(\w+)`", row.split("|")[1]) for row in rows] == enforced
