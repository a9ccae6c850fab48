"""Every language says everything, and everything that the code asks for is there to say."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

import cardhall
from cardhall.core.games import GAMES, game_named
from cardhall.core.language import LANGUAGES, messages
from cardhall.core.language.catalogue import LOCALES
from cardhall.settings.actions import ACTIONS, action_label
from cardhall.settings.folders import shipped
from cardhall.settings.keys import keys_of
from cardhall.settings.preferences import Preferences
from cardhall.settings.presets import Presets
from cardhall.ui.screens.setting_fields import help_of, label_of

SOURCE = Path(cardhall.__file__).parent
TRANSLATIONS = [language for language in LANGUAGES if language != "en"]
# What takes a key, and at which place among its arguments.
SPEAKERS = {"Phrase": 0, "words": 0, "_words": 0, "both": 0, "heading": 0, "hint": 1}


def catalogue(language):
    return {
        f"{file.stem}.{key}": text
        for folder in LOCALES
        for file in (folder / language).glob("*.toml")
        for key, text in messages(language, file.stem).items()
    }


ENGLISH = catalogue("en")
TOPICS = {key.partition(".")[0] for key in ENGLISH}
TABLES = {key.rpartition(".")[0] for key in ENGLISH}
PRESETS = {f"presets.{n}.{key}" for n in Presets().built_in() for key in ("name", "description")}
WELL_KNOWN = (shipped("config") / "side_bets").glob("*.toml")
NAMES = {
    f"names.{part.name}"
    for found in (*Presets().load_all().values(), *map(Presets().load, map(str, WELL_KNOWN)))
    if found.rules.game == "blackjack"
    for part in (
        *found.rules.payout.bonuses,
        *(p for bet in found.rules.offered.values() for p in (bet, *bet.lines)),
    )
    if any(map(str.isalpha, part.name))
}


def assert_none(faults, what):
    if faults := sorted(faults):
        pytest.fail("\n".join([f"{what}:", *faults]), pytrace=False)


def general(key):
    """A `_one` form stands in for the message without that ending."""
    stem = key.removesuffix("_one")
    return stem if stem in ENGLISH else key


def placeholders(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}


def literal_text(text):
    """What is typed as it stands in any language: commands and flags."""
    return set(re.findall(r"`[^`]+`|--[a-z][a-z-]*", text))


def literals(node):
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def looks_like_a_key(text):
    found = re.fullmatch(r"(\w+)(\.[\w-]+)+", text)
    return found and found[1] in TOPICS and found[2] not in (".toml", ".db") and text not in TABLES


def keys_in(source):
    """What is handed to a speaker, and any other string that has the look of a key."""
    nodes = list(ast.walk(ast.parse(source)))
    fragments = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
    for node in nodes:
        if isinstance(node, ast.Call):
            place = SPEAKERS.get(getattr(node.func, "id", None) or getattr(node.func, "attr", None))
            if place is not None and place < len(node.args):
                yield from literals(node.args[place])
        elif node not in fragments:
            yield from filter(looks_like_a_key, literals(node))


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_no_message_is_missing(language):
    needed = {general(key) for key in ENGLISH} | PRESETS | NAMES
    said = {key for key, text in catalogue(language).items() if text}
    assert_none(needed - said, f"Missing from locales/{language}")


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_no_message_is_extra(language):
    allowed = {*ENGLISH, *PRESETS, *NAMES, *(f"short.{key}" for key in ENGLISH)}
    assert_none(catalogue(language).keys() - allowed, f"Only in {language}")


@pytest.mark.parametrize("language", TRANSLATIONS)
@pytest.mark.parametrize("parts", [placeholders, literal_text])
def test_a_translation_keeps(parts, language):
    faults = [
        f"{key}: {sorted(odd)}"
        for key, text in catalogue(language).items()
        if key in ENGLISH and (odd := parts(text) ^ parts(ENGLISH[key]))
        # Chinese names a kind of play without its length.
        if (language, key.rpartition(".")[0], odd) != ("zh", "doudizhu.kind", {("length", "")})
    ]
    assert_none(faults, f"In only one of en and {language}")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_singular_needs_nothing_more_than_its_plural(language):
    texts = catalogue(language)
    faults = [k for k in texts if placeholders(texts[k]) - placeholders(texts.get(general(k), ""))]
    assert_none(faults, "Has a placeholder that its plural lacks")


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_a_translation_says_that_it_is_model_written(language):
    files = [file for folder in LOCALES for file in (folder / language).glob("*.toml")]
    unmarked = [f.name for f in files if not re.match("#.*model-written", f.read_text("utf-8"))]
    assert_none(unmarked, "The first line does not say so")


def test_the_scan_finds_keys():
    source = """
Phrase("a.b" if c else "d.e"), self.look.words("f.g", name="h.i"), hint("j", "k.l")
Form("lobby.nothing"), words(f"lobby.won_{side}"), home / "settings.toml"
"""
    assert set(keys_in(source)) == {"a.b", "d.e", "f.g", "k.l", "lobby.nothing"}


def test_every_key_in_the_source_is_in_english():
    settings = keys_of(Preferences)
    unknown = {
        f"{file.relative_to(SOURCE)}: {key}"
        for file in SOURCE.rglob("*.py")
        for key in keys_in(file.read_text("utf-8"))
        if key not in ENGLISH and key not in settings
    }
    assert_none(unknown, "Missing from locales/en")


@pytest.mark.parametrize("game", GAMES)
def test_every_rule_has_a_label_and_help(game):
    needed = {f"{game}.title", f"{game}.special"}
    needed |= {f"{game}.move.{move}" for move in game_named(game).move_kinds}
    for name, key in keys_of(game_named(game).rules_type).items():
        if not key.single:
            needed |= {f"{game}.{part}.{name}" for part in ("keys", "labels")}
            needed.add(f"{game}_examples.{name}")
        elif table := name.rpartition(".")[0]:
            needed |= {f"{game}.labels.{name}", f"{game}.keys.{name}", f"{game}.tables.{table}"}
        else:
            needed |= {f"files.keys.{name}"} | (set() if name == "game" else {f"editor.{name}"})
    assert_none(needed - ENGLISH.keys(), "Missing from locales/en")


def test_every_setting_and_action_has_a_label_and_help():
    needed = {action_label(action).key for action in ACTIONS}
    for name, key in keys_of(Preferences).items():
        needed.add(f"settings.section.{name.rpartition('.')[0] or 'you'}")
        needed |= {label_of(key).key, help_of(key).key}
    assert_none(needed - ENGLISH.keys(), "Missing from locales/en")


def test_every_choice_in_a_form_has_a_word():
    forms = [Preferences, *(game_named(game).rules_type for game in GAMES)]
    keys = [key for form in forms for key in keys_of(form).values()]
    own = {key: labels for key in keys if (labels := (key.meta.extra or {}).get("labels"))}
    choices = {choice for key in keys if key not in own for choice in key.choices}
    needed = {f"form.value.{choice}" for choice in choices - set(GAMES) if choice[0].isalpha()}
    needed |= {f"{labels}.{choice}" for key, labels in own.items() for choice in key.choices}
    assert_none(needed - ENGLISH.keys(), "Missing from locales/en")
