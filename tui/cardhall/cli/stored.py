"""The store, for commands that use it without a hall."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext

from cardhall.settings.folders import Home
from cardhall.store.archive import Archive, player_id
from cardhall.store.database import Database
from cardhall.store.folder_lock import refuse_half_restored, shared_use


@contextmanager
def opened_store() -> Iterator[Database]:
    """Looking at it creates no database."""
    home = Home.default()
    path = home.database if os.path.lexists(home.database) else None
    refuse_half_restored(home)
    with shared_use(home) if path else nullcontext(), closing(Database(path)) as database:
        yield database


@contextmanager
def stored_hands() -> Iterator[Archive]:
    """The local player's."""
    with opened_store() as database:
        yield Archive(database, player_id(database))
