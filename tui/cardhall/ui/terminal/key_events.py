"""Turns what a terminal has sent into Textual's events, alike here and over SSH.

Textual's parser types out the characters of a sequence that it does not know, and they might play
a hand. So it is only given whole sequences, and the two protocols that spell a key by its code
point are read here.
"""

import re

from textual import events
from textual._xterm_parser import XTermParser
from textual.keys import Keys
from textual.message import Message

from cardhall.core.errors import plain
from cardhall.ui.terminal.key_splitter import LONGEST_SEQUENCE, Press

# Reading a key leaves no state, and Textual's cache of keys would keep a player's parser alive.
_PARSER = XTermParser()
_LONGEST_FOR_TEXTUAL = 32

# https://sw.kovidgoyal.net/kitty/keyboard-protocol/
_KITTY = re.compile(
    r"\x1b\[(?P<code>\d+)(?::(?P<shifted>\d*)(?::(?P<base>\d*))?)?"
    r"(?:;(?P<modifiers>\d*)(?:;(?P<text>[\d:]*))?)?u"
)
# xterm's modifyOtherKeys.
_XTERM = re.compile(r"\x1b\[27;(?P<modifiers>\d+);(?P<code>\d+)~")
_EVENT_TYPE = re.compile(r"^(\x1b\[[\d:]*;\d*):([123])(?!\d)")
_RELEASED = "3"
_MODIFIERS = {"alt": 2, "ctrl": 4, "hyper": 16, "meta": 32, "shift": 1, "super": 8}
# kitty's codes for the keypad, and what a terminal without the protocol sends for those keys.
_KEYPAD = dict(
    enumerate(
        [*"0123456789./*-+\r=,", *(f"\x1b[{end}" for end in "D C A B 5~ 6~ H F 2~ 3~".split())],  # noqa: SIM905
        57399,
    )
)


def events_of(press: Press, mouse: XTermParser) -> list[Message]:
    """What is not understood is dropped. `mouse` remembers where this terminal's pointer was."""
    text = press.text
    if press.pasted:
        return [events.Paste(text)]
    if text.startswith("\x1b[<"):
        event = len(text) <= _LONGEST_FOR_TEXTUAL and mouse.parse_mouse_code(text)
        return [event] if event else []
    try:
        return [*_keys(text)] if len(text) <= LONGEST_SEQUENCE else []
    except (ValueError, OverflowError):
        return []


def _keys(text: str) -> list[events.Key]:
    if found := _EVENT_TYPE.match(text):
        return [] if found[2] == _RELEASED else _keys(found[1] + text[found.end() :])
    if found := _KITTY.fullmatch(text) or _XTERM.fullmatch(text):
        return _coded_keys(**{name: part for name, part in found.groupdict().items() if part})
    keys = _usual_keys(text)
    if keys or len(text) != 2:
        return keys
    if text[1].isalpha():
        return list(_PARSER._sequence_to_key_events(text[1], alt=True))
    return [events.Key(f"alt+{key.key}", None) for key in _usual_keys(text[1])]


def _usual_keys(text: str) -> list[events.Key]:
    keys = _PARSER._sequence_to_key_events(text) if len(text) <= _LONGEST_FOR_TEXTUAL else ()
    return [key for key in keys if key.key != Keys.Ignore]


def _coded_keys(
    code: str, shifted: str = "", base: str = "", modifiers: str = "1", text: str = ""
) -> list[events.Key]:
    held = [name for name, bit in _MODIFIERS.items() if max(int(modifiers) - 1, 0) & bit]
    if text and set(held) <= {"alt", "shift"}:
        typed = plain("".join(chr(int(number)) for number in text.split(":")))
        return [key for character in typed for key in _usual_keys(character)]
    key = _KEYPAD.get(int(code)) or chr(int(code))
    if not (key.isprintable() or key[0] in "\x1b\r\t\x7f"):
        # Shift itself, a media key and the like.
        return []
    if not held:
        return _usual_keys(key)
    if held == ["shift"] and key.isprintable():
        return _usual_keys(chr(int(shifted)) if shifted else key.upper())
    if not key.isascii():
        key = chr(int(base)) if base else latin_letter(key)
    usual = _usual_keys(key.lower() if len(key) == 1 else key)
    return [events.Key("+".join([*held, event.key]), None) for event in usual]


_LATIN = "qwertyuiopasdfghjklzxcvbnm"
# What each usual layout has on those keys, in that order. A space is a key with no letter.
_LAYOUTS = (
    "йцукенгшщзфывапролдячсмить",  # Russian
    "           і              ",  # Ukrainian, where it differs
    "љњ              ј   џ     ",  # Serbian and Macedonian, in the letters that Russian lacks
    " ςερτυθιοπασδφγηξκλζχψωβνμ",  # Greek
    "  קראטוןםפשדגכעיחלךזסבהנמצ",  # Hebrew
    "ضصثقفغعهخحشسيبلاتنمئءؤر ىة",  # Arabic
    "            ی      ظطز ذدپ",  # Persian, where it differs
    "ๆไำพะัีรนยฟหกดเ้่าสผปแอิืท",  # Thai
    "ქწერტყუიოპასდფგჰჯკლზხცვბნმ",  # Georgian
    "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ",  # Korean
)
_ON_THE_SAME_KEY = {
    letter: latin
    for layout in _LAYOUTS
    for letter, latin in zip(layout, _LATIN, strict=True)
    if letter != " "
}


def latin_letter(letter: str) -> str:
    """The Russian с gives c. A character that is on none of the layouts is given back."""
    return _ON_THE_SAME_KEY.get(letter.lower(), letter)
