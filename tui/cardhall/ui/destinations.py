"""Where a player can go, apart from a table. The lobby and the palette both list these."""

from msgspec import Struct

from cardhall.core.games import GAMES, controls_of
from cardhall.core.language import Phrase
from cardhall.session.session import Session
from cardhall.settings.presets import Preset
from cardhall.store.archive import MISTAKES, Filter
from cardhall.ui import navigation as nav
from cardhall.ui.drawing.blocks import paragraph

PLACES = ("friends", "learn", "history")
ACTIVITY_ACTIONS = [a.action for game in GAMES for a in controls_of(game).activities if a.action]


class Destination(Struct, frozen=True):
    topic: str
    """The table of messages with its `label`, a line `about` it, and `words` to find it by."""
    request: nav.Request
    action: str = ""
    """That of the lobby which leads there too."""

    def says(self, part: str) -> Phrase:
        return Phrase(f"{self.topic}.{part}")


def destinations(session: Session, preset: Preset) -> dict[str, list[Destination]]:
    """By place. Those that need rules take the `preset`'s."""
    whose = "guest" if session.served else "host"
    inviting = nav.OpenReader(Phrase("places.invite.label"), [paragraph(f"places.invite.{whose}")])
    friends = [
        *(
            [Destination("places.tables", nav.OpenTables(preset), "tables")]
            if session.hall.shared
            else []
        ),
        Destination("places.invite", inviting),
        Destination("places.match", nav.OpenMatch(preset), "match"),
        *([Destination("places.devices", nav.OpenDevices())] if session.hall.devices else []),
    ]
    learn = [
        Destination("places.daily", nav.OpenDaily(), "daily"),
        *(
            Destination(
                f"{game}_ui.activities.{each.name}",
                nav.OpenActivity(game, each, preset),
                each.action,
            )
            for game in GAMES
            for each in controls_of(game).activities
        ),
    ]
    history = [
        Destination("places.hands", nav.OpenHistory(), "history"),
        Destination("places.latest", nav.OpenStoredHand()),
        Destination("places.mistakes", nav.OpenHistory(Filter(result=MISTAKES))),
        Destination("places.matches", nav.OpenHistory(then="matches")),
        Destination("places.line", nav.OpenHistory(then="open_line")),
    ]
    return dict(zip(PLACES, (friends, learn, history), strict=True))


def drills_for(preset: Preset, habit: Phrase | None = None) -> nav.OpenActivity | None:
    """Those of the preset's game, if it has any."""
    game = preset.rules.game
    found = (each for each in controls_of(game).activities if each.drills)
    return next((nav.OpenActivity(game, each, preset, habit) for each in found), None)
