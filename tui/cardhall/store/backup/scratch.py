"""The hidden folder in which a backup is made, and the clearing of those that a kill has left."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from cardhall.settings.folders import Home
from cardhall.store.backup.layout import UNPACKED

_PREFIX = ".cardhall-backup-"


@contextmanager
def scratch_folder(home: Home, parent: Path) -> Iterator[Path]:
    """It is locked while in use. A link to it in the data folder lets the next backup find it."""
    _clear_leftovers(home, parent)
    with TemporaryDirectory(prefix=_PREFIX, dir=parent) as name, _locked(scratch := Path(name)):
        link = home.data / f"{scratch.name}.link"
        with suppress(OSError):
            link.symlink_to(scratch)
        try:
            yield scratch
        finally:
            with suppress(OSError):
                link.unlink()


def _clear_leftovers(home: Home, parent: Path) -> None:
    """No restore is at work, since the caller shares the folder's lock."""
    for folder in (home.data, home.config):
        shutil.rmtree(folder / UNPACKED, ignore_errors=True)
    for link in home.data.glob(f"{_PREFIX}*.link"):
        with suppress(OSError):
            _clear(scratch := link.readlink())
            if not os.path.lexists(scratch):
                link.unlink()
    for scratch in parent.glob(f"{_PREFIX}*"):
        _clear(scratch)


def _clear(scratch: Path) -> None:
    with suppress(OSError, sqlite3.DatabaseError):
        if scratch.name.startswith(_PREFIX) and not scratch.is_symlink():
            with _locked(scratch):
                pass
            shutil.rmtree(scratch)


@contextmanager
def _locked(scratch: Path) -> Iterator[None]:
    with closing(sqlite3.connect(scratch / "lock", timeout=0, isolation_level=None)) as lock:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
        yield
