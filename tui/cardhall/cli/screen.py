"""Opens the full-screen app on this terminal. Textual is imported only once that is certain."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from random import Random
from typing import TYPE_CHECKING

import click

from cardhall.errors import CardhallError
from cardhall.hall.hall import Hall
from cardhall.hall.session import Session
from cardhall.history.database import Database
from cardhall.language import Phrase
from cardhall.settings.folders import Home
from cardhall.settings.keys import Value

if TYPE_CHECKING:
    from cardhall.ui.app import CardhallApp


@contextmanager
def local_session(seed: int | None = None, **overrides: Value | None) -> Iterator[Session]:
    home = Home.default()
    given = {key: value for key, value in overrides.items() if value is not None}
    with closing(Database(home.database)) as database:
        hall = Hall(database, rng=None if seed is None else Random(seed))
        with closing(Session(hall, home, os.environ, overrides=given)) as session:
            yield session


def require_terminal() -> None:
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        raise CardhallError(Phrase("cli.no_terminal"))


def open_lobby() -> None:
    require_terminal()
    with local_session() as session:
        run_app(session)


def run_app(session: Session, start: Callable[["CardhallApp"], object] | None = None) -> None:
    from cardhall.ui.app import CardhallApp

    app = CardhallApp(session, start)

    async def run() -> None:
        # Everything is stored already. Leaving by the front door is what restores the terminal.
        for name in ("SIGTERM", "SIGHUP", "SIGINT"):
            with suppress(AttributeError, NotImplementedError):
                asyncio.get_running_loop().add_signal_handler(getattr(signal, name), app.exit)
        await app.run_async()

    asyncio.run(run())
    if app.farewell:
        click.echo(app.farewell)
    if app.return_code:
        raise click.exceptions.Exit(app.return_code)
