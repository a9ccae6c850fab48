"""The command palette: this screen's offers, every other screen, and every setting."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from textual import on
from textual.await_complete import AwaitComplete
from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.widgets import Input, OptionList

from cardhall.language import Phrase
from cardhall.settings.presets import DEFAULT_PRESET, Preset
from cardhall.ui import navigation as nav
from cardhall.ui.fitted import styled
from cardhall.ui.offers import Offer
from cardhall.ui.setting_fields import label_of, settings_keys
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.themed_app import ThemedApp

Commands = dict[str, Callable[[], object]]


class Palette(CommandPalette):
    """Textual's palette, made safe for keys that arrive faster than it searches or closes."""

    DEFAULT_CSS = stylesheet(__file__)

    def on_mount(self) -> None:
        self.query_one(Input).cursor_blink = False

    @on(Input.Submitted)
    async def _wait_for_results(self) -> None:
        """Enter would otherwise run what was highlighted before the last letters were typed."""
        while any(worker.node is self and not worker.is_finished for worker in self.workers):
            await asyncio.sleep(0.01)

    @on(OptionList.OptionSelected)
    def _ignore_once_closing(self, event: OptionList.OptionSelected) -> None:
        event.prevent_default(not self.is_active)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Textual raises on paging through a list that has no room on the screen."""
        return action != "command_list" or bool(
            self.query_one(OptionList).scrollable_content_region
        )

    def dismiss(self, result: None = None) -> AwaitComplete:
        return super().dismiss(result) if self.is_active else AwaitComplete()


async def palette_for(app: ThemedApp, offers: Iterable[Offer]) -> Palette:
    words = app.look.words
    here = [o for o in offers if o.binding and not o.refusal and o.name != "menu"]
    commands: Commands = {words(offer.label): offer.choose for offer in here}
    for label, request in _elsewhere(app, await asyncio.to_thread(app.session.presets.valid)):
        commands.setdefault(words(label), partial(app.post_message, request))
    commands.setdefault(words("actions.quit"), app.exit)

    class Everything(Provider):
        async def discover(self) -> Hits:
            for name, command in commands.items():
                yield DiscoveryHit(styled(name), command, text=name)

        async def search(self, query: str) -> Hits:
            match = self.matcher(query).match
            found = [(score, name) for name in commands if (score := match(name))]
            for score, name in found or [(1, words("app.nothing_found"))]:
                yield Hit(score, styled(name), commands.get(name, tuple), text=name)

    return Palette([Everything], placeholder=words("app.search"))


def _elsewhere(app: ThemedApp, presets: list[Preset]) -> Iterator[tuple[Phrase, nav.Request]]:
    session = app.session
    default = next((preset for preset in presets if preset.key == DEFAULT_PRESET), None)
    at_hand = session.hall.preset_at(session.guest) or default
    yield Phrase("app.lobby"), nav.OpenLobby()
    yield Phrase("actions.daily"), nav.OpenDaily()
    yield Phrase("actions.history"), nav.OpenHistory()
    yield Phrase("app.replay_latest"), nav.OpenStoredHand()
    yield Phrase("actions.settings"), nav.OpenSettings()
    if session.devices:
        yield Phrase("accounts.devices"), nav.OpenDevices()
    if at_hand:
        yield Phrase("actions.edit"), nav.OpenEditor(at_hand)
        yield Phrase("actions.drills"), nav.OpenDrills(at_hand)
    if session.hall.sharing:
        yield Phrase("actions.tables"), nav.OpenTables(at_hand)
    for preset in presets:
        yield Phrase("app.play", name=preset.text("name", app.look.words)), nav.Sit(preset)
    for key in settings_keys(session):
        yield Phrase("app.setting", name=label_of(key)), nav.OpenSettings(key.name)
