"""Reading the SQLite file, from any thread or process, and its faults in words."""

import errno
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase

LOCK_WAIT = 5.0
"""Seconds to wait for another program's lock. A write counts them from when it was asked for."""

_FAULTS = {
    sqlite3.SQLITE_CORRUPT: "corrupt",
    sqlite3.SQLITE_NOTADB: "corrupt",
    sqlite3.SQLITE_IOERR: "disk",
    sqlite3.SQLITE_FULL: "full",
    sqlite3.SQLITE_READONLY: "read_only",
    sqlite3.SQLITE_CANTOPEN: "read_only",
    sqlite3.SQLITE_PERM: "read_only",
    sqlite3.SQLITE_BUSY: "busy",
    sqlite3.SQLITE_LOCKED: "busy",
    sqlite3.SQLITE_PROTOCOL: "busy",
}


class StoreError(CardhallError):
    """The store could not be read or written. What it holds is as it was."""


class Reader:
    """It cannot write. With a write-ahead log, a read never waits for a write."""

    def __init__(self, path: Path | None, address: str) -> None:
        self.path = path
        self.address = address
        """The URI by which SQLite opens it."""
        self._read_lock = threading.RLock()

    def __reduce__(self) -> tuple[object, ...]:
        return shared_reader, (self.path, self.address)

    def close(self) -> None:
        if connection := vars(self).pop("_reader", None):
            connection.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A connection for looking a few rows up."""
        with self._read_lock, self.faults():
            yield self._reader

    @contextmanager
    def reading_apart(self) -> Iterator[sqlite3.Connection]:
        """A connection of its own, for a read that may go through many rows."""
        if self.path is None:
            with self.reading() as connection:
                yield connection
        else:
            with self.faults(), closing(self._connect_to_read()) as connection:
                yield connection

    @contextmanager
    def faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.ProgrammingError):
                raise
            raise self.error(fault_of(error), why=error) from None
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise self.error("read_only", why=error.strerror) from None
        except OSError as error:
            if error.errno not in (errno.EROFS, errno.ENOSPC, errno.EDQUOT):
                raise
            fault = "read_only" if error.errno == errno.EROFS else "full"
            raise self.error(fault, why=error.strerror) from None

    def error(self, fault: str, **values: object) -> StoreError:
        return StoreError(Phrase(f"store.{fault}", path=self.path, **values))

    @cached_property
    def _reader(self) -> sqlite3.Connection:
        return self._connect_to_read()

    def _connect_to_read(self) -> sqlite3.Connection:
        connection = self._connect()
        connection.execute("PRAGMA query_only = ON")
        return connection

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.address,
            timeout=LOCK_WAIT,
            isolation_level=None,
            uri=True,
            check_same_thread=False,
        )
        with suppress(sqlite3.DatabaseError):  # The first query reports a damaged file.
            connection.execute("PRAGMA cache_size = -256")
        return connection


@cache
def shared_reader(path: Path | None, address: str) -> Reader:
    """One for the whole process."""
    return Reader(path, address)


def fault_of(error: sqlite3.DatabaseError) -> str:
    return _FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "failed")
