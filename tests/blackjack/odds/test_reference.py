"""Against figures from other programs; the data file says which."""

from functools import cache
from pathlib import Path

import pytest

from cardhall.blackjack.advice import answer, described
from cardhall.blackjack.coach import house_edge
from cardhall.cards import parse_cards
from cardhall.settings.document import read_document
from cardhall.settings.presets import PresetLoader, Presets

REFERENCE = read_document(Path(__file__).parents[2] / "data" / "blackjack-odds.toml")
# The figures have twelve decimal places.
ROUNDING = 1e-11


@cache
def rules_of(name):
    return PresetLoader(Presets(), REFERENCE).load(name).rules


@pytest.mark.parametrize("row", REFERENCE.data["edge"], ids=lambda row: row["preset"])
def test_house_edge(row):
    low, high = row["ev"]
    assert low - ROUNDING <= house_edge(rules_of(row["preset"])) <= high + ROUNDING


@pytest.mark.parametrize("preset", REFERENCE.data["presets"])
def test_values_of_moves(preset):
    rows = [row for row in REFERENCE.data["odds"] if row["preset"] == preset]
    assert rows
    for row in rows:
        cards = (parse_cards(row[key]) for key in ("hand", "up", "seen"))
        values = answer(described(rules_of(preset), *cards)).values
        for move in ("stand", "hit", "double"):
            assert values.get(move) == pytest.approx(row.get(move), abs=ROUNDING), row
        if preset.startswith("casino"):
            assert ("split" in values) == ("split" in row), row
        if "split" in row:
            low, high = row["split"]
            assert low - ROUNDING <= values["split"] <= high + ROUNDING, row
