"""Dou Dizhu's part of settings.toml. This is imported at every start, so it imports no engine."""

from msgspec import Struct

from cardhall.controls import ARROWS, Action, Milliseconds

ACTIONS = {
    "call": Action("y", "doudizhu"),
    "pass": Action("p", "doudizhu"),
    "hint": Action("h", "doudizhu"),
    "clear": Action("x, delete", "doudizhu"),
    "tracker": Action("c", "doudizhu"),
    "sort": Action("s", "doudizhu"),
    "plays": Action("l", "doudizhu"),
    "hand_over": Action("g", "doudizhu"),
    "review": Action("v", "doudizhu"),
}
# Each of the game's places, with the keys that choose cards there.
RESERVED = {"doudizhu": {*"0123456789tjqkabr", *ARROWS, "space", "backspace"}}


class Pace(Struct, frozen=True, kw_only=True):
    doudizhu_deal_ms: Milliseconds = 40
    bot_ms: Milliseconds = 1500


class Aids(Struct, frozen=True, kw_only=True):
    tracker: bool = False
    auto_pass: bool = True
    high_first: bool = False
