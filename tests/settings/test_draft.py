"""The editor's document, without its screen."""

import pytest
from msgspec.structs import replace

from cardhall.core.errors import CardhallError
from cardhall.core.language import LANGUAGES, Words
from cardhall.settings.draft import Draft
from cardhall.settings.keys import keys_of
from cardhall.settings.presets import Presets
from tests.support import preset, save

KEYS = keys_of(type(preset().rules))


@pytest.fixture
def opened(home):
    def open_(name, text=None, **options):
        presets = Presets(home.presets, **options)
        if text is not None:
            save(home.presets / f"{name}.toml", text)
        return Draft.open(presets, presets.broken(name))

    return open_


@pytest.mark.parametrize("name", Presets.built_in())
def test_a_built_in_preset_is_saved_as_a_new_one_with_its_comments(opened, name):
    draft, now = opened(name)
    assert (draft.file, now.text) == (None, Presets.built_in()[name].read_text("utf-8"))
    saved = draft.save_as("My copy", now.text)
    assert saved.rules == replace(preset(name).rules, name="My copy", description="")
    assert saved.files[0].read_text("utf-8").count("#") == now.text.count("#")
    with pytest.raises(CardhallError, match="exists already"):
        draft.save_as("my copy", now.text)


def test_the_form_changes_one_line_and_a_change_taken_back_none(opened):
    draft, now = opened("downtown")
    changed = draft.check(now.text, {"dealer.soft_17": "stand", "shoe.decks": 6})
    assert changed.text == now.text.replace('"hit"', '"stand"')


def test_each_fault_has_its_line_and_the_good_keys_still_count(opened):
    _, now = opened("mine", '[shoe]\ndecks = 2\npenetration = 7\n[player]\nsurender = "late"')
    assert [(line, str(why)[:16]) for line, why in now.faults] == [
        (3, "shoe.penetration"),
        (5, "player.surender:"),
    ]
    assert now.rules.shoe.decks == 2
    _, now = opened("mine", "\n\nname = Friday")
    assert (now.rules, now.faults[0].line) == (None, 3)


@pytest.mark.parametrize("paths", [True, False])
@pytest.mark.parametrize("extends", ["{secret}", "../secret.toml", "../secret"])
def test_a_typed_path_is_never_followed(opened, home, paths, extends):
    secret = save(home.config / "secret.toml", "hunter2")
    save(home.config / "secret", "hunter2")
    draft, _ = opened("mine", "", paths=paths)
    text = f"extends = '{extends.format(secret=secret)}'"
    ((line, reason),) = draft.check(text).faults
    assert (line, "no preset" in str(reason), "hunter2" in str(reason)) == (1, True, False)
    with pytest.raises(CardhallError, match="no preset"):
        draft.save_as("other", text)


def test_a_file_keeps_the_path_that_it_extends_even_in_a_copy(home, tmp_path):
    save(tmp_path / "base.toml", "shoe.decks = 3")
    presets, path = Presets(home.presets), save(tmp_path / "far.toml", 'extends = "base.toml"')
    draft, now = Draft.open(presets, presets.load(str(path)))
    assert draft.save_as("near", now.text).rules.shoe.decks == now.rules.shoe.decks == 3


def test_another_players_preset_comes_without_its_text(home, tmp_path):
    save(tmp_path / "ann" / "hers.toml", "# private\nshoe.decks = 3")
    hers = Presets(tmp_path / "ann").load("hers")
    draft, now = Draft.open(Presets(home.presets, paths=False), hers)
    assert (draft.file, "private" in now.text, now.rules) == (None, False, hers.rules)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_examples_are_sound_and_can_be_added_twice(opened, language):
    draft, now = opened("vegas-strip")
    for key in ("side_bets", "side_bets", "payout.bonuses", "payout.bonuses"):
        now, line = draft.reveal(now, KEYS[key], "", Words(language))
        assert key.rpartition(".")[2] in now.text.splitlines()[line - 1]
    assert (now.faults, len(now.rules.offered), len(now.rules.payout.bonuses)) == ([], 2, 1)


@pytest.mark.parametrize(
    ("base", "key", "entry"),
    [("downtown", "side_bets", "poker"), ("spanish-21", "payout.bonuses", "")],
)
def test_what_is_inherited_is_written_out_to_be_edited(opened, base, key, entry):
    draft, before = opened("mine", f'extends = "{base}"')
    now, _ = draft.reveal(before, KEYS[key], entry, Words())
    assert (now.rules, '\n  { name = "S' in now.text) == (before.rules, True)


def test_a_list_with_a_bad_line_is_shown_and_not_replaced_by_the_example(opened):
    draft, before = opened("mine", '[payout]\nbonuses = [\n{ name = "Mine", pays = "x" }]')
    assert draft.reveal(before, KEYS["payout.bonuses"], "", Words()) == (before, 3)


def test_saving_keeps_the_encoding_and_never_writes_over_a_change_made_elsewhere(opened):
    draft, _ = opened("mine", "# é\r\n".encode("utf-16"))
    now = draft.check("# é\nshoe.decks = 2\n")
    draft.save_over(now, typed=True)
    assert draft.file.read_bytes() == "# é\r\nshoe.decks = 2\r\n".encode("utf-16")
    with pytest.raises(CardhallError, match="changed elsewhere"):
        draft.save_over(draft.check("shoe.decks = 3"), typed=True)
    draft.file.unlink()
    assert draft.save_over(now, typed=True)[0].rules.shoe.decks == 2
