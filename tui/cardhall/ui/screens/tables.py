"""Shared tables: who is where, what can be joined, and who has won most."""

import asyncio
from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget

from cardhall.core.language import Phrase
from cardhall.core.money import format_change
from cardhall.protocol import messages as to
from cardhall.protocol.options import Clocks, TableOptions
from cardhall.protocol.people import BotChoice
from cardhall.protocol.presence import TableListing, who_is_where
from cardhall.settings.presets import DEFAULT_PRESET, Preset
from cardhall.store.leaderboard import PLACES, LeaderboardRow, leaderboard
from cardhall.store.reader import Reader
from cardhall.store.setups import last_setup
from cardhall.store.standings import Standings
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import ActionBinding, rebindable
from cardhall.ui.background import in_background
from cardhall.ui.drawing.blocks import Block, heading, paragraph
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.fitted import prose, spread, styled
from cardhall.ui.drawing.look import Look
from cardhall.ui.screens.page import HallPage
from cardhall.ui.screens.standings import standings_for
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.choose_preset import ChoosePreset, Offer
from cardhall.ui.widgets.dialogs import Ask, Tell
from cardhall.ui.widgets.painted import Picture
from cardhall.ui.widgets.row_list import RowList
from cardhall.ui.widgets.table_setup import TableSetup, choices_of, in_force
from cardhall.ui.widgets.text_panel import TextPanel

Boards = dict[str, list[LeaderboardRow]]
"""By the message that heads each."""
Ranked = tuple[int, str, str, str]
"""A player, their name, their figure and its colour."""


def read_boards(database: Reader, preset: Preset) -> Boards:
    kinds = {"shared.with_others": True, "shared.by_themselves": False}
    boards = {name: leaderboard(database, preset, shared=shared) for name, shared in kinds.items()}
    return {name: standings for name, standings in boards.items() if standings}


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
        seats = words(row.state)
        note = styled(
            f"{words('shared.coded')} · {seats}" if row.options.coded else seats, "$accent"
        )
        watching = [words("table.watchers", names=", ".join(row.watchers))] if row.watchers else []
        people = styled(" · ".join([", ".join(row.names), *watching]), "$text-muted", room)
        return spread(room, styled(row.preset.text("name", words), "bold"), note) + "\n" + people


class TablesScreen(HallPage):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        ActionBinding("enter", "join", "shared.join"),
        rebindable("watch"),
        rebindable("open_table"),
        rebindable("join_by_code"),
        rebindable("standings"),
        rebindable("leaders"),
    ]

    place = "tables"

    def __init__(self, preset: Preset | None, then: str = "") -> None:
        super().__init__()
        self._preset, self._then = preset, then
        self._standings: list[Standings] | None = None
        self._list = TableList()
        self._company = TextPanel(id="company")
        self._leaders = Picture(self._draw_leaders, id="leaders")
        self._board: tuple[Preset, Boards] | None = None

    def body(self) -> Iterable[Widget]:
        yield Horizontal(self._list, self._leaders)
        yield self._company

    def relabel(self) -> None:
        hall, words = self.session.hall, self.look.words
        self.title = words("actions.tables")
        places = who_is_where(hall.people.values(), words)
        text = ("\n" if len(places) <= 2 or self.has_class("-wide") else " · ").join(places)
        self._company.update(words("shared.who"), prose(text[:1000]))
        if (tables := list(hall.tables.values())) != self._list.rows or not tables:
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
        words = self.look.words

        async def find(code: str) -> tuple[TableListing, str]:
            return await self.session.hall.ask(to.FindTable(code)), code

        question: Ask[tuple[TableListing, str]] = Ask(
            words("actions.join_by_code"), words("shared.ask_code"), find, longest=20
        )
        question.open(self, lambda found: self._go_to(found[0], watch=watch, code=found[1]))

    async def action_open_table(self) -> None:
        words, presets = self.look.words, await self.session.library.valid()
        recent = await asyncio.to_thread(self.session.archive.presets)
        wanted, again = self._preset.key if self._preset else None, None
        if last := await self._last_time(presets):
            again = words("club.again", table=last[0].text("name", words)), last
        rules = ChoosePreset(words("shared.which_rules"), presets, words, recent, wanted, again)
        rules.open(self, lambda chosen: self._set_up(*chosen))

    def action_standings(self) -> None:
        table = self._list.current
        self.request(nav.OpenStandings(table.preset.rules.game if table else ""))

    def action_leaders(self) -> None:
        """Its jobs may wait behind others, and the screen must go on answering meanwhile."""
        in_background(self, "leaderboards", self._open_leaders)

    async def _open_leaders(self) -> None:
        session = self.session
        presets = [preset for preset in await session.library.valid() if preset.for_everyone]
        blocks: list[Block] = []
        for game in await standings_for(session):
            if game.ever.players:
                blocks += [heading(f"{game.game}.title"), partial(self._draw_ratings, game)]
        for preset in presets:
            if boards := await session.in_bulk(partial(read_boards, session.store, preset)):
                title = Phrase("files.reason", reason=preset.text("name", self.look.words))
                blocks += [heading(title), partial(self._draw_boards, boards)]
        blocks = blocks or [paragraph("shared.no_leaders")]
        self.request(nav.OpenReader(Phrase("actions.leaders"), blocks))

    def on_mount(self) -> None:
        if self._then:
            self.call_after_refresh(self.run_action, self._then)

    def on_screen_resume(self) -> None:
        self._standings = None
        self.post_message(self.Changed())

    def hall_changed(self) -> None:
        if self.is_active:
            self.relabel()

    def on_option_list_option_highlighted(self) -> None:
        self.refresh_actions()
        in_background(self, "leaders", self._read_leaders)

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        self._go_to(message.row)

    def _go_to(self, table: TableListing, *, watch: bool = False, code: str = "") -> None:
        """Someone who is about to sit down sees the rules first."""
        words, has_my_seat = self.look.words, self.session.hall.me.id in table.seated
        progress, no_seat = None if table.played is None else table.state, not table.has_room
        join = to.Join(table.number, watch or no_seat, code)
        request, title = nav.OpenTable(join), table.preset.text("name", words)
        if table.options.coded and not (has_my_seat or code):
            self.action_join_by_code(watch)
        elif watch or has_my_seat:
            self.request(request)
        elif no_seat:
            title += f" · {words(progress)}" if progress else ""
            why = words("match.begun" if progress else "hall.full")
            Tell(title, why, "actions.watch").open(self, lambda _: self.app.post_message(request))
        else:
            preset = table.preset
            rules = " · ".join(map(words, preset.game.summary(preset.rules)))
            chosen = [
                f"{words(choice.label)}: {words(choice.value_in_words)}"
                for choice in in_force([*choices_of(preset, table.options)])
            ]
            question = Tell(title, "\n".join([rules, "", *chosen]), "shared.join")
            question.open(self, lambda _: self.app.post_message(request))

    async def _last_time(self, presets: list[Preset]) -> Offer | None:
        """A table's key may end with whose rules they are."""
        session = self.session
        if (last := await asyncio.to_thread(last_setup, session.store, session.hall.me.id)) is None:
            return None
        name, _, whose = last.preset.rpartition("@")
        own = whose == str(session.hall.me.id) or not session.served
        found = (p for key in (last.preset, name * own) for p in presets if p.key == key)
        return next(((preset, last.options) for preset in found), None)

    def _set_up(self, preset: Preset, last: TableOptions | None) -> None:
        bots = BotChoice(level=self.session.preferences.bots.level)
        usual = last or TableOptions(clocks=self.session.hall.clocks or Clocks(), bots=bots)

        def chosen(options: TableOptions) -> None:
            self.app.post_message(nav.OpenTable(to.OpenTable(preset.without_files(), options)))

        title = preset.text("name", self.look.words)
        TableSetup(title, preset, usual).open(self, chosen)

    async def _read_leaders(self) -> None:
        session, table = self.session, self._list.current
        preset = (
            table.preset if table else self._preset or await session.library.load(DEFAULT_PRESET)
        )
        read = partial(read_boards, session.store, preset)
        self._board = preset, await session.in_bulk(read)
        self._leaders.refresh()
        if self._standings is None:
            self._standings = await standings_for(session)
            self._leaders.refresh()

    def _draw_ratings(self, game: Standings, canvas: Canvas, look: Look) -> int:
        rows = [(p.player, p.name, str(p.rating), look.theme.text) for p in game.ever.players]
        return self._draw_ranking(rows[:PLACES], canvas, look)

    def _draw_boards(self, boards: Boards, canvas: Canvas, look: Look) -> int:
        """Each gets an equal share of the rows."""
        y = 0
        for name, standings in boards.items():
            canvas.line(y, look.words(name), look.theme.muted, bold=True)
            fitting = standings[: max(canvas.height // len(boards) - 2, 1)]
            rows = [(r.player, r.name, format_change(r.net), look.tone(r.net)) for r in fitting]
            y += 1 + self._draw_ranking(rows, canvas.below(y + 1), look)
        return y

    def _draw_ranking(self, rows: list[Ranked], canvas: Canvas, look: Look) -> int:
        table = canvas.area(0, 0, min(canvas.width, 36), canvas.height)
        for y, (player, name, figure, colour) in enumerate(rows):
            mine = player == self.session.hall.me.id
            end = table.right(y, figure, colour) - 1
            ink = look.theme.accent if mine else look.theme.text
            table.area(0, y, end, 1).line(0, f"{y + 1:2} {name}", ink, bold=mine)
        return len(rows) + 1

    def _draw_leaders(self, canvas: Canvas, picture: Picture) -> None:
        look = picture.look
        inside = picture.panel(canvas, look.words("actions.leaders")).inset(1)
        rated = [game for game in self._standings or () if game.ever.players]
        share = inside.height // (len(rated) + bool(self._board and self._board[1]) or 1)
        for game in rated:
            inside.line(
                0, look.words("club.ratings", game=Phrase(f"{game.game}.title")), look.theme.muted
            )
            rows = self._draw_ratings(game, inside.area(0, 1, inside.width, share - 2), look)
            inside = inside.below(min(rows + 1, share))
        if self._board and (self._board[1] or not rated):
            inside.line(0, self._board[0].text("name", look.words), look.theme.muted)
            if not self._draw_boards(self._board[1], inside.below(2), look):
                inside.paragraph(2, look.words("shared.no_leaders"), look.theme.muted)
