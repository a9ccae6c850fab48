"""Whatever a file holds, its reader gives a result or a clear error.

For a longer run: `FUZZ_EXAMPLES=5000 pytest tests/test_fuzz.py`.
"""

import tomllib
from contextlib import suppress

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from cardhall.blackjack.coach.ramp import read_ramp
from cardhall.blackjack.counting.systems import read_system
from cardhall.core.cards import format_cards, parse_cards
from cardhall.core.errors import CardhallError, plain
from cardhall.doudizhu.engine.plays import move_of
from cardhall.doudizhu.engine.spelling import play_in
from cardhall.doudizhu.plain_input import moves_meant
from cardhall.formats.hand_file import HandFile
from cardhall.formats.hand_line import read_line
from cardhall.formats.importing import read_hands as hands_to_import
from cardhall.settings.draft import Draft
from cardhall.settings.folders import shipped
from cardhall.settings.keys import nest, values_of
from cardhall.settings.preferences import Preferences, read_preferences
from cardhall.settings.preset_files import full_text
from cardhall.settings.presets import Presets
from cardhall.ui.drawing.themes import load_theme
from tests.doudizhu.tables import played, with_sevens_wild
from tests.formats.lines import GOOD, forged
from tests.support import DATA, places, preset

WORDS = [
    "",
    " ",
    "none",
    "3:2",
    "75%",
    "1e9",
    "inf",
    "-1",
    "٣",
    "²",
    "#fff",
    "rgb(999,0,0)",
    "hsl(1,2%,x)",
    "\x00",
    "~x",
    "pass",
    "bid 1",
    "(3)",
    "9s (9h)",
    "B(R)",
    "doudizhu-wild",
    "doudizhu-no-shuffle",
    "doudizhu",
    "a/b",
    "natural",
    "same",
    "A A A",
    "? ? 5",
    "10 J",
    "hand",
    "999999:1",
    "x" * 5000,
]
SCALARS = st.one_of(
    st.sampled_from(WORDS),
    st.text(max_size=6),
    st.integers(-3, 12),
    st.integers(),
    st.floats(),
    st.booleans(),
    st.dates(),
    st.times(),
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


def read_hands(path):
    file = HandFile(path)
    for number in range(1, len(file) + 1):
        file.check(number)


def read_settings(path):
    if fault := read_preferences(path)[1]:
        raise fault


def read_paytables(path):
    """What loads can be worked out, and reads back the same once it is shown."""
    found = Presets().load(str(path))
    assert all(ev >= -1.000001 for ev in found.game.side_edges(found.rules).values())
    path.write_text(full_text(found.rules), "utf-8")
    assert Presets().load(str(path)).rules == found.rules


def check_draft(path):
    draft, _ = Draft.open(Presets(path.parent / "presets"), preset())
    checked = draft.check(path.read_text("utf-8", "replace"), {"shoe.decks": 3})
    if checked.faults:
        raise CardhallError(*(fault.reason for fault in checked.faults))
    assert checked.rules.shoe.decks == 3


PAYTABLES = """
name = "Sides"
shoe.pip_tens = false
[payout]
bonuses = [{ name = "Long", total = [18, 21], count = 5, pays = "3:2" }]
[side_bets.poker]
name = "21+3"
cards = "hand+up"
max = 50
lines = [
  { name = "Run", ranks = "run", suits = "colour", pays = "40:1" },
  { name = "6-7-8", ranks = "6 7 8", total = 21, count = [2, 3], pays = "5:1" },
]
"""
REMEMBERED = """
format = 1
[presets.mine]
extends = "european"
[[hand]]
preset = "european"
bets = [12]
player = "T 6 K"
dealer = "9 ?"
moves = ["hit"]
note = "Friday"
[[hand]]
preset = "doudizhu"
seat = 2
player = "3456789TJQKAAA22B"
kitty = "2R2"
bids = [0, 3]
moves = ["3456789TJQKA", "pass", "pass", "AA", "pass", "pass", "2222", "pass", "pass", "BR"]
[[hand]]
preset = "doudizhu-wild"
player = "34577789TJQKAAA22"
kitty = "2BR"
wild = "7"
bids = ["call", "pass", "pass"]
moves = ["AA", "333(3)", "pass", "222(2)", "pass", "pass", "345(6)789TJQKA", "pass", "pass", "BR"]
"""
WILD = "[[hand]]".join((DATA / "wild-hands.toml").read_text().split("[[hand]]")[:3])
READERS = {
    "preset": (
        lambda path: Presets().load(str(path)),
        'extends = "european"\n' + full_text(preset().rules),
    ),
    "paytables": (read_paytables, PAYTABLES),
    "draft": (check_draft, PAYTABLES),
    "theme": (
        lambda path: load_theme(path.stem, path.parent),
        (shipped("themes") / "retro.toml").read_text(),
    ),
    "settings": (
        read_settings,
        tomli_w.dumps(
            nest(
                {
                    k: v
                    for k, v in values_of(Preferences()).items()
                    if k[:6] not in ("keys.s", "keys.t")
                }
            )
        ),
    ),
    "system by colour": (read_system, (shipped("config") / "systems" / "red-7.toml").read_text()),
    "system": (read_system, (shipped("config") / "systems" / "ko.toml").read_text()),
    "import": (lambda path: hands_to_import(path, path.read_bytes(), Presets()), REMEMBERED),
    "wild hands": (read_hands, WILD),
    "hands": (read_hands, (DATA / "export-1.toml").read_text()),
}


def survives(read, path):
    try:
        read(path)
    except CardhallError as error:
        return all(line and plain(line) == line for line in str(error).split("\n"))
    return True


@pytest.mark.parametrize("kind", READERS)
@given(data=st.data())
def test_any_value_in_any_place(tmp_path, kind, data):
    read, sample = READERS[kind]
    document = tomllib.loads(sample)
    for _ in range(data.draw(st.integers(1, 3))):
        found = places(document)
        table, key = found[data.draw(st.integers(0, len(found) - 1))]
        if data.draw(st.integers(0, 5)) or len(found) < 5:
            table[key] = data.draw(VALUES)
        else:
            del table[key]
    path = tmp_path / "file.toml"
    path.write_text(tomli_w.dumps(document), "utf-8")
    assert survives(read, path)


@pytest.mark.parametrize("kind", READERS)
@given(at=st.floats(0, 1), cut=st.integers(0, 40), noise=st.binary(max_size=6))
def test_any_damage_to_the_bytes(tmp_path, kind, at, cut, noise):
    read, sample = READERS[kind]
    content = sample.encode()
    start = int(at * len(content))
    path = tmp_path / "file.toml"
    path.write_bytes(content[:start] + noise + content[start + cut :])
    assert survives(read, path)


@pytest.mark.parametrize("kind", READERS)
def test_the_undamaged_samples_are_good(tmp_path, kind):
    read, sample = READERS[kind]
    (tmp_path / "file.toml").write_text(sample, "utf-8")
    read(tmp_path / "file.toml")
    assert len(places(tomllib.loads(sample))) > 15


@given(st.text("AaTtK01259shx♠♥, \n\ufe0f０BR", max_size=12) | st.text(max_size=5))
def test_cards_that_are_read_spell_back_the_same(text):
    with suppress(CardhallError):
        cards = parse_cards(text)
        assert parse_cards(format_cards(cards)) == cards


PACKABLE = st.sampled_from(WORDS) | st.integers(-3, 600) | st.booleans() | st.floats()
PACKED_FIELD = st.one_of(
    PACKABLE,
    st.binary(max_size=60),
    st.sampled_from(Presets().names()),
    st.lists(st.integers(-1, 20) | st.integers(0, 2**63), max_size=8),
    st.dictionaries(st.sampled_from(list(values_of(preset().rules))), PACKABLE, max_size=2),
    st.lists(st.dictionaries(st.sampled_from(["pairs", "x"]), PACKABLE), max_size=2),
)


@given(st.dictionaries(st.integers(0, 8), PACKED_FIELD, min_size=1, max_size=2))
def test_any_field_of_a_shared_line(changes):
    fields = dict(enumerate([*GOOD, None, 0, {}, [], []])) | changes
    assert survives(lambda line: read_line(line).play(), forged(*fields.values()))


@given(st.lists(st.text("3459TtJ2BRh10 ,小大王对３♠", max_size=8), min_size=2, max_size=2))
def test_any_hands_to_solve(run, hands):
    result = run("solve", "--limit", 2000, "--", *hands)
    assert result.exit_code in (0, 1, 2) and result.output.strip()


WILD_LEAD = played(with_sevens_wild("333457789TJQK2222"), "bid 3")


@given(st.text("33457TtK2BR10sh()（） ,-对", max_size=9))
def test_any_play_with_wild_cards_is_refused_or_reads_back(typed):
    for move in (typed, *moves_meant(typed, WILD_LEAD.view(0))):
        if reason := WILD_LEAD.refusal(move):
            assert plain(str(reason)) == str(reason)
        else:
            assert not WILD_LEAD.refusal(move_of(play_in(move, "7")))


STEPS = st.lists(st.builds("{}:{}".format, st.integers(-260, 260), st.integers(-1, 1100)))


@given(STEPS.map(",".join) | st.text("0129:=,;+-− \n\x1b２٣²", max_size=12) | st.text(max_size=5))
def test_a_ramp_spells_back_the_same_or_is_shown_a_good_one(text):
    try:
        ramp = read_ramp(text)
    except CardhallError as error:
        assert "2:2,3:4" in str(error) and plain(str(error)) == str(error)
    else:
        assert read_ramp(str(ramp)) == ramp
