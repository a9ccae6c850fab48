"""The command palette: this screen's offers, every other screen, and every setting."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from textual import events
from textual.fuzzy import Matcher
from textual.widget import Widget
from textual.widgets import Input

from cardhall.language import Phrase, Words
from cardhall.settings.presets import DEFAULT_PRESET
from cardhall.ui.offers import Offer
from cardhall.ui.screens.dialogs import Choices, Dialog, Entry
from cardhall.ui.screens.settings import label_of, settings_keys
from cardhall.ui.widgets.row_list import RowList

if TYPE_CHECKING:
    from cardhall.ui.app import CardhallApp

Command = tuple[str, Callable[[], object]]


class Menu(Dialog[Callable[[], object]]):
    """Textual's own palette raises when keys arrive as it opens or closes, as they do over SSH."""

    DEFAULT_CSS = """
    Menu > Vertical { height: 90%; max-height: 30; }
    Menu Entry, Menu Entry:focus { margin: 1 1 0 1; }
    Menu Choices { height: 1fr; max-height: 100%; }
    """

    def __init__(self, commands: list[Command], words: Words) -> None:
        super().__init__()
        self._commands = commands
        self._entry, self._list = Entry("", 40), Choices(words("actions.menu"))
        self._entry.placeholder, self._list.can_focus = words("app.search"), False

    def parts(self) -> Iterable[Widget]:
        yield from (self._entry, self._list)

    def on_mount(self) -> None:
        self._list.rows = self._commands

    def on_input_changed(self, message: Input.Changed) -> None:
        match = Matcher(message.value.strip()).match if message.value.strip() else lambda text: 1
        found = [command for command in self._commands if match(command[0])]
        self._list.rows = sorted(found, key=lambda command: -match(command[0]))
        self._list.cursor = 0

    def on_key(self, event: events.Key) -> None:
        if event.key in ("up", "down", "pageup", "pagedown", "enter"):
            self._list.on_key(event)

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        self.answer(message.row[1])


def menu_for(app: "CardhallApp", offers: list[Offer], take: Callable[[Offer], None]) -> Menu:
    words = app.look.words
    here = [o for o in offers if o.run and not o.refusal and o.action != "menu"]
    commands: dict[str, Callable[[], object]] = {words(o.label): partial(take, o) for o in here}
    for label, go in _elsewhere(app):
        commands.setdefault(words(label), go)
    return Menu(list(commands.items()), words)


def _elsewhere(app: "CardhallApp") -> Iterator[tuple[Phrase, Callable[[], object]]]:
    loaded, table = app.session.presets.valid(), app.session.guest.table
    at_hand = table.preset if table else next((p for p in loaded if p.key == DEFAULT_PRESET), None)
    yield Phrase("app.lobby"), app.open_lobby
    yield Phrase("actions.history"), app.open_history
    yield Phrase("app.replay_latest"), app.open_stored_hand
    yield Phrase("actions.settings"), app.open_settings
    if at_hand:
        yield Phrase("actions.edit"), partial(app.open_editor, at_hand)
        yield Phrase("actions.drills"), partial(app.open_drills, at_hand)
    if app.session.hall.sharing:
        yield Phrase("actions.tables"), partial(app.open_tables, at_hand)
    for preset in loaded:
        yield Phrase("app.play", name=preset.text("name", app.look.words)), partial(app.sit, preset)
    for key in settings_keys(app.session):
        yield Phrase("app.setting", name=label_of(key)), partial(app.open_settings, key.name)
    yield Phrase("actions.quit"), app.exit
