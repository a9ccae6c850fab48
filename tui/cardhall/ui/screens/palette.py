"""The command palette: this screen's actions, every other screen, and every setting."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from textual import events, on
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.await_remove import AwaitRemove
from textual.command import (
    CommandInput,
    CommandList,
    CommandPalette,
    DiscoveryHit,
    Hit,
    Hits,
    Provider,
    SearchIcon,
)
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Input, LoadingIndicator, OptionList

from cardhall.core.language import Phrase, Words
from cardhall.settings.presets import DEFAULT_PRESET, Preset
from cardhall.settings.shortlist import shortlist_first
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import AvailableAction
from cardhall.ui.destinations import destinations
from cardhall.ui.drawing.fitted import styled
from cardhall.ui.screens.setting_fields import label_of, settings_keys
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.themed_app import ThemedApp
from cardhall.ui.widgets.dialogs import Choose

Commands = dict[str, Callable[[], object]]


class _Results(CommandList):
    def on_click(self, event: events.Click) -> None:
        """Textual raises on a click on a row that a search has cleared since."""
        event.prevent_default(event.style.meta.get("option", -1) >= self.option_count)


class Palette(CommandPalette):
    """Textual's palette, made safe for keys that arrive faster than it searches or closes."""

    DEFAULT_CSS = stylesheet(__file__)

    def compose(self) -> ComposeResult:
        """As Textual's, but for the list."""
        with Vertical(id="--container"):
            with Horizontal(id="--input"):
                yield SearchIcon()
                yield CommandInput(placeholder=self._placeholder, select_on_focus=False)
            with Vertical(id="--results"):
                yield _Results()
                yield LoadingIndicator()

    def on_mount(self) -> None:
        self.query_one(Input).cursor_blink = False

    @on(Input.Submitted)
    async def _wait_for_results(self) -> None:
        """Enter would otherwise run what was highlighted before the last letters were typed."""
        while any(worker.node is self and not worker.is_finished for worker in self.workers):
            await asyncio.sleep(0.01)

    @on(Input.Changed)
    @on(OptionList.OptionSelected)
    def _ignore_once_closing(self, event: Message) -> None:
        event.prevent_default(not self.is_active)

    def remove(self) -> AwaitRemove:
        """Textual raises if a search ends after its list has gone."""
        self.workers.cancel_node(self)
        return super().remove()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Textual raises on paging through a list that has no room on the screen."""
        return action != "command_list" or bool(
            self.query_one(OptionList).scrollable_content_region
        )

    def dismiss(self, result: None = None) -> AwaitComplete:
        return super().dismiss(result) if self.is_active else AwaitComplete()


async def palette_for(app: ThemedApp, actions: Iterable[AvailableAction]) -> Palette:
    words = app.look.words
    here = [o for o in actions if o.binding and not o.refusal and o.name != "menu"]
    commands: Commands = {words(action.label): action.choose for action in here}
    known_as = {words("actions.afresh"): _in_two_languages(words, "places.afresh_words")}
    for label, other_words, request in _elsewhere(app, await app.session.library.valid()):
        commands.setdefault(words(label), partial(app.post_message, request))
        known_as[words(label)] = other_words and _in_two_languages(words, other_words)
    commands.setdefault(words("actions.quit"), app.exit)

    def row(name: str) -> Content:
        return Content("\n") + styled(name) + "\n " if app.look.large else styled(name)

    class Everything(Provider):
        async def discover(self) -> Hits:
            for name, command in commands.items():
                yield DiscoveryHit(row(name), command, text=name)

        async def search(self, query: str) -> Hits:
            match = self.matcher(query).match
            scores = {name: match(name) for name in commands}
            # Another word for a command ranks above letters that are only scattered in a name.
            whole = match(query) * 0.9
            for name, others in known_as.items():
                if name in scores and any(
                    word.startswith(query.strip().lower()) for word in others.split()
                ):
                    scores[name] = max(scores[name], whole)
            found = [(score, name) for name, score in scores.items() if score]
            for score, name in found or [(1, words("app.nothing_found"))]:
                yield Hit(score, row(name), commands.get(name, tuple), text=name)

    return Palette([Everything], placeholder=words("app.search"))


def open_menu(
    app: ThemedApp, actions: Iterable[AvailableAction], search: Callable[[], object]
) -> None:
    """Some of the screen's actions, and then the usual places unless this is the lobby."""
    words, page = app.look.words, app.screen
    last = sorted(actions, key=lambda action: action.name == "quit")
    commands: Commands = {words(action.label): action.choose for action in last}
    usual = {"history": nav.OpenHistory(), "settings": nav.OpenSettings()}
    for name, request in usual.items() if getattr(page, "place", "") != "lobby" else ():
        commands.setdefault(words(f"actions.{name}"), partial(app.post_message, request))
    commands[words("app.search_all")] = search
    menu = Choose(words("actions.menu"), list(commands.items()))
    menu.open(page, page.call_after_refresh)


def _in_two_languages(words: Words, key: str) -> str:
    """English works too, so that nobody has to turn an input method on."""
    return f"{words(key)} {Words()(key)}"


def _elsewhere(app: ThemedApp, presets: list[Preset]) -> Iterator[tuple[Phrase, str, nav.Request]]:
    """Each with its label, and the message that has other words for it."""
    session = app.session
    usual = min(presets, key=lambda preset: preset.key != DEFAULT_PRESET)
    table = session.hall.table
    at_hand = table.preset if table else getattr(app.screen, "preset", None) or usual
    yield Phrase("app.lobby"), "places.lobby_words", nav.OpenLobby()
    for place in destinations(session, at_hand).values():
        for each in place:
            yield each.says("label"), each.says("words").key, each.request
    yield Phrase("actions.settings"), "places.settings_words", nav.OpenSettings()
    yield Phrase("actions.edit"), "places.edit_words", nav.OpenEditor(at_hand)
    known = {preset.key: preset for preset in presets}
    for preset in map(known.__getitem__, shortlist_first(known)):
        yield Phrase("app.play", name=preset.text("name", app.look.words)), "", nav.Sit(preset)
    for key in settings_keys(session):
        yield Phrase("app.setting", name=label_of(key)), "", nav.OpenSettings(key.name)
