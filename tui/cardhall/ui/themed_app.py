"""An app that follows its user's settings: theme, language, keys, terminal and music."""

import asyncio
import os
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from textual import events, on
from textual.app import App
from textual.dom import DOMNode
from textual.driver import Driver
from textual.filter import LineFilter, Monochrome, NoColor
from textual.reactive import var

from cardhall.core.errors import CardhallError, plain
from cardhall.session.session import Session
from cardhall.settings.folders import canonical, meant, shipped, stamp
from cardhall.settings.keys import Value
from cardhall.settings.watching import follow
from cardhall.ui.available_actions import KeepsPresses, keymap
from cardhall.ui.background import in_background
from cardhall.ui.drawing.look import HasLook, Look, large_for
from cardhall.ui.drawing.terminal_filter import TerminalFilter
from cardhall.ui.drawing.themes import DEFAULT_THEME, Theme, load_theme, theme_file
from cardhall.ui.music import play_music
from cardhall.ui.terminal.terminal_type import MANY_COLOURS, colours_of
from cardhall.ui.widgets.painted import Painted

MOST_STEPS_OF_A_KEY = 30
WATCH_AFTER = 0.5
LONGEST_LINE = 8000
"""Of a paste into a box of one line. A shared hand is the longest that any takes."""


class ThemedApp(App[None], HasLook, KeepsPresses):
    ALLOW_SELECT = False
    # It is opened by a key from the settings, with commands that depend on the screen.
    ENABLE_COMMAND_PALETTE = False
    CSS_PATH = Path(__file__).with_suffix(".tcss")

    look: var[Look] = var(None, init=False)  # type: ignore[arg-type]

    def __init__(self, session: Session, driver_class: type[Driver] | None = None) -> None:
        super().__init__(driver_class=driver_class)
        self.session = session
        self.farewell: str | None = None
        """To print once the terminal is back."""
        self.last_preset: str | None = None
        """Where the lobby's cursor should go."""
        self.animation_level = "none"
        self.presses = deque(maxlen=8)
        self._faults = [fault for fault in (session.settings_fault, session.system_fault) if fault]
        self._watched: tuple[Path, ...] = ()
        self._theme_stamp: object = None
        self._host_themes = session.presets.host.themes
        self._music: str | None = None
        self._last_key: events.Key | None = None
        self._shape = session.touch, False
        self._set_look(self._load_theme(self._faults.append) or load_theme(DEFAULT_THEME))

    @property
    def has_music(self) -> bool:
        return bool(self.session.preferences.sound.music) and not self.session.remote

    @property
    def editing_text(self) -> bool:
        """The keys go to a widget of many lines, which has the class -lines."""
        return bool(self.screen_stack and self.focused and self.focused.has_class("-lines"))

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            self.presses.append((event.key, event.time))
            self._last_key = event
        elif isinstance(event, events.Paste) and not self.editing_text:
            event.text = plain(event.text[:LONGEST_LINE])
        elif isinstance(event, events.Resize):
            shape = large_for(event.size, touch=self.session.touch)
            if shape != self._shape:
                self._shape = shape
                self.apply_settings()
        await super().on_event(event)

    async def caught_up(self) -> None:
        """Wait until the app has acted on what it has been given so far.

        A key goes to the focused widget and back up to the app, which runs its binding. Otherwise
        a letter, which a text box takes at once, could overtake the Backspace before it.
        """
        await self._take_messages()
        # A key is lost on the way if its widget is removed.
        for _ in range(MOST_STEPS_OF_A_KEY):
            key = self._last_key
            if key is None or not key.is_forwarded or key._stop_propagation:
                break
            await self._take_messages()
        self._last_key = None
        await self._take_messages()

    async def _take_messages(self) -> None:
        taken = asyncio.Event()
        self.call_later(taken.set)
        await taken.wait()

    def tell(self, text: str, *, warning: bool = False) -> None:
        """A passing notice."""
        self.clear_notifications()
        if warning:
            self.notify(text, severity="warning", timeout=12, markup=False)
        else:
            self.notify(text, timeout=4, markup=False)

    def follow_files(
        self,
        owner: DOMNode,
        paths: Callable[[], Iterable[Path]],
        look: Callable[[], Awaitable[object]],
    ) -> None:
        """For as long as the owner lasts, from when the first frame is out."""
        start = partial(in_background, owner, "refresh", partial(follow, paths, look))
        owner.set_timer(WATCH_AFTER, start)

    def ring(self) -> None:
        sound = self.session.preferences.sound
        if sound.bell and not sound.muted:
            self.bell()

    def change_settings(self, changes: Mapping[str, Value]) -> None:
        """The change holds for this stay even if it cannot be saved."""
        self.session.change(changes)
        self.apply_settings(self._load_theme(self._warn) if "theme" in changes else None)
        self.run_worker(self._save(changes), group="settings")
        if "aids.system" in changes:
            self.run_worker(self._follow_system(), group="settings")

    def apply_settings(self, theme: Theme | None = None) -> None:
        self._set_look(theme or self.look.theme)
        for screen in self.screen_stack:
            for widget in screen.query(Painted):
                widget.refresh(layout=True)
        self._play_music()

    def get_line_filters(self) -> Sequence[LineFilter]:
        # Textual's own filters for NO_COLOR follow the process, and ours the person's terminal.
        usual = [f for f in super().get_line_filters() if not isinstance(f, Monochrome | NoColor)]
        return [*usual, self._terminal] if self._terminal.enabled else usual

    def watch_look(self, look: Look) -> None:
        if self.is_running:
            self.set_keymap(keymap(look.preferences))

    @on(events.Mount)
    def _start_following(self) -> None:
        self.watch_look(self.look)
        if self._faults:
            self._warn(
                CardhallError(*(reason for fault in self._faults for reason in fault.reasons))
            )
        if self.session.served:
            self.session.hall.listeners.append(self._follow_host_theme)
            self._follow_host_theme()
        else:
            self.follow_files(self, self._theme_folders, self._reread_theme)
        self._play_music()

    @on(events.Unmount)
    def _stop_following(self) -> None:
        with suppress(ValueError):
            self.session.hall.listeners.remove(self._follow_host_theme)

    def _follow_host_theme(self) -> None:
        before, now = self._host_themes, self.session.presets.host.themes
        if now is not before:
            self._host_themes = now
            name = meant(self.session.preferences.theme, {*before, *now}) or ""
            if before.get(name) != now.get(name):
                self.call_later(lambda: self.apply_settings(self._load_theme(self._warn)))

    async def _save(self, changes: Mapping[str, Value]) -> None:
        try:
            # Quitting straight after a change must not lose it.
            await asyncio.shield(self.session.save(changes))
        except CardhallError as error:
            self._warn(error)

    async def _follow_system(self) -> None:
        await self.session.reread_system()
        if fault := self.session.system_fault:
            self._warn(fault)
        self.apply_settings()

    def _warn(self, error: CardhallError) -> None:
        self.tell(error.say(self.look.words.sentence), warning=True)

    def _load_theme(self, report: Callable[[CardhallError], None]) -> Theme | None:
        folder, hosted = self.session.home.themes, self.session.presets.host.themes
        file = theme_file(self.session.preferences.theme, folder)
        self._watched = (folder, file) if file else (folder,)
        self._theme_stamp = stamp(*self._watched)
        try:
            return load_theme(self.session.preferences.theme, folder, hosted)
        except CardhallError as error:
            report(error)
            return None

    def _theme_folders(self) -> list[Path]:
        return [self.session.home.themes, shipped("themes")]

    async def _reread_theme(self) -> None:
        if stamp(*self._watched) != self._theme_stamp:
            self.apply_settings(self._load_theme(self._warn))

    def _set_look(self, theme: Theme) -> None:
        session = self.session
        wanted, colours = session.preferences.display.ascii, colours_of(session.environ)
        ascii_only = wanted == "always" or (wanted == "auto" and not session.unicode)
        theme = theme.within_256() if colours == MANY_COLOURS else theme
        self._terminal = TerminalFilter(colours=colours, ascii=ascii_only, letters=session.unicode)
        large, short = self._shape
        words = replace(session.words, touch=large)
        look = Look(theme, words, session.preferences, colours, ascii_only, large, short)
        for name, on_now in (("-large", large), ("-short", short), ("-touch", session.touch)):
            self.set_class(on_now, name, update=self.is_running)
        textual_theme = theme.for_textual(canonical(session.preferences.theme), look.highlight)
        if textual_theme != self.current_theme:
            self.register_theme(textual_theme)
            self.set_reactive(App.theme, textual_theme.name)
            if self.is_running:
                # A reloaded theme has the name that it had, which alone would change nothing.
                self.mutate_reactive(App.theme)
            else:
                # Textual's own way would parse every style sheet a second time.
                self.stylesheet.set_variables(self.get_css_variables())
        self.look = look

    def _play_music(self) -> None:
        sound = self.session.preferences.sound
        wanted = sound.music if self.has_music and not sound.muted else None
        if wanted != self._music:
            self._music = wanted
            self.workers.cancel_group(self, "music")
            if wanted:
                in_background(self, "music", partial(self._loop_music, wanted))

    async def _loop_music(self, file: str) -> None:
        await play_music(self.session.home.config / os.path.expanduser(file))  # noqa: PTH111
