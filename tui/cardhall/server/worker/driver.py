"""Runs the app on a terminal at the far end of a connection.

It uses Textual's internals. tests/server/test_driver.py holds each of them to what is assumed here.
"""

import asyncio
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from rich.console import RenderableType
from rich.segment import Segment
from textual import events
from textual._xterm_parser import XTermParser
from textual.color import TRANSPARENT
from textual.driver import Driver
from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Region
from textual.screen import Screen

from cardhall.server.metering import metered_task
from cardhall.server.worker.frames import CLEAR, Frames, move_to
from cardhall.session.session import Session
from cardhall.ui.app import CardhallApp
from cardhall.ui.browser import PAGE_REQUEST, PageState, ask_page
from cardhall.ui.terminal.key_events import events_of
from cardhall.ui.terminal.key_splitter import Press
from cardhall.ui.terminal.terminal_type import colours_of
from cardhall.ui.widgets.painted import DirectPainter, Painted


class RemoteDriver(Driver):
    """The connection sets the terminal up and restores it, so that it can even if the app fails."""

    def write(self, data: str) -> None:
        """Frames do not come this way. A remote terminal needs the bell, and copied text."""
        if data.startswith(("\a", "\x1b]52;", PAGE_REQUEST)) and isinstance(self._app, RemoteApp):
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


class RemoteApp(CardhallApp, DirectPainter):
    """Whatever it raises ends this app alone, and is left in `fault`.

    A repainted widget in plain view goes straight to the terminal, for a third of what it costs
    through Textual's compositor.
    """

    def __init__(self, session: Session, send: Callable[[str], None]) -> None:
        super().__init__(session, driver_class=RemoteDriver)
        self.send = send
        self.fault: Exception | None = None
        self.ready = asyncio.Event()
        self.has_changes = asyncio.Event()
        self._changed_since_press = asyncio.Event()
        self._steps: dict[Callable[[], object], None] = {}
        self._changed: dict[Painted, None] = {}
        self._frames = Frames(colours_of(session.environ))
        self._page = PageState() if session.in_browser else None
        self._mouse_parser = XTermParser()
        # An app puts these in place of the process's own, which is only safe for one at a time.
        self._capture_stdout, self._capture_stderr = sys.stdout, sys.stderr  # type: ignore[assignment]

    def on_ready(self) -> None:
        self.ready.set()

    def take_press(self, press: Press) -> None:
        self._changed_since_press.clear()
        for event in events_of(press, self._mouse_parser):
            event.time = press.time
            self.post_message(event.set_sender(self))

    async def answered(self) -> None:
        """Wait until the screen has changed, and the last press has had its effect.

        At a shared table, the first change may be another player's doing.
        """
        await self._changed_since_press.wait()
        await self.caught_up()

    def take_size(self, size: tuple[int, int]) -> None:
        self._frames.forget()
        self.post_message(events.Resize.from_dimensions(size, None))

    def redraw(self) -> None:
        """For a terminal that has missed frames, or has moved its cells about."""
        self._frames.forget()
        self._page = self._page and PageState()
        self.send(CLEAR)
        self.call_later(lambda: self.screen.refresh())

    def paint_soon(self, widget: Painted) -> None:
        self._changed[widget] = None
        self.has_changes.set()
        self._changed_since_press.set()

    def before_next_frame(self, step: Callable[[], object]) -> None:
        self._steps[step] = None
        self.has_changes.set()

    def paint_changes(self) -> None:
        steps, self._steps = self._steps, {}
        if not self.is_running or self._exit:
            self.has_changes.clear()
            return
        with self._context():
            for step in steps:
                step()
            widgets, self._changed = self._changed, {}
            self.has_changes.clear()
            screen = self.screen
            if frame := [segment for widget in widgets for segment in self._paint(widget, screen)]:
                self._send_frame(frame, screen)

    def get_line_filters(self) -> Sequence[LineFilter]:
        # No theme uses ANSI colours, and this filter's one small cache is shared by every app.
        return [f for f in super().get_line_filters() if not isinstance(f, ANSIToTruecolor)]

    def copy_to_clipboard(self, text: str) -> None:
        if self._page:
            ask_page(self, "copy", text)
        else:
            super().copy_to_clipboard(text)

    def save_screenshot(self, *args: Any, **options: Any) -> str:
        """The file would be the host's."""
        return ""

    def deliver_screenshot(self, *args: Any, **options: Any) -> None:
        """The file would be the host's."""

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        if renderable and self.is_running and not self._batch_count:
            self._send_frame(self.console.render(renderable), screen)
            self._changed_since_press.set()

    def _send_frame(self, segments: Iterable[Segment], screen: Screen[Any]) -> None:
        cursor = screen.outer_size.clamp_offset(self.cursor_position)
        if frame := self._frames.encode(segments, cursor):
            self.send(frame)
        if self._page:
            my_turn = any(getattr(each, "my_turn", False) for each in self.screen_stack)
            self._page.follow(
                self, f"▸ {self.look.words('web.your_turn')} · " * my_turn + self.TITLE
            )

    def _paint(self, widget: Painted, screen: Screen[Any]) -> Iterator[Segment]:
        place = None if self._batch_count else _in_plain_view(widget, screen)
        if not place or not (painted := widget.paint_over(place.size)):
            widget.repaint_when_idle()
            return
        canvas, changes = painted
        widget._styles_cache.set_dirty(*changes)
        filters = self.get_line_filters()
        for x, y, columns, _ in changes:
            segments = canvas.segments(y, x, x + columns)
            for line_filter in filters:
                segments = line_filter.apply(segments, TRANSPARENT)
            yield move_to(place.x + x, place.y + y)
            yield from segments

    def _handle_exception(self, error: Exception) -> None:
        # Textual would spend a second drawing a traceback, with every local: hidden cards too.
        # Once the app is leaving, a screen that was still opening fails for want of its widgets.
        if not self._exit:
            self.fault = error
            self.exit(return_code=1)


def _in_plain_view(widget: Painted, screen: Screen[Any]) -> Region | None:
    """Where the widget is, if all of it shows: no notice lies over it, and nothing clips it."""
    front_to_back = screen._compositor.visible_widgets
    if widget not in front_to_back:
        return None
    region, clip = front_to_back[widget]
    for other, (place, _) in front_to_back.items():
        if other is widget:
            break
        if place.overlaps(region):
            return None
    return region if clip.contains_region(region) else None
