"""The SQLite file: opening and migrating it, and writing to it from any thread."""

import asyncio
import os
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any, TypeVar

from cardhall.store.reader import LOCK_WAIT, Reader, StoreError, fault_of
from cardhall.store.schema import APPLICATION_ID, MIGRATIONS

T = TypeVar("T")

LOG_BYTES = 4 * 2**20
"""The write-ahead log is cut back to this size once nobody is reading the rest."""

OLDEST_SQLITE = (3, 28)


def file_uri(path: PurePath) -> str:
    """SQLite takes no host in a URI, so a Windows share goes in the path: file:////nas/x."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def make_private(path: Path) -> None:
    """For its owner alone, where it exists and its file system has permissions."""
    with suppress(OSError):
        if (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & ~0o077)


class Database(Reader):
    """With no path, a store that lives in memory and is forgotten.

    A write may wait for a lock or a disk, so on an event loop it goes through `run`.
    A commit is on the disk when it returns, and survives a power cut.
    """

    def __init__(self, path: Path | None = None) -> None:
        super().__init__(path, file_uri(path.resolve()) if path else ":memory:")
        self._thread = ThreadPoolExecutor(1, "store")
        self._job = threading.local()
        self._waiting: deque[tuple[Callable[[], object], Future[Any]]] = deque()
        self._write_lock = threading.RLock() if path else self._read_lock
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            needed = ".".join(map(str, OLDEST_SQLITE))
            raise self.error("old_sqlite", found=sqlite3.sqlite_version, needed=needed)
        with self.faults():
            if path:
                path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._writer = self._connect()
            try:
                self._prepare()
                self._reader = self._connect_to_read() if path else self._writer
            except BaseException:
                self._writer.close()
                raise

    def close(self) -> None:
        self._thread.shutdown()
        super().close()
        self._writer.close()

    def reader(self) -> Reader:
        return Reader(self.path, self.address)

    async def run(self, write: Callable[[], T], *, grouped: bool = False) -> T:
        """Call a function that writes, on the store's thread, in the order asked.

        `grouped` writes that are waiting together share one commit, and none returns before it.
        Such a function must do nothing but its one transaction.
        """
        if self.path is None:
            return write()
        deadline, outcome = time.monotonic() + LOCK_WAIT, Future[T]()
        if grouped:
            self._waiting.append((write, outcome))

        def job() -> T:
            self._job.deadline = deadline
            if not grouped:
                return write()
            if not outcome.done():
                self._commit_waiting(outcome)
            return outcome.result()

        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, job)
        finally:
            outcome.cancel()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, or inside one a part of it: all of it is stored, or none."""
        with self._write_lock, self.faults():
            if part := self._writer.in_transaction:
                self._writer.execute("SAVEPOINT part")
            else:
                self._begin()
            try:
                yield self._writer
                self._writer.execute("RELEASE part" if part else "COMMIT")
            except BaseException:
                if self._writer.in_transaction:
                    self._writer.execute("ROLLBACK TO part" if part else "ROLLBACK")
                raise

    def _commit_waiting(self, own: Future[Any]) -> None:
        """A write that fails is undone alone, unless SQLite has undone the whole transaction."""
        results: dict[Future[Any], object] = {}
        try:
            with self.writing() as connection:
                for _ in range(len(self._waiting)):
                    write, outcome = self._waiting.popleft()
                    try:
                        if not outcome.done() and outcome.set_running_or_notify_cancel():
                            results[outcome] = write()
                    except Exception as error:
                        outcome.set_exception(error)
                        if not connection.in_transaction:
                            raise
        except Exception as error:
            # If the transaction never began, the others keep their own time to wait for a lock.
            for outcome in {own, *results}:
                with suppress(InvalidStateError):
                    outcome.set_exception(error)
        else:
            for outcome, result in results.items():
                outcome.set_result(result)

    def _begin(self) -> None:
        """Writes that queued behind a lock share one wait, so none waits for each in turn."""
        deadline = getattr(self._job, "deadline", time.monotonic() + LOCK_WAIT)
        while True:
            try:
                self._writer.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                if fault_of(error) != "busy" or time.monotonic() > deadline:
                    raise
            time.sleep(0.01)

    def _prepare(self) -> None:
        """Nothing is written until the file is known to be ours, and not from a newer release."""
        try:
            version = self._version()
        except sqlite3.OperationalError as error:
            # A write-ahead log needs files beside the database. Without one, it can still be read.
            if fault_of(error) != "read_only" or Path(f"{self.path}-wal").exists():
                raise
            self._writer.close()
            self.address += "?immutable=1"
            self._writer = self._connect()
            version = self._version()
        if self.path:
            for ending in ("", "-wal", "-shm"):
                make_private(Path(f"{self.path.resolve()}{ending}"))
        self._writer.execute("PRAGMA foreign_keys = ON")
        self._writer.execute("PRAGMA synchronous = FULL")
        self._writer.execute(
            "PRAGMA fullfsync = ON"
        )  # macOS's fsync leaves data in the drive's cache.
        self._writer.execute(f"PRAGMA journal_size_limit = {LOG_BYTES}")
        # A copy made by VACUUM INTO has no write-ahead log. The change fails if the file is
        # read-only, or if another copy of Cardhall is making the same change.
        with suppress(sqlite3.OperationalError):
            self._writer.execute("PRAGMA journal_mode = WAL")
        if version < len(MIGRATIONS):
            try:
                self._migrate()
            except StoreError as error:
                if not any(getattr(r, "key", "") == "store.read_only" for r in error.reasons):
                    raise
                self._migrate_a_copy()
        if self._writer.execute("PRAGMA journal_mode").fetchone() == ("wal",):
            # Only the start of a write can then be held up, and `_begin` does that waiting.
            self._writer.execute("PRAGMA busy_timeout = 0")

    def _version(self) -> int:
        owner, version, tables = self._writer.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if version > len(MIGRATIONS):
            raise self.error("newer", found=version, known=len(MIGRATIONS))
        if owner != APPLICATION_ID and (tables or version):
            raise self.error("foreign")
        return int(version)

    def _migrate(self) -> None:
        with self.writing() as connection:
            for step in MIGRATIONS[self._version() :]:
                for statement in step:
                    statement(connection) if callable(statement) else connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _migrate_a_copy(self) -> None:
        """An older file that cannot be written is read from memory, and still refuses writes."""
        self.address = f"file:{os.urandom(16).hex()}?mode=memory&cache=shared"
        with closing(self._writer) as original:
            self._writer = self._connect()
            original.backup(self._writer)
        self._migrate()
        self._writer.execute("PRAGMA query_only = ON")
