"""Blackjack's part of settings.toml. This is imported at every start, so it imports no engine."""

from typing import Literal

from msgspec import Struct

from cardhall.controls import ARROWS, JUMPS, Action, Milliseconds

ACTIONS = {
    "hit": Action("h", "blackjack drills"),
    "stand": Action("s", "blackjack drills"),
    "double": Action("d", "blackjack drills"),
    "split": Action("p", "blackjack drills"),
    "surrender": Action("r", "blackjack drills"),
    "accept": Action("y, i, e", "blackjack"),
    "decline": Action("n", "blackjack"),
    "coach": Action("c", "blackjack"),
    "add_spot": Action("+, =", "blackjack"),
    "drop_spot": Action("-", "blackjack"),
    "next_bet": Action("b", "blackjack"),
    "paytable": Action("t", "blackjack"),
    "other_drill": Action("c", "drills"),
    "chart": Action("g", "drills"),
}
# Each of the game's places, with the keys that choose a bet or a count there.
RESERVED = {
    "blackjack": {*"0123456789", *ARROWS, *JUMPS, "backspace"},
    "drills": {*"-+=", *ARROWS},
}


class Pace(Struct, frozen=True, kw_only=True):
    deal_ms: Milliseconds = 100


class Aids(Struct, frozen=True, kw_only=True):
    coach: Literal["off", "on-request", "always"] = "on-request"
    standard: Literal["chart", "perfect"] = "chart"
    count: bool = False
