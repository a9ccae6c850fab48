"""Textual's driver for a POSIX terminal, changed to survive what terminals really do.

It reads keys as the server does, leaves when the terminal has gone, and suspends as a shell
expects. tests/ui/terminal/ holds each assumption about Textual, through the real process.
"""

import asyncio
import os
import re
import select
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TextIO, cast

from textual import constants, events
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver

from cardhall.ui.terminal.key_events import events_of
from cardhall.ui.terminal.key_splitter import KEY_GAP, KeySplitter, Press
from cardhall.ui.themed_app import ThemedApp

MOUSE = "\x1b[<"
assert sys.platform != "win32"

SUSPEND_KEY = "ctrl+z"
# How soon the input thread notices that it should stop, and how soon the screen comes back.
POLL = 0.1

# The focus, the answer about a mode, and the size.
_REPORT = re.compile(r"\x1b\[(?:[IO]|\?\d{1,5};\d\$y|48(?:;\d{1,5}(?::[\d:]*)?){4}t)")
_KITTY_REQUEST = re.compile(r"\x1b\[>\d+u")
# Textual asks for every key as a sequence, which input methods do not work with. This asks only for
# Escape and keys with Ctrl or Alt, each with the key that a US layout has in its place.
_OUR_KITTY_REQUEST = "\x1b[>5u"


class _Output:
    """If a write failed, Textual's writer thread would die, and the app then wait for it."""

    def __init__(self, file: TextIO, failed: Callable[[], None]) -> None:
        self._file = file
        self._failed = failed

    def write(self, text: str) -> None:
        self._attempt(self._file.write, text)

    def flush(self) -> None:
        self._attempt(self._file.flush)

    def _attempt(self, act: Callable[..., object], *arguments: str) -> None:
        try:
            act(*arguments)
        except OSError:
            self._failed()


class LocalDriver(LinuxDriver):
    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        # Textual draws on standard error, which may have been redirected.
        self._file = cast(Any, _Output(sys.stdout, self._exit))
        self._suspended = False
        # Textual's handlers stop the process even where no shell can continue it.
        self._loop.add_signal_handler(signal.SIGTSTP, self._suspend)
        self._loop.add_signal_handler(signal.SIGCONT, self._release_terminal)

    def write(self, data: str) -> None:
        if not self._suspended:
            super().write(_OUR_KITTY_REQUEST if _KITTY_REQUEST.fullmatch(data) else data)

    def start_application_mode(self) -> None:
        """Textual's gives up in silence if the terminal has gone, or belongs to another job."""
        self._suspended = True
        if not os.isatty(self.fileno):
            self._exit()
        elif self._in_background:
            os.kill(0, signal.SIGTTOU)
            self._resume_soon()
        else:
            self._suspended = False
            super().start_application_mode()  # type: ignore[no-untyped-call]

    def stop_application_mode(self) -> None:
        if not self._suspended:
            super().stop_application_mode()

    def disable_input(self) -> None:
        if not self._suspended:
            super().disable_input()

    def run_input_thread(self) -> None:
        splitter, parser = KeySplitter(escape_wait=constants.ESCAPE_DELAY), XTermParser()
        silence = 0.0
        while not self.exit_event.is_set():
            wait = splitter.wait
            timeout = POLL if wait is None else min(wait, POLL)
            presses: list[Press] = []
            if (data := self._read(timeout)) == b"":
                self._exit()
                return
            if data:
                presses, silence = splitter.feed(data), 0.0
            elif wait is not None and (silence := silence + timeout) >= wait:
                presses = splitter.flush()
            for number, press in enumerate(presses):
                if not (press.text.startswith(MOUSE) or _REPORT.fullmatch(press.text)):
                    self._let_app_catch_up(KEY_GAP if number else 0)
                self._send(press, parser)

    def _let_app_catch_up(self, gap: float) -> None:
        """A key may open a window, and those typed straight after it are meant for that."""
        if isinstance(self._app, ThemedApp) and not self.exit_event.wait(gap):
            with suppress(TimeoutError):
                asyncio.run_coroutine_threadsafe(self._app.caught_up(), self._loop).result(1)

    def _read(self, timeout: float) -> bytes | None:
        """`None` if nothing has come in that time, and no bytes if the terminal has gone."""
        try:
            ready, _, _ = select.select([self.fileno], [], [], timeout)
            return os.read(self.fileno, 4096) if ready else None
        except BlockingIOError:
            return None
        except OSError:
            return b""

    def _send(self, press: Press, parser: XTermParser) -> None:
        report = _REPORT.fullmatch(press.text)
        for event in parser.feed(press.text) if report else events_of(press, parser):
            event.time = press.time
            if isinstance(event, events.Key) and event.key == SUSPEND_KEY:
                self._loop.call_soon_threadsafe(self._undo_or_suspend, event)
            else:
                self.process_message(event)

    def _exit(self) -> None:
        self._loop.call_soon_threadsafe(self._app.exit)

    def _undo_or_suspend(self, key: events.Key) -> None:
        if isinstance(self._app, ThemedApp) and self._app.editing_text:
            self.process_message(key)
        else:
            self._suspend()

    def _suspend(self) -> None:
        """Stop the whole job, as the terminal would: a launcher, and the music too.

        Where there is no shell to come back from, the system ignores the signal.
        """
        if self._release_terminal():
            self._loop.remove_signal_handler(signal.SIGTSTP)
            os.kill(0, signal.SIGTSTP)
            self._loop.add_signal_handler(signal.SIGTSTP, self._suspend)

    def _release_terminal(self) -> bool:
        """Restore the terminal, and take it again as soon as this is its foreground job."""
        if self._suspended or self._leaving:
            return False
        self.suspend_application_mode()
        self._suspended = True
        self._resume_soon()
        return True

    def _resume_soon(self) -> None:
        # The delay counts from when the loop runs again, so that `kill %1` is seen first.
        self._loop.call_soon(self._loop.call_later, POLL, self._resume)

    def _resume(self) -> None:
        if not self._leaving:
            self.start_application_mode()
            self._app.refresh(layout=True)

    @property
    def _leaving(self) -> bool:
        return self._app.return_code is not None

    @property
    def _in_background(self) -> bool:
        with suppress(OSError):
            return os.tcgetpgrp(self.fileno) != os.getpgrp()
        return False
