"""The command palette: this screen's offers, every other screen, and every setting."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from textual.command import CommandInput, CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from cardhall.errors import plain
from cardhall.language import Phrase
from cardhall.settings.presets import DEFAULT_PRESET
from cardhall.ui.offers import Offer
from cardhall.ui.screens.settings import label_of, settings_keys

if TYPE_CHECKING:
    from cardhall.ui.app import CardhallApp

Command = tuple[str, Callable[[], object]]


class Menu(CommandPalette):
    DEFAULT_CSS = """
    Menu > Vertical { margin-top: 1; }
    Menu SearchIcon, Menu LoadingIndicator { display: none; }
    """

    def __init__(self, commands: list[Command], placeholder: str, nothing: str) -> None:
        class Commands(Provider):
            async def discover(self) -> Hits:
                for text, run in commands:
                    yield DiscoveryHit(Content(text), run, text)

            async def search(self, query: str) -> Hits:
                matcher = self.matcher(query[:40])
                hits = [(matcher.match(text), text, run) for text, run in commands]
                for score, text, run in [hit for hit in hits if hit[0] > 0] or [
                    (1, nothing, tuple)
                ]:
                    yield Hit(score, Content(text), run, text)

        super().__init__([Commands], placeholder=placeholder)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A key typed ahead can reach the palette before its list exists."""
        return self.is_mounted and self.is_active

    def on_mount(self) -> None:
        entry = self.query_one(CommandInput)
        entry.cursor_blink, entry.max_length = False, 80
        entry.restrict = r"[^\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]*"


def menu_for(app: "CardhallApp", offers: list[Offer], take: Callable[[Offer], None]) -> Menu:
    words = app.look.words
    here = [o for o in offers if o.run and not o.refusal and o.action != "menu"]
    commands = {words(offer.label): partial(take, offer) for offer in here}
    for label, go in _elsewhere(app):
        commands.setdefault(plain(words(label)), partial(app.guarded, go))
    return Menu(list(commands.items()), words("app.search"), words("app.nothing_found"))


def _elsewhere(app: "CardhallApp") -> Iterator[tuple[Phrase, Callable[[], object]]]:
    loaded, table = app.session.presets.sound(), app.session.guest.table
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
