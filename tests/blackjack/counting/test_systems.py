"""Counting systems' files, and the setting that names a ramp."""

import pytest

from cardhall.blackjack import counting
from cardhall.blackjack.counting.systems import HI_LO, load_system, read_system, system_files
from cardhall.core.cards import parse_cards
from cardhall.core.errors import CardhallError
from cardhall.settings.preferences import read_preferences
from tests.support import preset

TAGS = "tags = { A = -1, 2 = 1, 3 = 1, 4 = 1, 5 = 1, 6 = 1, 7 = 0, 8 = 0, 9 = 0, T = -1 }"


def test_the_built_in_systems():
    systems = {name: load_system(name) for name in system_files(None)}
    assert {"hi-lo", "ko", "hi-opt-2", "zen", "omega-2"} <= set(systems)
    assert systems["hi-lo"] == HI_LO
    assert [name for name, system in systems.items() if not system.balanced] == ["ko", "red-7"]
    # KO ends every shoe on +4.
    assert {systems["ko"].start_with(decks) + 4 * decks for decks in range(1, 9)} == {4}


def test_the_published_tags():
    """From https://lifesagambol.com/card-counting-systems.html, which gives a 7 its mean.

    An ace on the side is worth a ten's tag: https://www.qfit.com/blackjack-side-counts.htm
    """
    assert load_system("halves").tags == (-1, 0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1)
    red_7 = load_system("red-7")
    assert red_7.tags == (-1, 1, 1, 1, 1, 1, 0.5, 0, 0, -1)
    assert [red_7.tag(card) for card in parse_cards("7h 7d 7s 7c")] == [1, 1, 0, 0]
    for name in ("hi-opt-1", "hi-opt-2", "omega-2"):
        usual, with_aces = load_system(name), load_system(f"{name}-aces")
        assert (with_aces.tags, with_aces.ace_side_count) == (usual.tags, -usual.tags[-1])
        assert usual.for_bets == usual


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Wong Halves", "halves"),
        ("Hi-Opt II", "hi-opt-2"),
        ("HiOptI", "hi-opt-1"),
        ("Omega II", "omega-2"),
        ("Red Seven", "red-7"),
        ("Zen Count", "zen"),
        ("High-Low", "hi-lo"),
        ("Hi-Opt II with aces", "hi-opt-2-aces"),
        ("Omega II + ace side count", "omega-2-aces"),
    ],
)
def test_a_name_is_read_as_people_write_it(written, name):
    assert load_system(written) == load_system(name)


@pytest.mark.parametrize("half", ["0.5", '"+.5"', '"0,5"', '"½"', '"1/2"'])
def test_a_half_is_read_as_people_write_it(tmp_path, half):
    written = TAGS.replace("2 = 1", f"2 = {half}").replace("7 = 0", "7 = { Red = 1, BLACK = 0 }")
    (path := tmp_path / "mine.toml").write_text(written, "utf-8")
    assert [read_system(path).tag(card) for card in parse_cards("2s 7h 7c")] == [0.5, 1, 0]


def test_spare_aces_raise_the_count_for_bets_alone():
    rules, system = preset(shoe__decks=2).rules, load_system("hi-opt-2-aces")
    seen = parse_cards("A 2 3" + " 8 9" * 8 + " 4 T" * 8 + " 5 J" * 8 + " 7")
    assert (len(seen), counting.spare_aces(rules, seen)) == (52, 3)
    assert [counting.count(rules, seen, each) for each in (system, system.for_bets)] == [3, 9]


def test_an_unbalanced_system_has_no_side_count(tmp_path):
    text = system_files(None)["ko"].read_text() + "ace_side_count = 1"
    (path := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(CardhallError, match=r"ace_side_count: .* needs a balanced system"):
        read_system(path)


def test_your_own_takes_the_place_of_a_built_in_one(tmp_path):
    written = TAGS.replace("A", "ace").replace("T = -1", "10 = -1, J = -1, q = -1, K = -1")
    (tmp_path / "zen.toml").write_text(written)
    found = load_system("zen", tmp_path)
    assert (found.name, found.tags) == ("zen", HI_LO.tags)


def test_a_name_is_never_a_path(tmp_path):
    (tmp_path / "mine.toml").write_text(TAGS)
    (tmp_path / "systems").mkdir()
    with pytest.raises(CardhallError, match="there is no counting system"):
        load_system("../mine", tmp_path / "systems")


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("7 = 0", "7 = 0.3", "a whole number or a half"),
        ("7 = 0", "7 = { red = 1 }", "black"),
        ("7 = 0", "7 = 11", "from -10 to 10"),
        ("7 = 0, ", "", "there is no tag for 7"),
        ("7 = 0", "7 = 0, Z = 1", "this is not a card"),
        ("7 = 0", "7 = 0, K = 1", "T has another tag"),
        ("7 = 0", "7 = 1", "start = { 1 = 0, 2 = -4,"),
        (TAGS, "tags = [1, 2]", "this is a table"),
        (TAGS, 'name = "Mine"', "tags"),
    ],
)
def test_bad_tags_are_shown_good_ones(tmp_path, old, new, reason):
    (path := tmp_path / "mine.toml").write_text(TAGS.replace(old, new))
    with pytest.raises(CardhallError) as caught:
        read_system(path)
    assert all(part in str(caught.value) for part in ("mine.toml", reason, TAGS))


@pytest.mark.parametrize(
    ("tags", "reason"), [(TAGS, "remove start"), (TAGS.replace("7 = 0", "7 = 1"), "from 1 to 8")]
)
def test_a_start_is_for_unbalanced_tags_and_every_shoe(tmp_path, tags, reason):
    (path := tmp_path / "mine.toml").write_text(tags + "\nstart = { 6 = -20 }")
    with pytest.raises(CardhallError, match=reason):
        read_system(path)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("", "auto"),
        ('ramp = "2:2,3:4,4:8,5:12"', "auto"),
        ('ramp = "Auto"', "auto"),
        ('ramp = "1:1,2:2,3:4,4:8,5:12"', "1:1,2:2,3:4,4:8,5:12"),
        ('ramp = "-4:2, +4:12"', "-4:2,4:12"),
        ('ramp = "flat"', "flat"),
    ],
)
def test_hi_lo_s_ramp_in_the_settings_gives_way_to_the_system_s_own(tmp_path, written, read):
    (path := tmp_path / "settings.toml").write_text(f'[aids]\nsystem = "ko"\n{written}')
    found, fault = read_preferences(path)
    assert (found.aids.system, found.aids.ramp, fault) == ("ko", read, None)
