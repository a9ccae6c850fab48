"""Runs the app on a terminal at the far end of a connection.

This is the only module that uses Textual's internals. tests/ssh/test_driver.py holds each of them
to what is assumed here.
"""

import asyncio
import sys
from collections.abc import Callable, Sequence
from typing import Any

from rich.console import RenderableType
from textual import events
from textual._styles_cache import StylesCache
from textual._xterm_parser import XTermParser
from textual.driver import Driver
from textual.filter import ANSIToTruecolor, LineFilter
from textual.keys import Keys
from textual.message import Message
from textual.screen import Screen

from cardhall.hall.session import Session
from cardhall.ssh.fairness import metered_task
from cardhall.ssh.frames import CLEAR, spell_frame
from cardhall.ssh.keyboard import Press
from cardhall.ui.app import CardhallApp
from cardhall.ui.terminal import colours_of

LONGEST_SEQUENCE = 32
# Reading a key leaves no state, and Textual's cache of keys would keep a player's parser alive.
_KEYS = XTermParser()


class RemoteDriver(Driver):
    """The connection sets the terminal up and restores it, so that it can even if the app fails."""

    def write(self, data: str) -> None:
        """Frames do not come this way. Of the rest, a remote terminal needs only the bell."""
        if data == "\a" and isinstance(self._app, RemoteApp):
            self._app.send(data)

    def start_application_mode(self) -> None:
        # From Python 3.12, each app that starts gives the whole loop an eager task factory.
        asyncio.get_running_loop().set_task_factory(metered_task)

    def disable_input(self) -> None:
        pass

    def stop_application_mode(self) -> None:
        pass

    def open_url(self, url: str, new_tab: bool = True) -> None:
        """The browser would be the host's."""


class RemoteApp(CardhallApp):
    """Whatever it raises ends this app alone, and is left in `fault`."""

    def __init__(self, session: Session, send: Callable[[str], None]) -> None:
        super().__init__(session, driver_class=RemoteDriver)
        self.send = send
        self.fault: Exception | None = None
        self.ready = asyncio.Event()
        self._colours = colours_of(session.environ)
        self._mouse_parser = XTermParser()
        # An app puts these in place of the process's own, which is only safe for one at a time.
        self._capture_stdout, self._capture_stderr = sys.stdout, sys.stderr  # type: ignore[assignment]

    def on_ready(self) -> None:
        self.ready.set()

    def take_press(self, press: Press) -> None:
        for event in self._read(press):
            event.time = press.time
            self.post_message(event.set_sender(self))

    def take_size(self, size: tuple[int, int]) -> None:
        self.post_message(events.Resize.from_dimensions(size, None))

    def redraw(self) -> None:
        """For a terminal that has missed frames, or has moved its cells about."""
        self.send(CLEAR)
        self.call_later(lambda: self.screen.refresh())

    def get_line_filters(self) -> Sequence[LineFilter]:
        # No theme uses ANSI colours, and this filter's one small cache is shared by every app.
        return [f for f in super().get_line_filters() if not isinstance(f, ANSIToTruecolor)]

    def save_screenshot(self, *args: Any, **options: Any) -> str:
        """The file would be the host's."""
        return ""

    def deliver_screenshot(self, *args: Any, **options: Any) -> None:
        """The file would be the host's."""

    def _read(self, press: Press) -> list[Message]:
        """A sequence that is not understood is dropped: its letters might play a hand."""
        text = press.text
        if press.pasted:
            return [events.Paste(text)]
        if len(text) > LONGEST_SEQUENCE:
            return []
        if text.startswith("\x1b[<"):
            return [mouse] if (mouse := self._mouse_parser.parse_mouse_code(text)) else []
        try:
            keys = list(_KEYS._sequence_to_key_events(text))
        except (ValueError, OverflowError):
            return []
        if not keys and len(text) == 2 and text[1].isalpha():
            keys = list(_KEYS._sequence_to_key_events(text[1], alt=True))
        return [key for key in keys if key.key != Keys.Ignore]

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        if renderable is not None and self.is_running and not self._batch_count:
            cursor = screen.outer_size.clamp_offset(self.cursor_position)
            self.send(spell_frame(self.console.render(renderable), self._colours, cursor))

    def _handle_exception(self, error: Exception) -> None:
        # Textual would spend a second drawing a traceback, with every local: hidden cards too.
        self.fault = self.fault or error
        self.exit(return_code=1)


def forget_departed() -> None:
    """Empty the cache in which Textual keeps the drawn lines of widgets that have gone."""
    StylesCache.get_inner_outer.cache_clear()
