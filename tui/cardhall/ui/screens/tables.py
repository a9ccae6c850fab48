"""Shared tables: who is where, what can be joined, and who has won most."""

from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from cardhall.hall.snapshots import TableListing
from cardhall.history.notes import Standing, leaderboard
from cardhall.language import Phrase
from cardhall.money import format_change
from cardhall.settings.presets import DEFAULT_PRESET, Preset
from cardhall.ui import navigation as nav
from cardhall.ui.background import in_background
from cardhall.ui.blocks import Block, heading, paragraph
from cardhall.ui.canvas import Canvas
from cardhall.ui.fitted import prose, spread, styled
from cardhall.ui.look import Look
from cardhall.ui.offers import OfferBinding, rebindable
from cardhall.ui.screens.page import Page
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.dialogs import Ask, Choose
from cardhall.ui.widgets.picture import Picture
from cardhall.ui.widgets.row_list import RowList
from cardhall.ui.widgets.text_panel import TextPanel


class TableList(RowList[TableListing]):
    ONE_CLICK = False

    def heading(self) -> tuple[str, str]:
        return self.look.words("actions.tables"), ""

    def when_empty(self) -> str:
        return self.look.words("shared.none", key=self.look.key("open_table"))

    def row_height(self) -> int:
        return 2

    def lay_out(self, row: TableListing, room: int) -> Content:
        words = self.look.words
        seats = words("shared.seats", taken=len(row.names), count=row.size)
        note = styled(f"{words('shared.coded')} · {seats}" if row.coded else seats, "$accent")
        watching = [words("table.watching", count=row.watchers)] if row.watchers else []
        people = styled(", ".join([*row.names, *watching]), "$text-muted", room)
        return spread(room, styled(row.preset.text("name", words), "bold"), note) + "\n" + people


class TablesScreen(Page):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        OfferBinding("enter", "join", "shared.join"),
        rebindable("watch"),
        rebindable("open_table"),
        rebindable("join_by_code"),
        rebindable("leaders"),
    ]

    place = "tables"

    class HallChanged(Message, bubble=False):
        def can_replace(self, message: Message) -> bool:
            return isinstance(message, TablesScreen.HallChanged)

    def __init__(self, preset: Preset | None) -> None:
        super().__init__()
        self._preset = preset
        self._list = TableList()
        self._company = TextPanel(id="company")
        self._leaders = Picture(self._draw_leaders, id="leaders")
        self._board: tuple[Preset, list[Standing]] | None = None

    def body(self) -> Iterable[Widget]:
        yield Horizontal(self._list, self._leaders)
        yield self._company

    def relabel(self) -> None:
        hall, words = self.session.hall, self.look.words
        self.title = words("actions.tables")
        places = hall.whereabouts(words)
        text = ("\n" if len(places) <= 2 or self.has_class("-wide") else " · ").join(places)
        self._company.update(words("shared.who"), prose(text[:1000]))
        if (tables := hall.listings(self.session.guest)) != self._list.rows or not tables:
            current = self._list.current
            same = (
                n for n, table in enumerate(tables) if current and table.number == current.number
            )
            self._list.set_rows(tables, next(same, None))
        self.on_option_list_option_highlighted()

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        return (
            bool(self._list.rows) if action in ("join", "watch") else super().availability(action)
        )

    def action_join(self) -> None:
        self._list.action_select()

    def action_watch(self) -> None:
        if table := self._list.current:
            self._go_to(table, watch=True)

    def action_join_by_code(self, watch: bool = False) -> None:
        words, hall, guest = self.look.words, self.session.hall, self.session.guest

        def find(code: str) -> nav.OpenTable:
            number = hall.table_with_code(guest, code)
            return nav.OpenTable(partial(hall.join, guest, number, watch=watch, code=code))

        question = Ask(words("actions.join_by_code"), words("shared.ask_code"), find, longest=20)
        question.open(self, self.app.post_message)

    def action_open_table(self) -> None:
        words = self.look.words
        choices = [(preset.text("name", words), preset) for preset in self.session.presets.valid()]
        rules = Choose(words("shared.which_rules"), choices, self._preset)
        rules.open(self, lambda chosen: self._choose_company(chosen[0]))

    async def action_leaders(self) -> None:
        session = self.session

        def read() -> list[tuple[Preset, list[Standing]]]:
            presets = [preset for preset in session.presets.valid() if preset.for_everyone]
            return [(preset, leaderboard(session.hall.database, preset)) for preset in presets]

        blocks: list[Block] = []
        for preset, standings in await session.in_bulk(read, rationed=False):
            if standings:
                title = Phrase("files.reason", reason=preset.text("name", self.look.words))
                blocks += [heading(title), partial(self._draw_standings, standings)]
        blocks = blocks or [paragraph("shared.no_leaders")]
        self.request(nav.OpenReader(Phrase("actions.leaders"), blocks))

    def on_mount(self) -> None:
        self.session.guest.listeners.append(self._hall_changed)

    def on_unmount(self) -> None:
        self.session.guest.listeners.remove(self._hall_changed)

    def on_screen_resume(self) -> None:
        self.post_message(self.HallChanged())

    def on_tables_screen_hall_changed(self) -> None:
        if self.is_active:
            self.relabel()

    def on_option_list_option_highlighted(self) -> None:
        self.refresh_offers()
        in_background(self, "leaders", self._read_leaders)

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        self._go_to(message.row)

    def _hall_changed(self) -> None:
        self.post_message(self.HallChanged())

    def _go_to(self, table: TableListing, *, watch: bool = False) -> None:
        hall, guest = self.session.hall, self.session.guest
        if table.coded and not table.has_my_seat:
            self.action_join_by_code(watch)
        else:
            self.request(nav.OpenTable(partial(hall.join, guest, table.number, watch=watch)))

    def _choose_company(self, preset: Preset) -> None:
        words, hall, guest = self.look.words, self.session.hall, self.session.guest

        def chosen(answer: tuple[bool]) -> None:
            arrive = partial(hall.open_table, guest, preset, with_code=answer[0])
            self.app.post_message(nav.OpenTable(arrive))

        choices = [(words("shared.everyone"), False), (words("shared.with_code"), True)]
        Choose(words("shared.for_whom"), choices).open(self, chosen)

    async def _read_leaders(self) -> None:
        session, table = self.session, self._list.current
        preset = table.preset if table else self._preset or session.presets.load(DEFAULT_PRESET)
        known = self._board is not None and self._board[0] == preset
        read = partial(leaderboard, session.hall.database, preset)
        self._board = preset, await session.in_bulk(read, rationed=known)
        self._leaders.refresh()

    def _draw_standings(self, standings: list[Standing], canvas: Canvas, look: Look) -> int:
        table = canvas.area(0, 0, min(canvas.width, 36), canvas.height)
        for y, (player, name, net) in enumerate(standings):
            mine = player == self.session.guest.person.id
            end = table.right(y, format_change(net), look.tone(net)) - 1
            ink = look.theme.accent if mine else look.theme.text
            table.area(0, y, end, 1).line(0, f"{y + 1:2} {name}", ink, bold=mine)
        return len(standings) + 1

    def _draw_leaders(self, canvas: Canvas, picture: Picture) -> None:
        look = picture.look
        inside = picture.panel(canvas, look.words("actions.leaders")).inset(1)
        if self._board:
            inside.line(0, self._board[0].text("name", look.words), look.theme.muted)
            if self._draw_standings(self._board[1], inside.below(1), look) == 1:
                inside.paragraph(2, look.words("shared.no_leaders"), look.theme.muted)
