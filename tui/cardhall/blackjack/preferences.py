"""Blackjack's part of settings.toml. This is imported at every start, so it imports no engine."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from cardhall.core.controls import ARROWS, JUMPS, Action, Activity, Controls, Milliseconds

ACTIONS = {
    "drills": Action("d", "lobby"),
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
    "seat_left": Action("[", "blackjack"),
    "seat_right": Action("]", "blackjack"),
    "paytable": Action("t", "blackjack"),
    "show_chart": Action("g", "blackjack"),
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


def _read_ramp(found: object) -> object:
    from cardhall.blackjack.coach.ramp import HI_LO_RAMP, OWN_RAMP, tidy_ramp

    ramp = tidy_ramp(found) if isinstance(found, str) else found
    # Settings files may have Hi-Lo's written out as the default, whatever their system.
    return OWN_RAMP if ramp == HI_LO_RAMP else ramp


_Ramp = Annotated[str, Meta(max_length=400, extra={"read": _read_ramp, "usual": ("auto", "flat")})]


class Aids(Struct, frozen=True, kw_only=True):
    coach: Literal["off", "on-request", "always"] = "on-request"
    standard: Literal["chart", "count", "perfect"] = "chart"
    count: bool = False
    quiz: bool = False
    judge_bets: bool = False
    system: Annotated[str, Meta(max_length=60)] = "hi-lo"
    ramp: _Ramp = "auto"


_SCREEN, _USUAL = "cardhall.blackjack.screen", "vegas-strip"
ACTIVITIES = (
    Activity("course", f"{_SCREEN}.course.contents:open_course", "drills", _USUAL, drills=True),
    Activity("chart", f"{_SCREEN}.course.whole_chart:open_chart", usual_preset=_USUAL),
    Activity("lab", f"{_SCREEN}.lab:open_lab", usual_preset=_USUAL),
)
CONTROLS = Controls(ACTIONS, RESERVED, Pace, Aids, ACTIVITIES)
