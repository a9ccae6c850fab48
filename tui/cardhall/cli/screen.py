"""Opens the full-screen app on this terminal. Textual is imported only once that is certain."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cardhall.cli.hangup import ENDING_SIGNALS, until_hung_up, until_signalled
from cardhall.core.cards import Seeded
from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase, language_of
from cardhall.hall.connection import Connection
from cardhall.hall.hall import Hall
from cardhall.local import client_of
from cardhall.protocol.client import HallClient
from cardhall.session.session import Session
from cardhall.settings.folders import Home
from cardhall.settings.keys import Value
from cardhall.settings.presets import Preset
from cardhall.store.archive import LOCAL_PLAYER
from cardhall.store.database import Database
from cardhall.store.folder_lock import shared_use
from cardhall.ui.terminal.terminal_type import is_dumb, is_web_page

if TYPE_CHECKING:
    from textual.driver import Driver

    from cardhall.formats.browse import Hands


@contextmanager
def local_session(
    seed: int | None = None, **overrides: Value | None
) -> Iterator[tuple[Session, asyncio.Runner]]:
    """With the event loop that it lives on. A `seed` keeps out of a running server's hall."""
    given = {key: value for key, value in overrides.items() if value is not None}
    with ExitStack() as stack:
        home, environ, served = Home.default(), _terminal_variables(), is_web_page(os.environ)
        if served:
            from tempfile import TemporaryDirectory

            # Anyone may open the page, so each visit is a guest's, in a folder that is thrown away.
            home = Home.at(Path(stack.enter_context(TemporaryDirectory(prefix="cardhall-"))))
            environ = {"LANG": f"{language_of(environ)}.UTF-8"}
        stack.enter_context(shared_use(home))
        database = stack.enter_context(closing(Database(home.database)))
        runner, rng = stack.enter_context(asyncio.Runner()), None if seed is None else Seeded(seed)
        client = _join_server(home, runner, stack) if seed is None else None
        if client is None:
            hall = Hall(database, rng=rng)
            client = client_of(
                Connection(hall, hall.register("web" if served else LOCAL_PLAYER), home)
            )
        store = stack.enter_context(closing(database.reader()))
        yield Session(client, store, home, environ, served=served, overrides=given, rng=rng), runner


def _join_server(home: Home, runner: asyncio.Runner, stack: ExitStack) -> HallClient | None:
    if not os.path.lexists(home.owner_socket):
        return None
    from cardhall.server.owner import join_server

    if (joined := runner.run(join_server(home))) is None:
        return None
    client, link = joined

    async def hang_up() -> None:
        link.close()
        await link.closed

    stack.callback(lambda: runner.run(hang_up()))
    return client


def _terminal_variables() -> dict[str, str]:
    """In the C locale, or one that is not installed, Python sets LC_CTYPE to UTF-8 for itself.

    That says nothing about the terminal, so a LANG that names another encoding holds.
    """
    environ = dict(os.environ)
    lang = environ.get("LANG", "")
    set_by_python = sys.flags.utf8_mode and environ.get("LC_CTYPE") in ("C.UTF-8", "UTF-8")
    if set_by_python and (lang in ("C", "POSIX") or "." in lang):
        del environ["LC_CTYPE"]
    return environ


def _on_a_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def require_terminal() -> None:
    if is_web_page(os.environ):
        return
    if not _on_a_terminal():
        raise CardhallError(Phrase("cli.no_terminal"))
    if is_dumb(os.environ):
        raise CardhallError(Phrase("cli.dumb_terminal", term=os.environ["TERM"]))


def _driver_class() -> "type[Driver] | None":
    """`None` leaves the choice to Textual."""
    if sys.platform != "win32" and "TEXTUAL_DRIVER" not in os.environ:
        from cardhall.ui.local_driver import LocalDriver

        return LocalDriver
    return None


def open_lobby() -> None:
    require_terminal()
    with local_session() as (session, runner):
        run_app(session, runner)


def run_app(
    session: Session,
    runner: asyncio.Runner,
    preset: Preset | None = None,
    hands: "Hands | None" = None,
) -> None:
    """Start at a table or in a replay; with neither, where the player left off."""
    # What start-up makes lives to the end, so the collector is kept from ever looking at it.
    gc.disable()
    from cardhall.ui.app import CardhallApp
    from cardhall.ui.navigation import OpenReplay, Sit

    start = Sit(preset) if preset else OpenReplay(hands) if hands else None
    app = CardhallApp(session, start, _driver_class())
    on_purpose = True

    def started() -> None:
        gc.freeze()
        gc.enable()

    def signalled() -> None:
        nonlocal on_purpose
        on_purpose = False
        app.exit()

    async def run() -> None:
        # Everything is stored already. The app's own exit is what restores the terminal.
        for number in (*ENDING_SIGNALS, signal.SIGINT):
            with suppress(NotImplementedError):
                asyncio.get_running_loop().add_signal_handler(number, signalled)
        asyncio.get_running_loop().call_later(1, started)
        await app.run_async()
        if on_purpose and session.hall.shared:
            session.hall.leave_table()

    runner.run(run())
    # A shell may pass its SIGHUP on only now, and the store has yet to be closed.
    with until_hung_up(), until_signalled():
        if app.farewell:
            click.echo(app.farewell)
    if session.hall.closed:
        raise CardhallError(Phrase("hall.gone"))
    if app.return_code:
        raise click.exceptions.Exit(app.return_code)
