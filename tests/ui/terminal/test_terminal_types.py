"""What TERM and its companions say, and the bytes that then come out."""

import re

import pytest
from rich.segment import Segment
from rich.style import Style
from textual.color import TRANSPARENT

from cardhall.settings.keys import values_of
from cardhall.ui.drawing.terminal_filter import TerminalFilter
from cardhall.ui.drawing.themes import load_theme, theme_files
from cardhall.ui.terminal.terminal_type import TRUE_COLOUR, colours_of, is_dumb
from tests.server.hosting import press, sit_down
from tests.terminal import ENTER

TERMS = {
    TRUE_COLOUR: "xterm-ghostty ghostty alacritty alacritty-direct foot foot-extra wezterm"
    " xterm-direct tmux-direct xterm-direct256 xterm-kitty iTerm2.app iTerm.app contour rio"
    " xterm-rio st st-256color konsole-256color vte-256color mintty ms-terminal",
    256: "xterm-256color screen-256color screen.xterm-256color tmux putty rxvt-unicode-256color",
    16: "xterm xterm-color linux screen ansi rxvt konsole-16color stv52 footle",
    0: "dumb vt100 vt102 vt220 vt320 xterm-mono linux-m",
}


@pytest.mark.parametrize("colours", TERMS)
def test_term_alone(colours):
    assert [term for term in TERMS[colours].split() if colours_of({"TERM": term}) != colours] == []


@pytest.mark.parametrize(
    ("variables", "colours"),
    [
        ("TERM=xterm COLORTERM=TrueColor", TRUE_COLOUR),
        ("TERM=xterm-256color TERM_PROGRAM=iTerm.app", TRUE_COLOUR),
        ("TERM=xterm-256color LC_TERMINAL=iTerm2", TRUE_COLOUR),
        ("TERM=xterm TERM_PROGRAM=vscode", TRUE_COLOUR),
        ("TERM=xterm-256color WT_SESSION=1", TRUE_COLOUR),
        ("TERM=xterm VTE_VERSION=7600", TRUE_COLOUR),
        ("TERM=xterm TERM_PROGRAM=Apple_Terminal", 256),
        ("TERM=screen TERM_PROGRAM=tmux", 256),
        ("TERM=screen-256color TERM_PROGRAM=WezTerm", 256),
        ("TERM=screen WT_SESSION=1", 16),
        ("TERM=foot NO_COLOR=1", 0),
    ],
)
def test_other_variables(variables, colours):
    assert colours_of(dict(pair.split("=") for pair in variables.split())) == colours


def colours_sent(terminal):
    codes = b";".join(re.findall(rb"\x1b\[([\d;]*)m", terminal.raw))
    depths = {b"2": TRUE_COLOUR, b"5": 256}
    return {depths[kind] for kind in re.findall(rb"(?:^|;)[34]8;([25]);", codes)[:1]} or {16}


def hidden_text(terminal):
    """Characters in the colour of their background, or in its other shade."""
    cells = [cell for row in terminal.screen.buffer.values() for cell in row.values()]
    return [c.data for c in cells if c.data.isalnum() and c.fg.removeprefix("bright") == c.bg]


@pytest.mark.parametrize(("term", "colours"), [("foot", TRUE_COLOUR), ("tmux", 256), ("linux", 16)])
def test_the_colours_that_are_sent_locally(start, term, colours):
    with start("play", "--theme", "felt", TERM=term, COLORTERM=None) as terminal:
        press(terminal, "", "Choose your bet", ENTER, "Round 1")
        assert (colours_sent(terminal), hidden_text(terminal)) == ({colours}, [])


def test_the_variables_that_are_passed_over_ssh(serve):
    variables = {"COLORTERM": "", "TERM_PROGRAM": "WezTerm", "LANG": "en_IN", "LANGUAGE": "de:en"}
    hall = serve()
    with hall.connect("ann", **variables) as terminal:
        sit_down(terminal)
        assert colours_sent(terminal) == {TRUE_COLOUR} and "╭" in terminal.text
    with hall.connect("bo", **variables | {"LANGUAGE": "zh_CN:zh"}) as terminal:
        assert terminal.wait_for("斗地主")


@pytest.mark.parametrize("name", theme_files(None))
def test_in_sixteen_colours_no_text_has_the_hue_of_its_background(name):
    colours = {colour for key, colour in values_of(load_theme(name)).items() if key != "name"}
    cells = [Segment("x", Style(color=ink, bgcolor=on)) for ink in colours for on in colours]
    shown = TerminalFilter(colours=16, ascii=False, letters=True).apply(cells, TRANSPARENT)
    pairs = {(cell.style.color.number, cell.style.bgcolor.number) for cell in shown}
    assert {(ink, on) for ink, on in pairs if ink % 8 == on % 8} <= {(8, 0)}


def test_which_terminals_are_dumb():
    terms = ["dumb", "DUMB", "dumb-emacs-ansi", "unknown", "emacs", "vt52", "vt100", "eterm", ""]
    assert [is_dumb({"TERM": term}) for term in terms] == [True] * 6 + [False] * 3


@pytest.mark.parametrize(("term", "words"), [("dumb", ["play"]), ("unknown", [])])
def test_a_dumb_terminal_is_pointed_to_plain_mode(start, term, words):
    with start(*words, TERM=term) as terminal:
        assert terminal.wait_for_exit() == 2
        assert b"--plain" in terminal.raw and b"\x1b" not in terminal.raw


def test_over_ssh_a_dumb_terminal_gets_a_line_that_it_can_show(serve):
    with serve().connect("ann", TERM="dumb", LANG="zh_CN.GBK") as terminal:
        assert terminal.wait_for_exit() == 2
        assert b"--plain" in terminal.raw and b"\x1b" not in terminal.raw and terminal.raw.isascii()
