"""Shared tables: who is where, what can be joined, and who has won most."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from textual.containers import Horizontal
from textual.widget import Widget

from cardhall.errors import CardhallError
from cardhall.hall.hall import whereabouts
from cardhall.hall.shared import SharedTable
from cardhall.history.notes import leaderboard
from cardhall.language import Phrase
from cardhall.money import spell_change
from cardhall.settings.presets import DEFAULT_PRESET, Preset
from cardhall.ui.canvas import Canvas
from cardhall.ui.look import Look
from cardhall.ui.offers import Offer, offer
from cardhall.ui.screens.dialogs import Ask, Choose
from cardhall.ui.screens.page import Page, Reader
from cardhall.ui.widgets.article import Block, heading, paragraph
from cardhall.ui.widgets.picture import Picture
from cardhall.ui.widgets.row_list import RowList


class TableList(RowList[SharedTable]):
    ONE_CLICK = False

    def heading(self) -> tuple[str, str]:
        return self.look.words("actions.tables"), ""

    def when_empty(self) -> str:
        return self.look.words("shared.none", key=self.look.key("open_table"))

    def row_height(self) -> int:
        return 2

    def paint_row(self, canvas: Canvas, row: SharedTable) -> None:
        theme, words = self.look.theme, self.look.words
        seats = words("shared.seats", taken=len(row.seats), count=row.size)
        end = canvas.right(
            0, f"{words('shared.coded')} · {seats}" if row.code else seats, theme.accent
        )
        canvas.area(0, 0, end - 1, 1).line(0, row.preset.text("name", words), theme.text, bold=True)
        people = [seat.player.name for seat in row.seats]
        if row.watchers:
            people.append(words("table.watching", count=row.watchers))
        canvas.line(1, ", ".join(people), theme.muted)


class TablesScreen(Page):
    DEFAULT_CSS = """
    TablesScreen > Horizontal { height: 1fr; }
    TablesScreen TableList { width: 1fr; }
    TablesScreen #leaders { width: 32; }
    TablesScreen.-narrow #leaders { display: none; }
    TablesScreen #company { height: 6; }
    TablesScreen.-narrow #company { height: 4; }
    """
    place = "tables"

    def __init__(self, preset: Preset | None) -> None:
        super().__init__()
        self._preset = preset
        self.list = TableList()
        self._leaders = Picture(self._draw_leaders, id="leaders")
        self._company = Picture(self._draw_company, id="company")

    def body(self) -> Iterable[Widget]:
        yield Horizontal(self.list, self._leaders)
        yield self._company

    def heading(self) -> tuple[str, tuple[str, ...]]:
        return self.look.words("actions.tables"), ()

    def own_offers(self) -> list[Offer]:
        offers = []
        if table := self.list.current:
            offers.append(
                Offer("join", Phrase("shared.join"), self.list.select, fixed_keys=("enter",))
            )
            offers.append(offer("watch", partial(self._go_to, table, watch=True)))
        return [
            *offers,
            offer("open_table", self._choose_rules),
            offer("join_by_code", partial(self._ask_code, watch=False)),
            offer("leaders", self._open_leaders),
        ]

    def show(self) -> None:
        self.list.rows = list(self.session.hall.tables)
        for widget in (self.list, self._leaders, self._company):
            widget.repaint()
        super().show()

    def on_mount(self) -> None:
        self.session.hall.listen(self._hall_changed)

    def on_unmount(self) -> None:
        self.session.hall.stop_listening(self._hall_changed)

    def on_row_list_moved(self) -> None:
        self.show()

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        if self.is_active:
            self.hall_app.guarded(partial(self._go_to, message.row))

    def _hall_changed(self) -> None:
        if self.is_active:
            self.call_later(self.show)

    def _go_to(self, table: SharedTable, *, watch: bool = False, code: str = "") -> None:
        guest = self.session.guest
        if table.code and not code and not table.seat_of(guest.player):
            self._ask_code(watch=watch)
            return
        self.hall_app.go_to_table(
            partial(self.session.hall.join, guest, table, watch=watch, code=code)
        )

    def _ask_code(self, *, watch: bool) -> None:
        words, session = self.look.words, self.session
        find = partial(session.hall.table_with_code, session.guest)

        question = Ask(words("actions.join_by_code"), words("shared.ask_code"), find, longest=20)
        self.hall_app.ask(question, lambda t: self._go_to(t, watch=watch, code=t.code or ""))

    def _choose_rules(self) -> None:
        words = self.look.words
        choices = [(preset.text("name", words), preset) for preset in self.session.presets.valid()]
        rules = Choose(words("shared.which_rules"), choices, self._preset)
        self.hall_app.ask(rules, lambda chosen: self._choose_company(chosen[0]))

    def _choose_company(self, preset: Preset) -> None:
        words = self.look.words
        choices = [(words("shared.everyone"), False), (words("shared.with_code"), True)]
        who = Choose(words("shared.for_whom"), choices)
        self.hall_app.ask(who, lambda chosen: self._open_table(preset, with_code=chosen[0]))

    def _open_table(self, preset: Preset, *, with_code: bool) -> None:
        session, level = self.session, self.session.preferences.bots.level
        self.hall_app.go_to_table(
            partial(
                session.hall.open_table, session.guest, preset, with_code=with_code, level=level
            )
        )

    def _open_leaders(self) -> None:
        blocks: list[Block] = []
        for preset in self.session.presets.valid():
            if preset.built_in and leaderboard(self.session.hall.database, preset.key):
                title = Phrase("files.reason", reason=preset.text("name", self.look.words))
                blocks += [heading(title), partial(self._standings, preset)]
        blocks = blocks or [paragraph("shared.no_leaders")]
        self.app.push_screen(Reader(Phrase("actions.leaders"), blocks))

    def _standings(self, preset: Preset, canvas: Canvas, look: Look) -> int:
        standings = leaderboard(self.session.hall.database, preset.key)
        table = canvas.area(0, 0, min(canvas.width, 36), canvas.height)
        for y, (player, name, net) in enumerate(standings):
            mine = player == self.session.guest.player.id
            end = table.right(y, spell_change(net), look.tone(net)) - 1
            ink = look.theme.accent if mine else look.theme.text
            table.area(0, y, end, 1).line(0, f"{y + 1:2} {name}", ink, bold=mine)
        return len(standings) + 1

    def _draw_leaders(self, canvas: Canvas, picture: Picture) -> None:
        look, table = picture.look, self.list.current
        preset = (
            table.preset if table else self._preset or self.session.presets.load(DEFAULT_PRESET)
        )
        inside = picture.panel(canvas, look.words("actions.leaders")).inset(1)
        inside.line(0, preset.text("name", look.words), look.theme.muted)
        with suppress(CardhallError):
            if self._standings(preset, inside.below(1), look) == 1:
                inside.paragraph(2, look.words("shared.no_leaders"), look.theme.muted)

    def _draw_company(self, canvas: Canvas, picture: Picture) -> None:
        look = picture.look
        inside = picture.panel(canvas, look.words("shared.who")).inset(1)
        places = whereabouts(self.session.hall, look.words)
        inside.paragraph(
            0, ("\n" if len(places) <= inside.height else " · ").join(places), look.theme.text
        )
