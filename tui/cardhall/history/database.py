"""The SQLite file: opening it, its schema and migrations, and its faults in plain words."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from cardhall.errors import CardhallError
from cardhall.language import Phrase

APPLICATION_ID = 0x43617264  # "Card"

# Step n takes a database from version n to n + 1. A released step never changes: add another.
# Amounts are hundredths of a chip, and times are seconds since 1970.
MIGRATIONS = [
    """
    CREATE TABLE players (
        id INTEGER PRIMARY KEY, identity TEXT NOT NULL UNIQUE, name TEXT NOT NULL
    );
    CREATE TABLE rules (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE, edge REAL);
    CREATE TABLE shoes (
        id INTEGER PRIMARY KEY, salt TEXT NOT NULL, cards TEXT NOT NULL,
        finished INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE tables (
        id INTEGER PRIMARY KEY AUTOINCREMENT, owner INTEGER REFERENCES players,
        preset TEXT NOT NULL, claim TEXT NOT NULL, rules INTEGER REFERENCES rules,
        shoe INTEGER REFERENCES shoes, dealt INTEGER NOT NULL DEFAULT 0, unfinished TEXT,
        UNIQUE (owner, preset)
    );
    CREATE TABLE bankrolls (
        player INTEGER NOT NULL REFERENCES players, preset TEXT NOT NULL,
        for_chips INTEGER NOT NULL, start INTEGER NOT NULL, balance INTEGER NOT NULL,
        last_bet INTEGER NOT NULL DEFAULT 0, held_by INTEGER REFERENCES tables ON DELETE SET NULL,
        PRIMARY KEY (player, preset, for_chips), CHECK (balance >= 0 OR NOT for_chips)
    );
    CREATE TABLE top_ups (
        id INTEGER PRIMARY KEY, player INTEGER NOT NULL REFERENCES players, preset TEXT NOT NULL,
        time INTEGER NOT NULL, amount INTEGER NOT NULL
    );
    CREATE TABLE hands (
        id INTEGER PRIMARY KEY, rules INTEGER NOT NULL REFERENCES rules,
        shoe INTEGER NOT NULL REFERENCES shoes, dealt INTEGER NOT NULL, json TEXT NOT NULL
    );
    CREATE TABLE results (
        id INTEGER PRIMARY KEY, hand INTEGER NOT NULL REFERENCES hands,
        player INTEGER NOT NULL REFERENCES players, seat INTEGER NOT NULL, time INTEGER NOT NULL,
        preset TEXT NOT NULL, game TEXT NOT NULL, bet INTEGER NOT NULL, net INTEGER NOT NULL,
        balance INTEGER NOT NULL, special TEXT, moves TEXT NOT NULL, summary TEXT NOT NULL,
        seen_from INTEGER NOT NULL, expected REAL
    );
    CREATE INDEX results_by_player ON results (player);
    CREATE INDEX results_by_preset ON results (player, preset);
    CREATE TABLE mistakes (
        result INTEGER NOT NULL REFERENCES results, number INTEGER NOT NULL, habit TEXT NOT NULL,
        cost REAL NOT NULL, PRIMARY KEY (result, number)
    );
    CREATE TABLE drills (
        player INTEGER NOT NULL REFERENCES players, preset TEXT NOT NULL, situation TEXT NOT NULL,
        asked INTEGER NOT NULL, missed INTEGER NOT NULL, streak INTEGER NOT NULL,
        PRIMARY KEY (player, preset, situation)
    )
    """,
]

_FAULTS = {
    sqlite3.SQLITE_FULL: "full",
    sqlite3.SQLITE_IOERR: "full",
    sqlite3.SQLITE_READONLY: "read_only",
    sqlite3.SQLITE_CANTOPEN: "read_only",
    sqlite3.SQLITE_PERM: "read_only",
    sqlite3.SQLITE_BUSY: "busy",
    sqlite3.SQLITE_LOCKED: "busy",
    sqlite3.SQLITE_PROTOCOL: "busy",
}


class StoreError(CardhallError):
    """The store could not be read or written. What it holds is as it was."""


class Database:
    """With no path, a store that lives in memory and is forgotten.

    `fast` commits survive a crash of the program, but the last few may not survive a power cut.
    """

    def __init__(self, path: Path | None = None, *, fast: bool = False) -> None:
        self.path = path
        self._address = path.resolve().as_uri() if path else ":memory:"
        with self.faults():
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = self._connect()
            try:
                self._prepare(fast)
            except BaseException:
                self._connection.close()
                raise

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """The connection, for a quick look."""
        with self.faults():
            yield self._connection

    @contextmanager
    def reading_apart(self) -> Iterator[sqlite3.Connection]:
        """A connection of its own, for a long read on any thread."""
        if self.path is None:
            yield self._connection
            return
        with self.faults(), closing(self._connect()) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction: all of it is stored, or none."""
        with self.faults():
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                yield self._connection
                self._connection.execute("COMMIT")
            finally:
                if self._connection.in_transaction:
                    self._connection.execute("ROLLBACK")

    @contextmanager
    def faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.ProgrammingError):
                raise
            fault = _FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "corrupt")
            raise self.error(fault, why=error) from None
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise self.error("read_only", why=error.strerror) from None
        except OSError as error:
            if error.errno not in (errno.EROFS, errno.ENOSPC, errno.EDQUOT):
                raise
            fault = "read_only" if error.errno == errno.EROFS else "full"
            raise self.error(fault, why=error.strerror) from None

    def error(self, fault: str, **values: object) -> StoreError:
        return StoreError(Phrase(f"store.{fault}", path=self.path, **values))

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(
            self._address, timeout=5, isolation_level=None, uri=True, check_same_thread=False
        )

    def _prepare(self, fast: bool) -> None:
        """Nothing is written until the file is known to be ours, and not from a newer release."""
        try:
            version = self._version()
        except sqlite3.OperationalError as error:
            # A write-ahead log needs files beside the database. Without one, it can still be read.
            locked_out = _FAULTS.get(error.sqlite_errorcode & 0xFF) == "read_only"
            if not locked_out or Path(f"{self.path}-wal").exists():
                raise
            self._connection.close()
            self._address += "?immutable=1"
            self._connection = self._connect()
            version = self._version()
        self._connection.execute("PRAGMA foreign_keys = ON")
        self._connection.execute(f"PRAGMA synchronous = {'NORMAL' if fast else 'FULL'}")
        self._connection.execute("PRAGMA cache_size = -256")
        if version < len(MIGRATIONS):
            self._migrate()

    def _version(self) -> int:
        owner, version, tables = self._connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if version > len(MIGRATIONS):
            raise self.error("newer", found=version, known=len(MIGRATIONS))
        if owner != APPLICATION_ID and (tables or version):
            raise self.error("foreign")
        return int(version)

    def _migrate(self) -> None:
        # Changing the journal does not wait its turn. If another copy is in the way, that copy is
        # making the same change.
        with suppress(sqlite3.OperationalError):
            self._connection.execute("PRAGMA journal_mode = WAL")
        with self.writing() as connection:
            for step in MIGRATIONS[self._version() :]:
                for statement in step.split(";"):
                    connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
