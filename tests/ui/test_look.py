"""Themes, terminals that can do less, and music."""

import os
import re
import sys

import pytest
from rich.cells import cell_len

from cardhall.core.errors import CardhallError
from cardhall.ui import navigation as nav
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import wrap
from cardhall.ui.drawing.themes import contrast, ink_on, load_theme, theme_files
from tests.ui.driving import make_app, press, see, text

SHIPPED = ["felt", "four-colour", "high-contrast", "light", "midnight", "retro"]


def write_theme(home, content):
    home.themes.mkdir(parents=True, exist_ok=True)
    (home.themes / "mine.toml").write_text(content)


@pytest.mark.parametrize("name", SHIPPED)
def test_text_has_a_contrast_of_four_and_a_half(name):
    assert list(theme_files(None)) == SHIPPED
    t = load_theme(name)
    inks = t.text, t.muted, t.accent, t.good, t.bad
    pairs = [(ink, on) for ink in inks for on in (t.background, t.panel, Look(t).highlight)]
    pairs += [(t.felt_text, t.felt), (t.felt_print, t.felt)]
    pairs += [(ink, t.card_face) for ink in (t.spades, t.hearts, t.diamonds, t.clubs)]
    pairs += [(ink_on(face), face) for face in inks]
    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []


def test_in_256_colours_the_felt_is_still_green_and_the_panels_dark():
    theme = load_theme("felt").within_256()
    assert theme.card_face == "#ffffff"
    assert (theme.felt, theme.panel, theme.text) == ("#005f00", "#1c1c1c", "#e4e4e4")


def test_contrast_is_wcags():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#777777", "#ffffff") == pytest.approx(4.48, abs=0.01)


def test_a_theme_takes_names_and_hex_and_inherits_the_rest(home):
    write_theme(home, 'felt = "Lime Green"\ncard_back = "#00F"\ntext = "ABCDEF"')
    theme = load_theme("Mine", home.themes)
    assert (theme.felt, theme.card_back, theme.text) == ("#32cd32", "#0000ff", "#abcdef")
    assert theme.hearts == load_theme("felt").hearts


def test_errors_in_a_theme_read_like_those_in_a_preset(home):
    write_theme(home, 'felt = "gren"\ncard_bak = "red"')
    with pytest.raises(CardhallError) as error:
        load_theme("mine", home.themes)
    first, second = str(error.value).splitlines()
    assert 'mine.toml:1: felt: found "gren"; allowed: a hex colour' in first
    assert second.endswith('mine.toml:2: card_bak: unknown key; did you mean "card_back"?')


async def test_a_theme_is_reloaded_on_save_and_a_broken_one_is_not(home):
    write_theme(home, 'felt = "navy"')
    app = make_app(home, theme="mine")
    async with app.run_test(notifications=True) as pilot:
        write_theme(home, 'felt = "maroon"\nname = "Ruby"\nbackground = "#101010"')
        app.post_message(nav.OpenSettings())
        await see(pilot, "RUBY")
        write_theme(home, "felt = 3")
        await see(pilot, "found 3")
        assert app.look.theme.felt == "#800000"
        assert (app.theme, app.screen.styles.background.hex) == ("mine", "#101010")


@pytest.mark.parametrize("environ", [{"LANG": "C"}, {"LANG": "zh_CN.GBK"}, {"LC_ALL": "POSIX"}])
async def test_outside_utf8_every_screen_is_ascii(home, environ):
    app = make_app(home, cards="Ks Qd Jh Ac", environ=environ)
    async with app.run_test(size=(140, 45)) as pilot:
        for keys in (
            "enter c",
            "s escape",
            "h",
            "enter",
            "escape escape s",
            "escape end enter enter",
            "f1",
        ):
            await press(pilot, keys)
            assert text(app).isascii()
            assert "?" not in re.sub(r"\?,? (help|f1)", "", text(app))


@pytest.mark.parametrize(("environ", "most"), [({"NO_COLOR": "1"}, 0), ({"TERM": "linux"}, 16)])
async def test_a_terminal_gets_only_the_colours_that_it_has(home, environ, most):
    app = make_app(home, cards="Ks Qd Jh 7c", environ=environ)
    async with app.run_test() as pilot:
        await press(pilot, "enter")
        styles = [part.style for strip in app.screen._compositor.render_strips() for part in strip]
        colours = {c for style in styles if style for c in (style.color, style.bgcolor) if c}
        assert all(colour.number < most for colour in colours)
        assert ("[ h Hit ]" in text(app), "(   Double )" in text(app)) == (True, False)


@pytest.mark.parametrize("x", range(-2, 7))
def test_wide_characters_never_bend_a_line(x):
    canvas = Canvas(6, 1, "#000000")
    canvas.text(0, 0, "停牌牌", "#ffffff")
    canvas.text(x, 0, "要e\u0301", "#ffffff")
    assert cell_len(canvas.strip(0).text) == 6


def test_wrapping_breaks_chinese_anywhere_but_before_punctuation():
    assert wrap("庄家要牌。再来 again", 8) == ["庄家要", "牌。再来", "again"]


def alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


async def test_music_plays_mutes_and_stops_with_the_app(home, tmp_path, monkeypatch):
    player, song = tmp_path / "mpv", tmp_path / "song.ogg"
    player.write_text(
        f"#!{sys.executable}\nimport os, sys, time\n"
        "print(os.getpid(), file=open(sys.argv[-1], 'a'), flush=True)\ntime.sleep(60)"
    )
    player.chmod(0o755)
    song.touch()
    monkeypatch.setenv("PATH", str(tmp_path))

    async def started(times):
        while len(pids := song.read_text().split()) < times:
            await pilot.pause(0.05)
        return int(pids[-1])

    async with make_app(home, sound__music=str(song)).run_test() as pilot:
        first = await started(1)
        await press(pilot, "m")
        assert not alive(first)
        await press(pilot, "m")
        second = await started(2)
    assert not alive(second)


@pytest.mark.parametrize(
    ("file", "notice"), [("gone.ogg", "there is no file"), (__file__, "none of mpv")]
)
async def test_no_music_is_only_a_notice(home, monkeypatch, file, notice):
    monkeypatch.setenv("PATH", "")
    async with make_app(home, sound__music=file).run_test(notifications=True) as pilot:
        await see(pilot, notice)
