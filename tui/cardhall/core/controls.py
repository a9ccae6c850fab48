"""What a game uses to declare its keys and its pace, in its `preferences.py`."""

from typing import Annotated, NamedTuple

from msgspec import Meta

Milliseconds = Annotated[int, Meta(ge=0, le=10_000, extra={"units": {"ms": 1, "s": 1000}})]

ARROWS = {"left", "right", "up", "down"}
JUMPS = {"home", "end", "pageup", "pagedown"}


class Action(NamedTuple):
    keys: str
    places: str
    """Where it works. Two actions may share a key only if they have no place in common."""
