"""Keeps a restore apart from everything else that uses the folder.

Any number of processes share the lock, or one restore has it alone. It is SQLite's lock on an empty
file, because filelock's shared lock takes longer to import than local start-up has to spare.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.settings.folders import Home
from cardhall.store.database import make_private
from cardhall.store.reader import fault_of

LOCK = "use.lock"


def restore_marker(home: Home) -> Path:
    """A file that exists while the folder is part old and part restored."""
    return home.data / "restoring"


def refuse_half_restored(home: Home) -> None:
    if os.path.lexists(restore_marker(home)):
        raise CardhallError(Phrase("backup.unfinished", path=home.data))


@contextmanager
def shared_use(home: Home) -> Iterator[None]:
    """A folder that cannot be written is used without the lock, so that it can still be read."""
    with ExitStack() as stack:
        with suppress(OSError):
            home.data.mkdir(0o700, parents=True, exist_ok=True)
        make_private(home.data)
        try:
            lock = stack.enter_context(closing(_connect(home.data / LOCK)))
            lock.execute("BEGIN")
            lock.execute("SELECT * FROM sqlite_master")
        except sqlite3.DatabaseError as error:
            if fault_of(error) == "busy":
                raise CardhallError(Phrase("backup.restoring", path=home.data)) from None
        refuse_half_restored(home)
        yield


@contextmanager
def sole_use(home: Home) -> Iterator[None]:
    path = home.data / LOCK
    with ExitStack() as stack:
        try:
            lock = stack.enter_context(closing(_connect(path)))
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            if fault_of(error) == "busy":
                raise CardhallError(Phrase("backup.in_use", path=home.data)) from None
            raise CardhallError(Phrase("files.unwritable", path=path, why=error)) from None
        yield


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=0, isolation_level=None)
