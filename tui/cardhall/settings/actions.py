"""Every named action, the games' included. Keys, the footer, the help and the palette use it."""

import re
from typing import Annotated

from msgspec import Meta, Struct, defstruct

from cardhall.core.controls import ARROWS, JUMPS, Action
from cardhall.core.games import GAMES, controls_of
from cardhall.core.language import Phrase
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

_GAMES = [controls_of(game) for game in GAMES]
_GAME_ACTIONS = {name: action for game in _GAMES for name, action in game.actions.items()}
_GAME_PLACES = " ".join({*GAMES, *(place for game in _GAMES for place in game.reserved)})

ANYWHERE = f"lobby daily history replay entry leaks form tables standings {_GAME_PLACES}"
ACTIONS: dict[str, Action] = {
    "help": Action("?, f1", ANYWHERE),
    "back": Action("escape", ANYWHERE),
    "menu": Action("ctrl+p", ANYWHERE),
    "mute": Action("m", ANYWHERE),
    "answer_call": Action("ctrl+g", ANYWHERE),
    "quit": Action("q", "lobby"),
    "previous_place": Action("left", "lobby"),
    "next_place": Action("right", "lobby"),
    "history": Action("h", "lobby"),
    **{name: action for name, action in _GAME_ACTIONS.items() if action.places == "lobby"},
    "edit": Action("e", "lobby"),
    "settings": Action("s", "lobby"),
    "bots": Action("b", "lobby"),
    "tables": Action("t", "lobby"),
    "lobby_chat": Action("/", "lobby"),
    "match": Action("n", "lobby"),
    "daily": Action("y", "lobby"),
    "rename": Action("r", "lobby"),
    "delete": Action("x, delete", "lobby"),
    "afresh": Action("ctrl+r", f"lobby {' '.join(GAMES)}"),
    "deal": Action("enter", _GAME_PLACES),
    "chat": Action("/", " ".join(GAMES)),
    "table_options": Action("o", " ".join(GAMES)),
    "pause_table": Action("z", " ".join(GAMES)),
    "after_match": Action("u", " ".join(GAMES)),
    "look_at_hand": Action("f", " ".join(GAMES)),
    "last_mistake": Action("w", " ".join(GAMES)),
    **_GAME_ACTIONS,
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
    "share": Action("x", "replay"),
    "show_hand": Action("w", "replay"),
    "what_if": Action("t", "replay"),
    "solve": Action("e", "replay"),
    "keep": Action("k", "replay"),
    "note": Action("a", "history replay"),
    "star": Action("f, *", "history replay"),
    "find": Action("/", "history"),
    "enter_hand": Action("e", "history"),
    "delete_hand": Action("x, delete", "history"),
    "take_back": Action("backspace, u", "entry"),
    "entry_bet": Action("w", "entry"),
    "open_line": Action("o", "history"),
    "download": Action("ctrl+s", "history"),
    "habits": Action("b", "history"),
    "by_preset": Action("p", "history"),
    "by_result": Action("r", "history"),
    "by_date": Action("d", "history"),
    "by_move": Action("v", "history"),
    "totals": Action("s", "history"),
    "matches": Action("n", "history"),
    "save": Action("ctrl+s, s", "form"),
    "open_table": Action("o", "tables"),
    "join_by_code": Action("c", "tables"),
    "watch": Action("w", "tables"),
    "leaders": Action("l", "tables"),
    "standings": Action("s", "tables"),
}

_LIST = {"up", "down", *JUMPS, "enter"}
# Keys that a place's widgets read for themselves.
RESERVED: dict[str, set[str]] = {
    **dict.fromkeys(("lobby", "daily", "history", "leaks", "tables"), _LIST),
    "entry": {*"0123456789tjqkabrx", "enter", "space"},
    "form": {*_LIST, *ARROWS, "space"},
    "standings": {*_LIST, *ARROWS, "space"},
    **{place: keys for game in _GAMES for place, keys in game.reserved.items()},
}


def action_label(name: str) -> Phrase:
    """A game's actions have their words in the game's own part of the catalogue."""
    games = (f"{game}_ui." for game in GAMES if name in controls_of(game).actions)
    return Phrase(f"{next(games, '')}actions.{name}")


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
