"""Copies and checks the database as a file. Nothing here migrates it."""

import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import IO

from cardhall.store.database import file_uri
from cardhall.store.reader import fault_of

# The length and start of the lock-byte page, in SQLite's file format.
_LOCK_BYTES = (512, 1 << 30)


def copy_database(source: Path, target: Path) -> None:
    """The database as it is at one moment, with what is in its write-ahead log."""
    try:
        _copy(sqlite3.connect(source), target)
    except sqlite3.OperationalError as error:
        # In a folder that cannot be written SQLite can start no log, and can only read without one.
        if fault_of(error) != "read_only" or Path(f"{source}-wal").exists():
            raise
        _copy(sqlite3.connect(f"{file_uri(source.resolve())}?immutable=1", uri=True), target)


def _copy(reader: sqlite3.Connection, target: Path) -> None:
    with closing(reader), closing(sqlite3.connect(target)) as writer:
        # `backup` would wait for a lock without end. A read gives up after a few seconds.
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM sqlite_master")
        writer.execute("PRAGMA journal_mode = OFF")
        reader.backup(writer)


def find_damage(copy: Path) -> str | None:
    """The first fault in a copy of the database. An undamaged one is left in WAL mode."""
    try:
        with closing(sqlite3.connect(copy)) as connection:
            (finding,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
            if finding != "ok":
                return str(finding).splitlines()[-1]
            connection.execute("PRAGMA journal_mode = WAL")
    except sqlite3.DatabaseError as error:
        if fault_of(error) != "corrupt":
            raise
        return str(error)
    except UnicodeDecodeError as error:
        return error.reason
    return None


def is_open_elsewhere(database: Path) -> bool:
    """Finds programs that take no folder lock, such as an embedded table or an older release.

    Asking through SQLite would write a stale log into the file. Windows moves no file that is open.
    """
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError), database.open("r+b") as file:
            try:
                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, *_LOCK_BYTES)
            except (BlockingIOError, PermissionError):
                return True
    return False


def owner_and_version(file: IO[bytes]) -> tuple[int, int]:
    """The application id and the user version, from their places in SQLite's file header."""
    header = file.read(100)
    return int.from_bytes(header[68:72]), int.from_bytes(header[60:64])
