"""Where a player can go, apart from a table. The lobby and the palette both list these."""

from msgspec import Struct

from cardhall.core.games import GAMES, controls_of
from cardhall.core.language import Phrase
from cardhall.protocol import messages as to
from cardhall.protocol.presence import TableListing
from cardhall.session.session import Session
from cardhall.settings.presets import Preset
from cardhall.store.archive import MISTAKES, Filter
from cardhall.ui import navigation as nav
from cardhall.ui.drawing.blocks import paragraph

TABLES_LISTED = 4
PLACES = ("friends", "learn", "history")
ACTIVITY_ACTIONS = [a.action for game in GAMES for a in controls_of(game).activities if a.action]


class Destination(Struct, frozen=True):
    topic: str
    """The table of messages with its `label`, a line `about` it, and `words` to find it by."""
    request: nav.Request
    action: str = ""
    """That of the lobby which leads there too."""
    values: dict[str, object] = {}

    def says(self, part: str) -> Phrase:
        return Phrase(f"{self.topic}.{part}", **self.values)


def destinations(session: Session, preset: Preset) -> dict[str, list[Destination]]:
    """By place. Those that need rules take the `preset`'s."""
    hall = session.hall
    hosts = hall.shared and hall.host
    how = nav.OpenReader(Phrase("places.invite.label"), [paragraph("places.invite.how")])
    inviting = Destination("places.invite", nav.InviteFriend() if hosts else how)
    friends = [
        *(_in_company(session, preset) if hall.shared else ()),
        *([inviting] if hosts or not session.served else []),
        *([Destination("hosting.place", nav.OpenHosting())] if hosts else []),
        Destination("places.match", nav.OpenMatch(preset, ask_rules=True), "match"),
        Destination("club.standings", nav.OpenStandings()),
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
        Destination("study.place_leaks", nav.OpenLeaks()),
        Destination("study.place_enter", nav.OpenHistory(then="enter_hand")),
        Destination("places.matches", nav.OpenHistory(then="matches")),
        Destination("places.line", nav.OpenHistory(then="open_line")),
    ]
    return dict(zip(PLACES, (friends, learn, history), strict=True))


def _in_company(session: Session, preset: Preset) -> list[Destination]:
    """The tables that need no code come first, those with a seat to take before the rest."""
    me, words = session.hall.me.id, session.words

    def joining(table: TableListing) -> Destination:
        values: dict[str, object] = {
            "table": table.preset.text("name", words),
            "name": table.opener.name,
            "state": table.state,
            "names": ", ".join(table.names),
        }
        return Destination("club.join", nav.OpenTable(to.Join(table.number)), values=values)

    tables = [t for t in session.hall.tables.values() if me in t.seated or not t.options.coded]
    tables.sort(key=lambda table: (me not in table.seated, not table.has_room))
    return [
        *map(joining, tables[:TABLES_LISTED]),
        Destination("club.open", nav.OpenTables(preset, "open_table")),
        Destination("places.tables", nav.OpenTables(preset), "tables"),
    ]


def drills_for(preset: Preset, habit: Phrase | None = None) -> nav.OpenActivity | None:
    """Those of the preset's game, if it has any."""
    game = preset.rules.game
    found = (each for each in controls_of(game).activities if each.drills)
    return next((nav.OpenActivity(game, each, preset, habit) for each in found), None)
