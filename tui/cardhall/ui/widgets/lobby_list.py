"""The lobby's list: a game's tables, or a place's destinations, under a row of tabs."""

from collections.abc import Iterable
from typing import cast

from textual import events
from textual.content import Content
from textual.reactive import reactive
from textual.style import Style

from cardhall.core.errors import CardhallError
from cardhall.core.games import GAMES
from cardhall.core.language import Phrase
from cardhall.core.money import format_change, format_chips
from cardhall.session.library import PresetListing
from cardhall.session.session import Session
from cardhall.settings.preferences import Preferences
from cardhall.settings.presets import Preset
from cardhall.ui.destinations import PLACES, Destination, destinations
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.fitted import spread, styled
from cardhall.ui.drawing.large_buttons import LargeButton, in_rows
from cardhall.ui.drawing.text import as_many_as_fit, percent, width
from cardhall.ui.widgets.buttons import ButtonBar
from cardhall.ui.widgets.row_list import RowList

TABS = (*GAMES, *PLACES)
FRIENDS = PLACES[0]
WIDEST_NAME = 24

Row = PresetListing | Destination


class LobbyList(RowList[Row]):
    tab = TABS[0]
    _name_width = _chips_width = 0

    def __init__(self, session: Session, listings: list[PresetListing]) -> None:
        super().__init__()
        self._session, self.listings = session, listings
        self._last_chosen = min(listings, key=_place_in_list)
        hall = session.hall
        company = any(one.person != hall.me.id for one in hall.people.values())
        if company and _is_new(session, listings):
            self.tab = FRIENDS

    @property
    def chosen(self) -> PresetListing:
        """The table under the cursor, or that was last under it."""
        return row if isinstance(row := self.current, PresetListing) else self._last_chosen

    @property
    def preset(self) -> Preset | None:
        return preset if isinstance(preset := self.chosen.preset, Preset) else None

    def destinations(self) -> dict[str, list[Destination]]:
        sound = (row.preset for row in self.listings if isinstance(row.preset, Preset))
        return destinations(self._session, self.preset or next(sound))

    def set_listings(self, listings: list[PresetListing], wanted: str) -> None:
        """The cursor goes to the table whose key is `wanted`, or else to the first."""
        self.listings = listings
        chosen = min(listings, key=lambda row: (row.key != wanted, _place_in_list(row)))
        if self.tab in GAMES:
            self.show(_game_of(chosen) or self.tab, chosen)
        else:
            self._last_chosen = chosen
            self.follow_hall()

    def follow_hall(self) -> None:
        """The tables that are open are listed among friends. The cursor stays on its row."""
        if self.tab == FRIENDS:
            rows, old = self.destinations()[FRIENDS], cast(list[Destination], self.rows)
            if [(r.topic, r.values) for r in rows] != [(r.topic, r.values) for r in old]:
                at = old[self.highlighted].says("label") if self.highlighted else None
                same = (n for n, row in enumerate(rows) if row.says("label") == at)
                self.set_rows(rows, next(same, 0))

    def show(self, tab: str, chosen: PresetListing) -> None:
        self.tab, self._last_chosen = tab, chosen
        if tab not in GAMES:
            self.set_rows(self.destinations()[tab], 0)
            return
        rows = [row for row in self.listings if _game_of(row) in (tab, None)]
        rows.sort(key=_place_in_list)
        self.set_rows(rows, next((n for n, row in enumerate(rows) if row.key == chosen.key), 0))

    def show_heading(self) -> None:
        """Without the room for every tab, the present one stands between two arrows."""
        words, room = self.look.words, self.outer_size.width - 6
        tabs = {tab: f" {words(tab_name(tab))} " for tab in TABS}
        if self.look.large:
            tabs = {}
        elif width("".join(tabs.values())) + len(tabs) > room:
            at = TABS.index(self.tab)
            tabs = {
                TABS[at - 1]: " ◂ ",
                self.tab: tabs[self.tab],
                TABS[(at + 1) % len(TABS)]: " ▸ ",
            }
        self.border_title = Content(" ").join(
            styled(label, "bold reverse" if tab == self.tab else "not bold $text").stylize(
                Style.from_meta({"@click": f"screen.show('{tab}')"})
            )
            for tab, label in tabs.items()
        )
        tables = [row for row in self.rows if isinstance(row, PresetListing)]
        columns = "lobby.columns" if any(map(_for_chips, tables)) else "table.score"
        self.border_subtitle = styled(words(columns) if self.tab in GAMES else "")

    def row_height(self) -> int:
        return 2 if self.size.height >= 20 or self.look.large else 1

    def one_click(self) -> bool:
        """A table is first chosen, as the lobby's actions are on the chosen one."""
        return self.look.large and self.tab not in GAMES

    def add_rows(self, rows: Iterable[Row]) -> None:
        super().add_rows(rows)
        tables = [row for row in self.rows if isinstance(row, PresetListing)]
        self._chips_width = max([7, *(len(_chips(row)) for row in tables)]) + 1
        self._name_width = min(
            max(map(width, map(self._name_of, self.rows)), default=0), WIDEST_NAME
        )

    def lay_out(self, row: Row, room: int) -> Content:
        if isinstance(row, PresetListing):
            return self._lay_out_table(row, room)
        key = styled(self.look.key(row.action) if row.action else "", "bold $accent")
        about, name = self.look.words(row.says("about")), self._name_of(row)
        if self.row_height() > 1:
            return (
                spread(room, styled(name, "bold"), key) + "\n" + styled(about, "$text-muted", room)
            )
        fits = self._name_width + width(about) + 4 <= room
        line = styled(name, "bold", self._name_width) + styled(f"  {about}" * fits, "$text-muted")
        return spread(room, line, key)

    def _name_of(self, row: Row) -> str:
        if isinstance(row, Destination):
            return self.look.words(row.says("label"))
        return (
            row.key
            if isinstance(row.preset, CardhallError)
            else row.preset.text("name", self.look.words)
        )

    def _lay_out_table(self, row: PresetListing, room: int) -> Content:
        words, preset, tall = self.look.words, row.preset, self.row_height() > 1
        if isinstance(preset, CardhallError):
            line = spread(room, styled(row.key, "bold"), styled(f"✗ {words('lobby.broken')}"))
            return line.stylize("$error")
        edge = "" if row.edge is None else percent(-row.edge, 2, signed=False)
        chips = styled(
            _chips(row).rjust(self._chips_width), "$accent" if _for_chips(row) else "$text-muted"
        )
        figures = styled(edge.rjust(6)) + chips
        name, indent = self._name_of(row), self._name_width + 2
        between = room - indent - figures.cell_length
        rules = list(map(words, preset.game.summary(preset.rules)))
        about = preset.text("description", words)
        if between <= 24:
            line = spread(room, styled(name, "bold"), figures)
            if not self.look.large:
                return line
            if row.unfinished:
                return line + "\n" + styled(f"● {words('lobby.in_play')}", "$accent", room)
            return line + "\n" + styled(about or as_many_as_fit(rules, room), "$text-muted", room)
        if row.unfinished:
            middle = styled(f"● {words('lobby.in_play')}", "$accent")
        else:
            middle = styled(about or as_many_as_fit(rules, between), "" if tall else "$text-muted")
        line = spread(room, styled(name, "bold", self._name_width) + "  " + middle, figures)
        if tall:
            line += Content("\n" + " " * indent) + styled(
                as_many_as_fit(rules, room - indent), "$text-muted"
            )
        return line


class Tabs(ButtonBar):
    """Under a large look, these stand in for the tabs in the list's top edge."""

    tab = reactive(TABS[0])

    def large_rows(self, room: int) -> list[list[LargeButton]]:
        words = self.look.words
        tabs = [
            LargeButton(words(tab_name(t)), t, "main" if t == self.tab else "plain") for t in TABS
        ]
        return in_rows(tabs, room)

    def paint_compact(self, canvas: Canvas) -> None:
        """It is hidden then."""

    def on_click(self, event: events.Click) -> None:
        if isinstance(tab := self.target_at(event), str):
            self.call_later(self.run_action, f"screen.show('{tab}')")


def tab_name(tab: str) -> Phrase:
    return Phrase(f"{tab}.title" if tab in GAMES else f"places.{tab}")


def _is_new(session: Session, listings: list[PresetListing]) -> bool:
    """They have not played, and have set no more than an invitation does."""
    own = session.preferences
    untouched = own == Preferences().changed({"name": own.name, "language": own.language})
    return session.served and untouched and not any(listing.latest for listing in listings)


def _game_of(row: PresetListing) -> str | None:
    """A broken preset may be of any game."""
    return row.preset.rules.game if isinstance(row.preset, Preset) else None


def _for_chips(row: PresetListing) -> bool:
    preset = row.preset
    return not isinstance(preset, CardhallError) and preset.game.limits(preset.rules) is not None


def _chips(row: PresetListing) -> str:
    if row.balance is None or isinstance(row.preset, CardhallError):
        return ""
    return format_chips(row.balance) if _for_chips(row) else format_change(row.balance)


def _place_in_list(listing: PresetListing) -> tuple[int, ...]:
    """The last one played, the host's, the person's own, the built-in, and then the broken."""
    preset = listing.preset
    if not isinstance(preset, Preset):
        return (2,)
    for_points = preset.game.limits(preset.rules) is None
    return (
        not listing.latest,
        not preset.hosted,
        preset.built_in,
        GAMES.index(preset.rules.game),
        for_points,
    )
