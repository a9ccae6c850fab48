"""Dou Dizhu's part of settings.toml. This is imported at every start, so it imports no engine."""

from msgspec import Struct

from cardhall.core.controls import ARROWS, Action, Activity, Controls, Milliseconds

ACTIONS = {
    "puzzles": Action("p", "lobby"),
    "call": Action("y", "doudizhu"),
    "pass": Action("p", "doudizhu puzzles"),
    "hint": Action("h", "doudizhu puzzles"),
    "clear": Action("x, delete", "doudizhu puzzles"),
    "read_as": Action("e", "doudizhu"),
    "tracker": Action("c", "doudizhu"),
    "sort": Action("s", "doudizhu puzzles"),
    "plays": Action("l", "doudizhu"),
    "hand_over": Action("g", "doudizhu"),
    "review": Action("v", "doudizhu"),
    "undo": Action("u", "puzzles"),
    "where_lost": Action("w", "puzzles"),
    "again": Action("z", "puzzles"),
    "choose_puzzle": Action("l", "puzzles"),
    "previous_puzzle": Action("[, pageup", "puzzles"),
    "next_puzzle": Action("], pagedown", "puzzles"),
}
# Each of the game's places, with the keys that choose cards there.
RESERVED = {
    place: {*"0123456789tjqkabr", *ARROWS, "space", "backspace"}
    for place in ("doudizhu", "puzzles")
}


class Pace(Struct, frozen=True, kw_only=True):
    doudizhu_deal_ms: Milliseconds = 40
    bot_ms: Milliseconds = 1500


class Aids(Struct, frozen=True, kw_only=True):
    tracker: bool = False
    auto_pass: bool = True
    high_first: bool = False


PUZZLES = Activity("puzzles", "cardhall.doudizhu.screen.puzzles:open_puzzles", "puzzles")
CONTROLS = Controls(ACTIONS, RESERVED, Pace, Aids, (PUZZLES,))
