"""The language and the encoding that a locale asks for, and characters of uncertain width."""

import unicodedata

import pytest
from rich.cells import cell_len
from rich.segment import Segment
from textual.color import TRANSPARENT

from cardhall.core.language import is_utf8, language_of
from cardhall.ui.drawing.terminal_filter import TerminalFilter
from tests.core.test_catalogue import catalogue
from tests.server.hosting import UNPACED, press
from tests.terminal import ENTER


def variables(text):
    return dict(pair.split("=") for pair in text.split())


@pytest.mark.parametrize(
    ("environ", "language"),
    [
        ("LANGUAGE=zh_CN:zh LANG=en_US.UTF-8", "zh"),
        ("LANGUAGE=zh_CN:zh", "zh"),
        ("LANGUAGE=de::ja:zh LC_ALL=en_GB.UTF-8", "ja"),
        ("LANGUAGE=en_US:zh LANG=zh_CN.UTF-8", "en"),
        ("LANGUAGE=de:fr LANG=ja_JP.UTF-8", "ja"),
        ("LANGUAGE= LANG=zh-Hans", "zh"),
        ("LANGUAGE=ja LC_ALL=C LANG=ja_JP.UTF-8", "en"),
        ("LC_CTYPE=ja_JP.UTF-8 LANG=en_US.UTF-8", "en"),
        ("LANG=jam_JM", "en"),
        ("LANG=Japanese_Japan.932", "ja"),
    ],
)
def test_the_language(environ, language):
    assert language_of(variables(environ)) == language


def test_which_locales_are_utf8():
    utf8 = "en_IN hi_IN en_NG en_IL vi_VN fa_IR sr_RS@latin be_BY@latin es_CU de_DE.utf8 UTF-8"
    others = "C POSIX en_US de_DE@euro zh_CN ja_JP zh_CN.GBK ja_JP.SJIS he_IL en_IN.ISO-8859-1"
    assert [name for name in utf8.split() if not is_utf8({"LANG": name})] == []
    assert [name for name in others.split() if is_utf8({"LANG": name})] == []


@pytest.mark.parametrize(
    ("environ", "utf8"),
    [
        ("", True),
        ("LANG=C LC_CTYPE=C.UTF-8", True),
        ("LANG=en_US.UTF-8 LC_CTYPE=zh_CN.GBK", False),
        ("LC_CTYPE=UTF-8 LC_ALL=C", False),
        ("LANG=en_IN LC_MESSAGES=C LC_ALL=", True),
    ],
)
def test_the_variable_that_decides_the_encoding(environ, utf8):
    assert is_utf8(variables(environ)) == utf8


def test_another_encoding_gets_ascii_even_if_its_locale_is_not_installed(start):
    with start("play", LANG="zh_CN.GBK") as terminal:
        press(terminal, "", "Choose your bet", ENTER, "Round 1")
        assert terminal.raw.isascii()


def in_ascii_art(text):
    ascii_art = TerminalFilter(colours=256, ascii=True, letters=True)
    return ascii_art.apply([Segment(text)], TRANSPARENT)[0].text


def ambiguous(text):
    return {character for character in text if unicodedata.east_asian_width(character) == "A"}


def test_ascii_art_replaces_every_character_of_ambiguous_width_with_one_as_wide():
    characters = ambiguous(filter(str.isprintable, map(chr, range(0x20000))))
    assert len(characters) > 900
    assert [c for c in characters if not in_ascii_art(c).isascii()] == []
    assert [c for c in characters if len(in_ascii_art(c)) != cell_len(c)] == []
    assert in_ascii_art("“José” Søren · Иван × Σοφια…") == '"Jose" Soren - Ivan x Sofia.'


@pytest.mark.parametrize("language", ["en", "zh", "ja"])
def test_ascii_art_keeps_chinese_and_japanese_and_has_a_stand_in_for_all_else(language):
    for character in set("".join(catalogue(language).values())) - {"?"}:
        shown = in_ascii_art(character)
        assert shown == character if cell_len(character) == 2 else shown.isascii() and shown != "?"


def test_with_ascii_art_nothing_of_ambiguous_width_reaches_the_terminal(start, home):
    home.settings.write_text(f'name = "José"\n{UNPACED}[display]\nascii = "always"')
    with start("play", "--lang", "zh") as terminal:
        press(terminal, "", "庄家", "?", "目标", "\x1b", "庄家17", ENTER, "第 1 局")
        press(terminal, "\x10", "搜索", "é“”", 'e""')
        assert ambiguous(terminal.raw.decode()) == set()
