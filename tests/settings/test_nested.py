"""Lists and tables at any depth, in a preset whose keys are the tests' own."""

import json
from typing import Annotated, Literal

import pytest
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from cardhall.blackjack.engine.amounts import Ratio
from cardhall.core.games import game_named
from cardhall.core.language import messages
from cardhall.doudizhu.engine import rules
from cardhall.settings.keys import keys_of
from cardhall.settings.preset_files import save_over
from cardhall.settings.presets import Presets
from tests.support import save

Total = Annotated[int, Meta(ge=2, le=21)]


class Line(Struct, frozen=True, kw_only=True):
    pays: Ratio
    suits: Literal["same", "colour", "any"] = "any"
    total: Total | Annotated[tuple[Total, ...], Meta(min_length=2, max_length=2)] | None = None


class SideBet(Struct, frozen=True, kw_only=True):
    name: Annotated[str, Meta(max_length=20)] = ""
    lines: Annotated[tuple[Line, ...], Meta(max_length=3)] = ()


class Rack(Struct, frozen=True, kw_only=True):
    chips: tuple[Annotated[int, Meta(ge=1, le=1000)], ...] = (5, 25)


class House(Struct, frozen=True, kw_only=True):
    rack: Rack = field(default_factory=Rack)
    bonuses: tuple[Line, ...] = ()


class Rules(rules.DouDizhuRules, frozen=True, kw_only=True):
    house: House = field(default_factory=House)
    side_bets: tuple[SideBet, ...] = ()
    extras: dict[str, SideBet] = field(default_factory=dict)


TEXT = '''game = "doudizhu"
description = """
[[side_bets]]
"""
house.rack.chips = [1, "1,000"]  # no [[fives]]

[[side_bets]]
name = "Pairs"
lines = [
  { pays = "25 to 1", suits = "Same" },  # rare
  { pays = 1.5, total = [4, 20] },  # usual
]

[[side_bets]]
name = "Totals"

[[side_bets.lines]]
pays = "2:1"

[[side_bets.lines]]
pays = "9:1"  # the best
total = 21

[extras.lucky]
lines = [{ pays = "7:1" }]

[extras.plain]
name = "Plain"
'''
PAIRS = SideBet(
    name="Pairs", lines=(Line(pays="25:1", suits="same"), Line(pays="3:2", total=(4, 20)))
)
TOTALS = SideBet(name="Totals", lines=(Line(pays="2:1"), Line(pays="9:1", total=21)))


@pytest.fixture(autouse=True)
def presets(home, monkeypatch):
    monkeypatch.setattr(type(game_named("doudizhu")), "rules_type", Rules)
    for name in keys_of(Rules):
        monkeypatch.setitem(messages("en", "doudizhu"), f"keys.{name}", "Help.")
    save(home.presets / "base.toml", TEXT)
    return Presets(home.presets)


def test_nested_values_are_read_as_leniently_as_others(presets):
    found = presets.load("base").rules
    assert (found.side_bets, found.house.rack.chips) == ((PAIRS, TOTALS), (1, 1000))
    assert found.extras["lucky"] == SideBet(lines=(Line(pays="7:1"),))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"1,000"', "0", "5: house.rack.chips: found 0; allowed: a whole number from 1 to 1,000"),
        ('[1, "1,000"]', "[[1]]", "5: house.rack.chips: found a list"),
        ('rack.chips = [1, "1,000"]', "rack = 1", "5: house.rack: found 1; this is a table"),
        ('"Same"', '"sam"', '10: side_bets[1].lines[1].suits: found "sam"; allowed: "same", "col'),
        ("[4, 20]", "[4, 22]", "11: side_bets[1].lines[2].total: found 22"),
        ("[4, 20]", "[4]", "11: side_bets[1].lines[2].total: found a list of 1; allowed: a whole"),
        (
            "pays = 1.5,",
            "",
            "11: side_bets[1].lines[2].pays: this key is missing; it takes a ratio",
        ),
        ("  { pays = 1.5, total = [4, 20] }", "3", "9: side_bets[1].lines[2]: found 3; this is a"),
        ("total = 21", "totl = 21", '22: side_bets[2].lines[2].totl: unknown key; did you mean "t'),
        ('[{ pays = "7:1" }]', "[{}, {}, {}, {}]", "25: extras.lucky.lines: found a list of 4"),
        ('[{ pays = "7:1" }]', '{ pays = "7:1" }', "25: extras.lucky.lines: write each one under"),
        ("[extras.plain]", "[extras.LUCKY]", "24: extras.lucky: this key is set twice"),
    ],
)
def test_an_error_names_its_line_and_place(run, home, old, new, message):
    path = save(home.presets / "base.toml", TEXT.replace(old, new))
    result = run("preset", "check", "base")
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert result.stderr.startswith(f"{path}:{message}")


def test_extends_replaces_a_list_whole_and_a_named_table_by_its_name(presets, home):
    save(home.presets / "child.toml", 'extends = "base"\nside_bets = []\nextras.lucky.name = "L"')
    found = presets.load("child").rules
    assert (found.side_bets, found.house.rack.chips) == ((), (1, 1000))
    assert found.extras == {"lucky": SideBet(name="L"), "plain": SideBet(name="Plain")}


def test_what_is_shown_or_made_reads_back_the_same(run, presets, home):
    base = presets.load("base").rules
    save(home.presets / "shown.toml", run("preset", "show", "base").stdout)
    assert presets.load("shown").rules == base
    run("preset", "new", "made", "--from", "base")
    path = home.presets / "made.toml"
    save(path, path.read_text().replace("\n# ", "\n").replace('"base"', '"doudizhu"'))
    assert presets.load("made").rules == replace(base, name="made", description="")


@pytest.mark.parametrize(
    "changes",
    [
        {"side_bets": (PAIRS, replace(TOTALS, lines=(Line(pays="8:1", suits="same"),) * 3))},
        {"side_bets": (replace(PAIRS, lines=(Line(pays="1:1"), *PAIRS.lines)), PAIRS, TOTALS)},
        {"side_bets": (PAIRS, replace(TOTALS, lines=TOTALS.lines[1:]))},
        {"house": House(rack=Rack(chips=(1, 5, 1000)), bonuses=PAIRS.lines), "name": "Named"},
        {"extras": {"lucky": TOTALS, "new.one": PAIRS}},
    ],
)
def test_saving_keeps_the_comments_inside_lists(presets, changes):
    base = presets.load("base")
    saved = save_over(presets, base, replace(base.rules, **changes))
    assert saved.rules == replace(base.rules, **changes)
    text = saved.files[0].read_text()
    assert all(
        kept in text for kept in ("[[fives]]", '"25 to 1"', "# rare", "# usual", "# the best")
    )


def test_the_schema_goes_to_every_depth(run):
    top = json.loads(run("preset", "schema").stdout)["properties"]
    lines = top["side_bets"]["items"]["properties"]["lines"]
    assert (lines["maxItems"], lines["items"]["required"]) == (3, ["pays"])
    one, pair = lines["items"]["properties"]["total"]["anyOf"]
    assert (pair["items"], pair["minItems"], one["maximum"]) == (one, 2, 21)
    assert top["extras"]["additionalProperties"] == top["side_bets"]["items"]
    assert top["house"]["properties"]["rack"]["properties"]["chips"]["default"] == [5, 25]
