import pytest

from cardhall.core.language import Phrase, Words, language_of
from cardhall.settings.presets import Presets


@pytest.mark.parametrize(
    ("environ", "language"),
    [
        ({}, "en"),
        ({"LANG": "C"}, "en"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
        ({"LANG": "zh_CN.UTF-8"}, "zh"),
        ({"LANG": "ja_JP.UTF-8"}, "ja"),
        ({"LANG": "zh_CN.UTF-8", "LC_MESSAGES": "ja_JP.UTF-8"}, "ja"),
        ({"LC_MESSAGES": "ja_JP.UTF-8", "LC_ALL": "C.UTF-8"}, "en"),
        ({"LANG": "ja_JP.UTF-8", "LC_ALL": ""}, "ja"),
    ],
)
def test_the_locale_names_a_language(environ, language):
    assert language_of(environ) == language


@pytest.mark.parametrize(
    ("words", "hit"),
    [
        (Words("zh", "en"), "要牌 (Hit)"),
        (Words("en", "ja"), "Hit (ヒット)"),
        (Words("ja"), "ヒット"),
        (Words("zh", "zh"), "要牌"),
    ],
)
def test_two_languages_at_once(words, hit):
    assert words.both("blackjack.move.hit") == hit


def test_a_word_that_two_languages_share_is_said_once():
    assert Words("zh", "ja").both("doudizhu_ui.landlord") == "地主"


def test_a_phrase_within_a_phrase_is_in_the_same_language():
    phrase = Phrase("drills.correct", best=Phrase("blackjack.move.stand"))
    assert Words("zh", "en").both(phrase) == "✓ 正确：停牌 (✓ Right: Stand)"


@pytest.mark.parametrize(
    ("language", "one", "two"), [("en", "1 card", "2 cards"), ("ja", "1枚", "2枚")]
)
def test_a_singular_is_used_only_where_the_language_has_one(language, one, two):
    assert [Words(language)("doudizhu_ui.cards", count=count) for count in (1, 2)] == [one, two]


def test_braces_in_a_value_stay_text():
    assert Words("zh")("doudizhu_ui.call.bomb", name="{name}") == "{name}：炸弹！"


def test_only_a_built_in_preset_has_its_name_translated(tmp_path):
    (tmp_path / "classic.toml").write_text('name = "Mine"')
    assert Presets().load("classic").text("name", Words("zh")) == "经典"
    assert Presets(tmp_path).load("classic").text("name", Words("zh")) == "Mine"
