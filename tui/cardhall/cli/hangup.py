"""Ends play in good order when the terminal goes, or the process is told to stop."""

import errno
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

import click

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase

ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def until_signalled() -> Iterator[None]:
    """SIGTERM and SIGHUP do what Ctrl+C does, once. After that they wait for the command to end."""
    listening = True

    def interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal listening
        if listening:
            listening = False
            # A running event loop has a handler that does not cut a move in two.
            handler = signal.getsignal(signal.SIGINT)
            (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, frame)

    before = {n: signal.getsignal(n) for n in ENDING_SIGNALS}
    for number, handler in before.items():
        if handler != signal.SIG_IGN:
            signal.signal(number, interrupt)
    click.get_current_context().call_on_close(
        lambda: [*map(signal.signal, before, before.values())]
    )
    with suppress(KeyboardInterrupt):
        try:
            yield
        finally:
            listening = False


@contextmanager
def until_hung_up() -> Iterator[None]:
    """A terminal that has gone is no error. Output that fails otherwise is one, with a message."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        gone = error.errno in (errno.EIO, errno.ENXIO, errno.EPIPE)
        if _can_flush() and not gone:
            raise
        discard_output()
        if not gone:
            raise CardhallError(Phrase("cli.output_failed", why=error.strerror)) from None


def discard_output() -> None:
    """Python flushes again at exit: give that somewhere to go."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _can_flush() -> bool:
    with suppress(OSError):
        sys.stdout.flush()
        return True
    return False
