"""The lobby's list: a few tables, all of them, or a place's destinations, under a row of tabs."""

from collections.abc import Iterable
from typing import cast

from textual import events
from textual.content import Content
from textual.reactive import reactive
from textual.style import Style

from cardhall.core.errors import CardhallError
from cardhall.core.language import Words
from cardhall.core.money import format_change, format_chips
from cardhall.session.library import PresetListing
from cardhall.session.session import Session
from cardhall.settings.preferences import Preferences
from cardhall.settings.presets import Preset
from cardhall.settings.shortlist import by_game, shortlist
from cardhall.ui.destinations import PLACES, Destination, destinations
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.fitted import spread, styled
from cardhall.ui.drawing.large_buttons import LargeButton, in_rows
from cardhall.ui.drawing.text import as_many_as_fit, percent, width
from cardhall.ui.widgets.buttons import ButtonBar
from cardhall.ui.widgets.row_list import RowList

HOME, ALL = "home", "all"
TABS = (HOME, ALL, *PLACES)
FRIENDS = PLACES[0]
WIDEST_NAME = 24
USUAL_NAME = 16
"""A longer name of a game without chips pushes its own line along, and not every line."""

Row = PresetListing | Destination


class LobbyList(RowList[Row]):
    tab = HOME
    _name_width = _chips_width = 0

    def __init__(self, session: Session, listings: list[PresetListing]) -> None:
        super().__init__()
        self._session, self.listings = session, listings
        self._last_chosen = self._tables(HOME)[0]
        hall = session.hall
        company = any(one.person != hall.me.id for one in hall.people.values())
        if company and _is_new(session, listings):
            self.tab = FRIENDS

    @property
    def lists_tables(self) -> bool:
        return self.tab not in PLACES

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
        few = self._tables(HOME)
        chosen = next((row for row in listings if row.key == wanted), few[0])
        if self.lists_tables:
            self.show(self.tab if chosen in few else ALL, chosen)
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
        if not self.lists_tables:
            self.set_rows(self.destinations()[tab], 0)
            return
        rows = self._tables(tab)
        self.set_rows(rows, next((n for n, row in enumerate(rows) if row.key == chosen.key), 0))

    def show_heading(self) -> None:
        """Without the room for every tab, the present one stands between two arrows."""
        words, room = self.look.words, self.outer_size.width - 6
        tabs = {tab: f" {words(f'places.{tab}')} " for tab in TABS}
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
        self.border_subtitle = styled(words("lobby.columns") if self.lists_tables else "")

    def row_height(self) -> int:
        return 2 if self.size.height >= 20 or self.look.large else 1

    def one_click(self) -> bool:
        """A table is first chosen, as the lobby's actions are on the chosen one."""
        return self.look.large and not self.lists_tables

    def add_rows(self, rows: Iterable[Row]) -> None:
        super().add_rows(rows)
        tables = [row for row in self.rows if isinstance(row, PresetListing)]
        self._chips_width = max([7, *(len(_chips(row)) for row in tables)]) + 1
        names = [
            wide
            for row in self.rows
            if (wide := width(self._name_of(row))) <= USUAL_NAME
            or isinstance(row, Destination)
            or _for_chips(row)
        ]
        self._name_width = min(max(names, default=0), WIDEST_NAME)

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

    def _tables(self, tab: str) -> list[PresetListing]:
        rows = {row.key: row for row in self.listings}
        presets = {key: row.preset for key, row in rows.items()}
        if tab == ALL:
            return [rows[key] for key in by_game(presets)]
        played = {r.played_since: r.key for r in self.listings if r.played_since is not None}
        recent = [played[place] for place in sorted(played)]
        waiting = [row.key for row in self.listings if row.unfinished]
        return [rows[key] for key in shortlist(presets, [*waiting, *recent])]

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
        figures = styled(edge.rjust(6 * _for_chips(row))) + chips
        name, game = self._name_of(row), game_label(preset, words)
        indent = max(self._name_width, min(width(name), WIDEST_NAME)) + 2
        between = room - indent - figures.cell_length
        rules = [*game, *map(words, preset.game.summary(preset.rules))]
        about = preset.text("description", words)
        if room - self._name_width - self._chips_width <= 32:
            title = styled(name, "bold")
            if game and self.look.large and width(game[0]) <= between:
                title = styled(name, "bold", indent) + styled(game[0], "$text-muted")
            line = spread(room, title, figures)
            if not self.look.large:
                return line
            if row.unfinished:
                return line + "\n" + styled(f"● {words('lobby.in_play')}", "$accent", room)
            return line + "\n" + styled(about or as_many_as_fit(rules, room), "$text-muted", room)
        if row.unfinished:
            middle = styled(f"● {words('lobby.in_play')}", "$accent")
        else:
            middle = styled(about or as_many_as_fit(rules, between), "" if tall else "$text-muted")
        line = spread(room, styled(name, "bold", indent - 2) + "  " + middle, figures)
        if tall:
            line += Content("\n" + " " * indent) + styled(
                as_many_as_fit(rules, room - indent), "$text-muted"
            )
        return line


class Tabs(ButtonBar):
    """Under a large look, these stand in for the tabs in the list's top edge."""

    tab = reactive(HOME)

    def large_rows(self, room: int) -> list[list[LargeButton]]:
        words = self.look.words
        tabs = [
            LargeButton(words(f"places.{t}"), t, "main" if t == self.tab else "plain") for t in TABS
        ]
        return in_rows(tabs, room)

    def paint_compact(self, canvas: Canvas) -> None:
        """It is hidden then."""

    def on_click(self, event: events.Click) -> None:
        if isinstance(tab := self.target_at(event), str):
            self.call_later(self.run_action, f"screen.show('{tab}')")


def game_label(preset: Preset, words: Words) -> list[str]:
    """The name of its game, unless its own name says that."""
    game = words(f"{preset.rules.game}.title")
    return [] if game in preset.text("name", words) else [game]


def _is_new(session: Session, listings: list[PresetListing]) -> bool:
    """They have not played, and have set no more than an invitation does."""
    own = session.preferences
    untouched = own == Preferences().changed({"name": own.name, "language": own.language})
    return session.served and untouched and all(row.played_since is None for row in listings)


def _for_chips(row: PresetListing) -> bool:
    preset = row.preset
    return not isinstance(preset, CardhallError) and preset.game.limits(preset.rules) is not None


def _chips(row: PresetListing) -> str:
    if row.balance is None or isinstance(row.preset, CardhallError):
        return ""
    return format_chips(row.balance) if _for_chips(row) else format_change(row.balance)
