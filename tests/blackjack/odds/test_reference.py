"""Against figures from other programs; the data files say which."""

from functools import cache
from pathlib import Path

import pytest
from msgspec.structs import replace

from cardhall.blackjack.coach import house_edge
from cardhall.blackjack.coach.advice import answer, described
from cardhall.blackjack.coach.side_odds import side_bet_edges
from cardhall.core.cards import parse_cards
from cardhall.settings.document import read_document
from cardhall.settings.presets import PresetLoader, Presets
from tests.blackjack.odds.tables import BUILT_IN

REFERENCE = read_document(Path(__file__).parents[2] / "data" / "blackjack-odds.toml")
VARIANTS = read_document(Path(__file__).parents[2] / "data" / "real-tables-odds.toml")
# The figures have twelve decimal places.
ROUNDING = 1e-11


@cache
def rules_of(name):
    return (
        PresetLoader(Presets(), VARIANTS if name.startswith("real") else REFERENCE).load(name).rules
    )


@pytest.mark.parametrize("row", REFERENCE.data["edge"], ids=lambda row: row["preset"])
def test_house_edge(row):
    low, high = row["ev"]
    assert low - ROUNDING <= house_edge(rules_of(row["preset"])) <= high + ROUNDING


@pytest.mark.parametrize("preset", [*REFERENCE.data["presets"], *VARIANTS.data["presets"]])
def test_values_of_moves(preset):
    rows = [
        row for row in REFERENCE.data["odds"] + VARIANTS.data["odds"] if row["preset"] == preset
    ]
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


def test_side_bets():
    for row in VARIANTS.data["side_bet"]:
        ev = side_bet_edges(rules_of(row["preset"]))[row["name"]]
        assert ev == pytest.approx(row["ev"], abs=ROUNDING), row


@pytest.mark.parametrize(
    ("preset", "soft_17", "published", "within"),
    [
        ("spanish-21", "stand", 0.0037, 0.0005),
        ("spanish-21", "hit", 0.0078, 0.0005),
        ("free-bet", "hit", 0.0102, 0.0008),
    ],
)
def test_published_edges(preset, soft_17, published, within):
    """Those of Spanish 21 are from Wikipedia's article of that name."""
    rules = BUILT_IN[preset]
    rules = replace(rules, dealer=replace(rules.dealer, soft_17=soft_17))
    assert house_edge(rules) == pytest.approx(-published, abs=within)
