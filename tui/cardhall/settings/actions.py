"""The one table of named actions. Keys, the footer, the help and the palette all point into it."""

import re
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct, defstruct

from cardhall.settings.folders import canonical

_NAMED = (
    "enter|space|tab|escape|backspace|delete|insert|left|right|up|down|home|end|pageup|pagedown"
)
_KEY = rf"(?:(?:ctrl|alt|shift)\+)*(?:[^\s,]|f[1-9]|f1[0-2]|{_NAMED})"
_SPELLINGS = {
    "esc": "escape",
    "return": "enter",
    "spacebar": "space",
    "del": "delete",
    "ins": "insert",
    "pgup": "pageup",
    "pgdn": "pagedown",
    "control": "ctrl",
    "option": "alt",
}


class Action(NamedTuple):
    keys: str
    places: str
    """Where it works. Two actions may share a key only if they have no place in common."""


ANYWHERE = "lobby blackjack doudizhu history replay drills form tables"
ACTIONS = {
    "help": Action("?, f1", ANYWHERE),
    "back": Action("escape", ANYWHERE),
    "menu": Action("ctrl+p", ANYWHERE),
    "mute": Action("m", ANYWHERE),
    "quit": Action("q", "lobby"),
    "history": Action("h", "lobby"),
    "drills": Action("d", "lobby"),
    "edit": Action("e", "lobby"),
    "settings": Action("s", "lobby"),
    "bots": Action("b", "lobby"),
    "tables": Action("t", "lobby"),
    "deal": Action("enter", "blackjack doudizhu drills"),
    "chat": Action("/", "blackjack doudizhu"),
    "hit": Action("h", "blackjack drills"),
    "stand": Action("s", "blackjack drills"),
    "double": Action("d", "blackjack drills"),
    "split": Action("p", "blackjack drills"),
    "surrender": Action("r", "blackjack drills"),
    "accept": Action("y, i, e", "blackjack"),
    "decline": Action("n", "blackjack"),
    "coach": Action("c", "blackjack"),
    "pass": Action("p", "doudizhu"),
    "hint": Action("h", "doudizhu"),
    "clear": Action("x, delete", "doudizhu"),
    "tracker": Action("c", "doudizhu"),
    "step_back": Action("left", "replay"),
    "step_on": Action("right", "replay"),
    "to_start": Action("home", "replay"),
    "to_end": Action("end", "replay"),
    "previous_hand": Action("[, pageup", "replay"),
    "next_hand": Action("], pagedown", "replay"),
    "autoplay": Action("space", "replay"),
    "speed": Action("s", "replay"),
    "reveal": Action("v", "replay"),
    "practise": Action("p", "replay"),
    "by_preset": Action("p", "history"),
    "by_result": Action("r", "history"),
    "by_date": Action("d", "history"),
    "by_move": Action("v", "history"),
    "totals": Action("s", "history"),
    "other_drill": Action("c", "drills"),
    "chart": Action("g", "drills"),
    "save": Action("ctrl+s, s", "form"),
    "open_table": Action("o", "tables"),
    "join_by_code": Action("c", "tables"),
    "watch": Action("w", "tables"),
    "leaders": Action("l", "tables"),
}

_CURSOR = {"up", "down", "home", "end", "pageup", "pagedown"}
# Keys that a place's widgets read for themselves: bets, cards and cursors.
RESERVED = {
    "blackjack": {*"0123456789", *_CURSOR, "left", "right", "backspace"},
    "doudizhu": {*"0123456789tjqkabr", "left", "right", "up", "down", "space", "backspace"},
    "drills": {*"-+=", "left", "right", "up", "down"},
    "form": {*_CURSOR, "enter", "left", "right", "space"},
    **{place: {*_CURSOR, "enter"} for place in ("lobby", "history", "tables")},
}


def read_keys(found: object) -> object:
    """Keys as the terminal names them, from "Control-N, PgUp" or a list."""
    if isinstance(found, list) and all(isinstance(key, str) for key in found):
        found = ",".join(found)
    if not isinstance(found, str):
        return found
    keys = []
    for key in canonical(found).replace(" ", "").split(","):
        *held, last = (_SPELLINGS.get(part, part) for part in re.split(r"(?<=\w)[+-](?=.)", key))
        keys.append("+".join([*sorted(held), last]))
    return ", ".join(dict.fromkeys(keys))


KeyList = Annotated[
    str,
    Meta(
        pattern=f"^{_KEY}(?:, {_KEY})*$",
        max_length=60,
        extra={"allowed": "files.allowed.key", "read": read_keys},
    ),
]
Keys: type[Struct] = defstruct(
    "Keys",
    [(name, KeyList, action.keys) for name, action in ACTIONS.items()],
    frozen=True,
    kw_only=True,
)
