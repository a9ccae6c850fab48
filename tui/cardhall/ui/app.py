"""The app only routes between screens. Each is imported when it is first opened."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import dropwhile
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.screen import Screen

from cardhall.errors import CardhallError
from cardhall.hall.session import Session
from cardhall.hall.table import Table
from cardhall.history.archive import EVERYTHING, Filter
from cardhall.settings.presets import DEFAULT_PRESET, Preset
from cardhall.ui.dress import DressedApp
from cardhall.ui.faces import face_of
from cardhall.ui.screens.page import Page
from cardhall.ui.text import sentence

if TYPE_CHECKING:
    from cardhall.history.browse import Hands

T = TypeVar("T")


class CardhallApp(DressedApp):
    """`start` opens the first screen. Without it: an interrupted hand, or else the lobby."""

    TITLE = "Cardhall"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True)
    ]

    def __init__(
        self,
        session: Session,
        start: Callable[["CardhallApp"], object] | None = None,
        driver_class: type[Driver] | None = None,
    ) -> None:
        super().__init__(session, driver_class)
        self.farewell: str | None = None
        """To print once the terminal is back."""
        self.last_preset: str | None = None
        """Where the lobby's cursor should go."""
        self._start = start or CardhallApp._carry_on

    def on_mount(self) -> None:
        try:
            self._start(self)
        except CardhallError as error:
            self.open_lobby()
            self.report(error)

    def guarded(self, act: Callable[[], object]) -> None:
        """The one place where the screen catches what the user can put right."""
        try:
            act()
        except CardhallError as error:
            self.report(error)

    def report(self, error: CardhallError) -> None:
        self.announce(self.look.words("app.problem"), error.say(self.look.words))

    def announce(self, title: str, text: str) -> None:
        from cardhall.ui.screens.dialogs import Tell

        self.push_screen(Tell(title, text))

    def confirm(self, text: str, label: str, act: Callable[[], object]) -> None:
        from cardhall.ui.screens.dialogs import Tell

        self.ask(Tell(sentence(self.look.words(label)), text, label), lambda _: act())

    def ask(self, dialog: Screen[T | None], then: Callable[[T], object]) -> None:
        """Open a dialog, and act on its answer unless it is cancelled."""

        def answered(answer: T | None) -> None:
            if answer is not None:
                self.guarded(partial(then, answer))

        self.push_screen(dialog, answered)

    def refresh_screens(self) -> None:
        for screen in self.screen_stack:
            if isinstance(screen, Page) and screen.is_mounted:
                screen.settings_changed()

    def go_back(self, page: Screen[None]) -> None:
        if page is not self.screen:
            return
        if len(self.screen_stack) > 2:
            self.pop_screen()
        else:
            self._show_lobby()

    def leaving(self, screens: Iterable[Screen[Any]], go: Callable[[], object]) -> None:
        """Every way off a screen comes through here, so none loses work without asking."""
        pages = [screen for screen in screens if isinstance(screen, Page) and screen.is_mounted]

        def leave() -> None:
            farewells = [text for page in pages if (text := page.farewell())]
            go()
            for text in farewells:
                self.announce(self.look.words("table.final_score"), text)

        if doubts := [text for page in pages if (text := page.hesitation())]:
            self.confirm("\n".join(doubts), "table.leave", leave)
        else:
            leave()

    def open_lobby(self) -> None:
        self.leaving(self.screen_stack, self._show_lobby)

    def sit(self, preset: Preset) -> None:
        self.go_to_table(partial(self.session.sit, preset))

    def go_to_table(self, arrive: Callable[[], Table]) -> None:
        self.leaving(self.screen_stack, lambda: self.open_table(arrive()))

    def open_table(self, table: Table) -> None:
        """Show the table that the guest has just come to. There is never more than one."""
        from cardhall.ui.screens.table import TableScreen

        self.last_preset = table.preset.key
        self._clear_screens()
        self.push_screen(TableScreen(table, self.session.guest.player))

    def open_history(self) -> None:
        from cardhall.ui.screens.history import HistoryScreen

        self._open(HistoryScreen())

    def open_stored_hand(self, result: int | None = None, which: Filter = EVERYTHING) -> None:
        """Without a `result`, the latest."""
        from cardhall.history.browse import StoredHands

        self.open_replay(StoredHands(self.session.archive, which, result))

    def open_replay(self, hands: "Hands") -> None:
        from cardhall.ui.screens.replay import ReplayScreen

        self._open(ReplayScreen(hands))

    def open_drills(self, preset: Preset) -> None:
        if face_of(preset.rules).drills is None:
            preset = self.session.presets.load(DEFAULT_PRESET)
        if drills := face_of(preset.rules).drills:
            self._open(drills(preset))

    def open_editor(self, preset: Preset) -> None:
        from cardhall.ui.screens.editor import EditorScreen

        self._open(EditorScreen(self.session.presets, preset))

    def open_settings(self, key: str = "") -> None:
        from cardhall.ui.screens.settings import SettingsScreen

        self._open(SettingsScreen(key))

    def open_tables(self, preset: Preset | None) -> None:
        from cardhall.ui.screens.tables import TablesScreen

        self._open(TablesScreen(preset))

    def open_menu(self) -> None:
        from cardhall.ui.menu import menu_for

        if isinstance(page := self.screen, Page):
            self.ask(menu_for(self, page.offers(), page.take), lambda command: command())

    def _carry_on(self) -> None:
        hall, guest = self.session.hall, self.session.guest
        if table := hall.kept_seat(guest):
            self.open_table(hall.join(guest, table))
        elif preset := self.session.interrupted():
            self.sit(preset)
        else:
            self.open_lobby()

    def _show_lobby(self) -> None:
        from cardhall.ui.screens.lobby import Lobby

        self.session.hall.leave_table(self.session.guest)
        self._clear_screens()
        if not isinstance(self.screen, Lobby):
            self.push_screen(Lobby())

    def _open(self, page: Screen[None]) -> None:
        """A screen that is open already gives way, with all above it, so the stack stays short."""
        in_the_way = list(
            dropwhile(lambda screen: type(screen) is not type(page), self.screen_stack)
        )

        def replace() -> None:
            while self.screen in in_the_way:
                self.pop_screen()
            self.push_screen(page)

        self.leaving(in_the_way, replace)

    def _clear_screens(self) -> None:
        """Down to the lobby, or to nothing if it has not been opened."""
        while len(self.screen_stack) > 1 and getattr(self.screen, "place", "") != "lobby":
            self.pop_screen()
