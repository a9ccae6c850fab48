"""The app only moves between screens. Each is imported when it is first opened."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import dropwhile
from pkgutil import resolve_name
from typing import Any, ClassVar

from textual import on
from textual.actions import ActionParseResult
from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.driver import Driver
from textual.screen import Screen

from cardhall.core.errors import CardhallError
from cardhall.protocol.client import AnyTable
from cardhall.session.session import Session
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import rebindable
from cardhall.ui.calls import Calls
from cardhall.ui.screens.page import Page
from cardhall.ui.themed_app import ThemedApp

ANNOUNCEMENT_SECONDS = 12


class CardhallApp(ThemedApp):
    """`start` asks for the first screen. Without it: an interrupted hand, or else the lobby."""

    TITLE = "Cardhall"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+q", "quit", show=False, priority=True),
        Binding("ctrl+c", "interrupt", show=False, priority=True),
        rebindable("answer_call"),
    ]

    def __init__(
        self,
        session: Session,
        start: nav.Request | None = None,
        driver_class: type[Driver] | None = None,
    ) -> None:
        super().__init__(session, driver_class)
        self._start = start
        self.calls = Calls(self)

    async def on_mount(self) -> None:
        try:
            await (self._carry_out(self._start) if self._start else self._go_on())
        except CardhallError as error:
            await self._attempt(self._show_lobby)
            self._report(error)
        if self.session.hall.unnamed:
            from cardhall.ui.screens.welcome import welcome

            welcome(self)
        self.session.hall.listeners.append(self._hall_changed)
        self._hall_changed()

    def on_unmount(self) -> None:
        if self._hall_changed in (listeners := self.session.hall.listeners):
            listeners.remove(self._hall_changed)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Ctrl+C copies text that is selected in the editor."""
        if action != "interrupt" or not self.editing_text:
            return True
        return getattr(self.focused, "selected_text", "") == ""

    async def action_interrupt(self) -> None:
        await self.action_quit()

    def action_answer_call(self) -> None:
        self.calls.answer()

    def _hall_changed(self) -> None:
        if self.session.hall.shared:
            self.call_later(self.calls.follow)
        if self.session.hall.closed:
            self.exit(return_code=1)
        if self.session.hall.announcements:
            self.call_later(self._show_announcements)

    def _show_announcements(self) -> None:
        waiting = self.session.hall.announcements
        while waiting:
            self.notify(self.look.words(waiting.pop(0)), timeout=ANNOUNCEMENT_SECONDS, markup=False)

    @on(nav.Request)
    async def _on_request(self, request: nav.Request) -> None:
        await self._attempt(partial(self._carry_out, request))
        self.calls.follow()

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        try:
            return await super().run_action(action, default_namespace, namespaces)
        except CardhallError as error:
            self._report(error)
            return True

    async def _go_on(self) -> None:
        """From where they left off."""
        if table := await self.session.go_back():
            await self._push_table(table)
        else:
            preset = await self.session.library.interrupted(self.session.archive)
            await self._carry_out(nav.Sit(preset) if preset else nav.OpenLobby())

    async def _carry_out(self, request: nav.Request) -> None:
        session, stack = self.session, self.screen_stack
        match request:
            case nav.OpenLobby():
                await self._leave(stack, self._show_lobby)
            case nav.GoBack(screen) if screen is self.screen:
                await self._leave([screen], self._pop if len(stack) > 2 else self._show_lobby)
            case nav.Sit(preset):
                await self._leave(stack, partial(self._show_table, partial(session.sit, preset)))
            case nav.OpenTable(asking):
                await self._leave(
                    stack, partial(self._show_table, partial(session.hall.go_to, asking))
                )
            case nav.OpenPractice(asking):
                from cardhall.ui.screens.table import TableScreen

                await self.push_screen(TableScreen(await session.hall.go_to(asking)))
            case nav.OpenDaily():
                from cardhall.ui.screens.daily import DailyScreen

                await self._open(DailyScreen())
            case nav.OpenHistory(which, then):
                from cardhall.ui.screens.history import HistoryScreen

                await self._open(HistoryScreen(which, then))
            case nav.OpenMatch(preset, ask_rules):
                from cardhall.ui.screens.match_setup import offer_match

                await offer_match(self, preset, ask_rules)
            case nav.OpenStoredHand(None) if not session.archive.page(size=1):
                await self._carry_out(nav.OpenHistory())
            case nav.OpenStoredHand(result, which, move):
                from cardhall.formats.browse import StoredHands

                hands = await asyncio.to_thread(StoredHands, session.archive, which, result)
                await self._carry_out(nav.OpenReplay(hands, move))
            case nav.OpenReplay():
                from cardhall.ui.screens.replay import ReplayScreen

                await self._open(ReplayScreen(request.hands, request.move))
            case nav.OpenLeaks(which):
                from cardhall.ui.screens.leaks import LeaksScreen

                await self._open(LeaksScreen(which))
            case nav.OpenEntry(preset):
                from cardhall.ui.screens.entry import EntryScreen

                await self._open(EntryScreen(preset))
            case nav.Share(record, number):
                from cardhall.ui.screens.share import ShareScreen

                await self._open(ShareScreen(record, number))
            case nav.OpenActivity():
                await self._open_activity(request)
            case nav.OpenEditor(preset):
                from cardhall.settings.draft import Draft
                from cardhall.ui.screens.editor import EditorScreen

                opened = await session.library.read(partial(Draft.open, session.presets, preset))
                await self._open(EditorScreen(*opened))
            case nav.OpenSettings(key):
                from cardhall.ui.screens.settings import SettingsScreen

                await self._open(SettingsScreen(key))
            case nav.OpenDevices() if session.hall.devices:
                from cardhall.ui.screens.devices import DevicesScreen

                await self._open(DevicesScreen(session.hall.devices))
            case nav.OpenTables():
                from cardhall.ui.screens.tables import TablesScreen

                await self._open(TablesScreen(request.preset, request.then))
            case nav.OpenStandings(game):
                from cardhall.ui.screens.standings import StandingsScreen, standings_for

                games = await standings_for(session)
                await self._open(StandingsScreen(games, game, session.hall.me.id))
            case nav.OpenHosting():
                from cardhall.ui.screens.hosting import HostScreen

                await self._open(HostScreen())
            case nav.InviteFriend():
                from cardhall.ui.screens.hosting import ask_whom_to_invite

                ask_whom_to_invite(self)
            case nav.OpenReader(title, blocks):
                from cardhall.ui.screens.reader import Reader

                await self.push_screen(Reader(title, blocks))
            case nav.ChangeSettings(changes):
                self.change_settings(changes)
            case nav.Report(error, title):
                self._report(error, title)

    async def _open_activity(self, request: nav.OpenActivity) -> None:
        if usual := request.activity.usual_preset:
            for screen in self.screen_stack:
                if isinstance(screen, Page) and (refusal := screen.aids_refusal()):
                    raise CardhallError(refusal)
            if request.preset.rules.game != request.game:
                request = replace(request, preset=await self.session.library.load(usual))
        await self._open(await resolve_name(request.activity.opener)(self.session, request))

    async def _attempt(self, act: Callable[[], Awaitable[object]]) -> None:
        try:
            await act()
        except CardhallError as error:
            self._report(error)

    def _report(self, error: CardhallError, title: str | None = None) -> None:
        words = self.look.words
        self._announce(title or words("app.problem"), error.say(words.sentence))

    def _announce(self, title: str, text: str) -> None:
        from cardhall.ui.widgets.dialogs import Tell

        self.push_screen(Tell(title, text))

    async def _leave(
        self, screens: Iterable[Screen[Any]], go: Callable[[], Awaitable[object]]
    ) -> None:
        """Every way off a screen comes through here, so none loses work without asking."""
        pages = [screen for screen in screens if isinstance(screen, Page) and screen.is_mounted]
        words = self.look.words

        async def leave() -> None:
            farewells = [text for page in pages if (text := page.farewell())]
            await go()
            for text in farewells:
                self._announce(words("table.final_score"), text)

        if warnings := [text for page in pages if (text := page.leave_warning())]:
            from cardhall.ui.widgets.dialogs import Tell

            question = Tell(words("table.leave"), "\n".join(warnings), "table.leave")
            question.open(self.screen, lambda _: self.call_later(self._attempt, leave))
        else:
            await leave()

    async def _open(self, page: Screen[None]) -> None:
        """A screen that is open already gives way, with all above it, so the stack stays short."""
        in_the_way = list(dropwhile(lambda s: type(s) is not type(page), self.screen_stack))

        async def give_way() -> None:
            while self.screen in in_the_way:
                await self._pop()
            await self.push_screen(page)

        await self._leave(in_the_way, give_way)

    async def _show_table(self, arrive: Callable[[], Awaitable[AnyTable]]) -> None:
        await self._push_table(await arrive())

    async def _push_table(self, table: AnyTable) -> None:
        from cardhall.ui.screens.table import TableScreen

        screen = TableScreen(table)
        with self.batch_update():
            await self._clear_screens()
            await self.push_screen(screen)

    async def _show_lobby(self) -> None:
        from cardhall.ui.screens.lobby import Lobby

        self.session.hall.leave_table()
        if any(isinstance(screen, Lobby) for screen in self.screen_stack):
            await self._clear_screens()
            return
        listings = await self.session.library.listings(self.session.archive)
        await self._clear_screens()
        await self.push_screen(Lobby(listings))

    async def _pop(self) -> None:
        if isinstance(page := self.screen, Page):
            await page.leaving()
        self.pop_screen()

    async def _clear_screens(self) -> None:
        """Down to the lobby, or to nothing if it has not been opened."""
        while len(self.screen_stack) > 1 and getattr(self.screen, "place", "") != "lobby":
            await self._pop()
