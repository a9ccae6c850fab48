"""From a terminal's bytes to keys: other encodings, other layouts and the newer protocols."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual._xterm_parser import XTermParser

from cardhall.ui.terminal.key_events import events_of
from cardhall.ui.terminal.key_splitter import KeySplitter
from tests.server.hosting import press
from tests.terminal import ENTER, ESCAPE

COMMITTED = "我们来打斗地主吧"
COMMIT = f"\x1b[0;;{':'.join(str(ord(character)) for character in COMMITTED)}u"
NOT_UTF8 = [
    b"\xc4\xe3",  # GBK
    b"\xe9",  # Latin-1
    b"\xa4\xa2\xff\xfe\x80",
    b"\xe5\xa5",  # cut short
    b"\xed\xa0\x80",  # half of a surrogate pair
    b"\x1b[M \xc8\xc8",  # old-style mouse reports, far to the right
    b"\x1b[M \xc3\xa9",
    b"\x1b[M \xe9s",
]


def read(*packets):
    splitter, mouse = KeySplitter(), XTermParser()
    presses = [p for packet in packets for p in splitter.feed(packet)] + splitter.flush()
    events = [event for each in presses for event in events_of(each, mouse)]
    return [getattr(event, "key", None) or getattr(event, "text", "mouse") for event in events]


@pytest.mark.parametrize("bad", NOT_UTF8)
def test_bytes_that_are_not_utf8_are_dropped_and_the_next_key_is_not(bad):
    for data, key in (b"h", "h"), (b"\x1b[A", "up"), ("好".encode(), "好"), (b"\x1b", "escape"):
        assert read(bad + data) == [key]
        assert read(*(bytes([byte]) for byte in bad + data)) == [key]


def test_a_paste_keeps_what_is_utf8():
    assert read(b"\x1b[200~a\xc4\xe3b\xe9\x1b[201~h") == ["ab", "h"]


@pytest.mark.parametrize(
    ("sequence", "keys"),
    [
        (COMMIT, list(COMMITTED)),
        ("\x1b[97;2;65u", ["A"]),
        ("\x1b[104u\x1b[104;1:2u\x1b[104;1:3u", ["h", "h"]),
        ("\x1b[1;1:1A\x1b[1;1:3A", ["up"]),
        ("\x1b[47:63;2u", ["question_mark"]),
        ("\x1b[27u\x1b[13u\x1b[127u\x1b[9;2u", ["escape", "enter", "backspace", "shift+tab"]),
        ("\x1b[57400;129u\x1b[57414u\x1b[57419u", ["1", "enter", "up"]),
        ("\x1b[57441;2u\x1b[57358u", []),
        ("\x1b[120;7u\x1b[13;5u\x1b[1;3D", ["alt+ctrl+x", "ctrl+enter", "alt+left"]),
        ("\x1b[1081;5u\x1b[1103;5u", ["ctrl+q", "ctrl+z"]),
        ("\x1b[106::99;5u", ["ctrl+j"]),
        ("\x1b[27;2;72~\x1b[27;5;112~", ["H", "ctrl+p"]),
        ("\x1b\r\x1bx", ["alt+enter", "alt+x"]),
        ("\x1b[2$h", ["h"]),
        ("\x1b[99999999999u\x1b[0;;55296u\x1b[0;;:u\x1b[?1;2c\x1b[?31u", []),
    ],
)
def test_a_sequence_is_the_keys_that_it_names(sequence, keys):
    data = sequence.encode()
    assert read(data) == read(*(bytes([byte]) for byte in data)) == keys


@pytest.mark.parametrize(
    "code", ["99;5u", "99;69u", "99;133:1u", "27;5;99~", "27;5;67~", "27;5;1089~", "1098::99;5u"]
)
def test_ctrl_c_in_every_protocol(code):
    assert read(f"\x1b[{code}".encode()) == ["ctrl+c"]


@pytest.mark.parametrize("letter", "сСψבؤزแცㅊ")
def test_ctrl_c_on_other_layouts(letter):
    assert read(f"\x1b[{ord(letter)};5u".encode()) == ["ctrl+c"]


@given(st.lists(st.binary(max_size=6) | st.from_regex(rb"\A\x1b\[[0-9;:<]{0,14}[u~MA]\Z")))
def test_ctrl_c_gets_through_after_any_bytes(packets):
    assert read(*packets, b"\x1b[201~\x03")[-1] == "ctrl+c"


def type_in_other_ways(terminal):
    terminal.wait_for("enter play")
    terminal.send(b"".join(NOT_UTF8))
    press(terminal, "\x1b[1079;5u", "Search for")
    terminal.send(b"\x1b[200~\xc4\xe3zz\x1b[201~")
    press(terminal, COMMIT, "zz" + COMMITTED, ESCAPE, "enter play")
    terminal.send("\x1b[1089;5u")
    assert (terminal.wait_for_exit(), terminal.restored) == (0, True)


def test_keys_typed_ahead_go_to_the_window_that_the_first_one_opens(start):
    with start("play") as terminal:
        press(terminal, "", "Choose your bet", "\x10history" + ENTER, "Cardhall · History")


def test_over_ssh(serve):
    with serve().connect("ann") as terminal:
        type_in_other_ways(terminal)


def test_locally_even_with_the_kitty_protocol_turned_off(start):
    with start(TEXTUAL_DISABLE_KITTY_KEY="1") as terminal:
        type_in_other_ways(terminal)
        assert b"\x1b[>" not in terminal.raw


def test_what_is_asked_of_the_terminal_and_what_it_reports(start):
    with start("play") as terminal:
        terminal.wait_for("Choose your bet")
        assert terminal.raw.count(b"\x1b[>") == terminal.raw.count(b"\x1b[>5u") == 1
        terminal.send("\x1b[O\x1b[I\x1b[?2026;2$y" + ENTER)
        terminal.wait_until(lambda: b"\x1b[?2026h" in terminal.raw)
        press(terminal, "\x1b[48;10;30;100;300t", "Cardhall needs")
