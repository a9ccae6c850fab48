"""What a game uses to declare its keys, settings and activities, in its `preferences.py`."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

Milliseconds = Annotated[int, Meta(ge=0, le=10_000, extra={"units": {"ms": 1, "s": 1000}})]

ARROWS = {"left", "right", "up", "down"}
JUMPS = {"home", "end", "pageup", "pagedown"}


class Action(NamedTuple):
    keys: str
    places: str
    """Where it works. Two actions may share a key only if they have no place in common."""


class Activity(NamedTuple):
    """A screen for learning a game, which the lobby and the palette list."""

    name: str
    """Its table under `activities` in `<game>_ui.toml`: `label`, `about` and search `words`."""
    opener: str
    """The "module:function" that makes the screen, from a session and an `OpenActivity`."""
    action: str = ""
    """One of the game's actions, which leads there from the lobby."""
    usual_preset: str = ""
    """For one that goes by a table's rules, when the table at hand is another game's.

    Such an activity is an aid, so it does not open over a table that allows none.
    """
    drills: bool = False
    """It drills the game's bad habits, and the situations that are due."""


class Controls(Struct, frozen=True):
    actions: Mapping[str, Action] = {}
    reserved: Mapping[str, set[str]] = {}
    """Each of the game's places, with the keys that its widgets read for themselves."""
    pace: type[Struct] = Struct
    aids: type[Struct] = Struct
    """The keys that the game adds to these two tables of settings.toml."""
    activities: tuple[Activity, ...] = ()
