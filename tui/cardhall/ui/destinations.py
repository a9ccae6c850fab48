"""Where a player can go, apart from a table. The lobby and the palette both list these."""

from msgspec import Struct

from cardhall.core.language import Phrase
from cardhall.session.session import Session
from cardhall.settings.presets import Preset
from cardhall.store.archive import MISTAKES, Filter
from cardhall.ui import navigation as nav
from cardhall.ui.drawing.blocks import paragraph

PLACES = ("friends", "learn", "history")


class Destination(Struct, frozen=True):
    name: str
    """Its part of `places.toml`: a `label`, a line `about` it, and `words` to find it by."""
    request: nav.Request
    action: str = ""
    """That of the lobby which leads there too."""

    def says(self, part: str) -> Phrase:
        return Phrase(f"places.{self.name}.{part}")


def destinations(session: Session, preset: Preset) -> dict[str, list[Destination]]:
    """By place. Those that need rules take the `preset`'s."""
    whose = "guest" if session.served else "host"
    inviting = nav.OpenReader(Phrase("places.invite.label"), [paragraph(f"places.invite.{whose}")])
    friends = [
        *([Destination("tables", nav.OpenTables(preset), "tables")] if session.hall.shared else []),
        Destination("invite", inviting),
        Destination("match", nav.OpenMatch(preset), "match"),
        *([Destination("devices", nav.OpenDevices())] if session.hall.devices else []),
    ]
    learn = [
        Destination("daily", nav.OpenDaily(), "daily"),
        Destination("course", nav.OpenDrills(preset), "drills"),
        Destination("chart", nav.OpenChart(preset)),
        Destination("lab", nav.OpenLab(preset)),
        Destination("puzzles", nav.OpenPuzzles(), "puzzles"),
    ]
    history = [
        Destination("hands", nav.OpenHistory(), "history"),
        Destination("latest", nav.OpenStoredHand()),
        Destination("mistakes", nav.OpenHistory(Filter(result=MISTAKES))),
        Destination("matches", nav.OpenHistory(then="matches")),
        Destination("line", nav.OpenHistory(then="open_line")),
    ]
    return dict(zip(PLACES, (friends, learn, history), strict=True))
