"""The store, for commands that use it without a hall."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress

from cardhall.protocol.progress import HandReview
from cardhall.session.standard import read_standard
from cardhall.settings.folders import Home
from cardhall.settings.preferences import read_preferences
from cardhall.store.archive import Archive, player_id
from cardhall.store.database import Database
from cardhall.store.folder_lock import refuse_half_restored, shared_use
from cardhall.store.reader import StoreError
from cardhall.store.reviews import KeepReviews
from cardhall.store.writes import keep_reviews


@contextmanager
def opened_store(*, create: bool = False) -> Iterator[Database]:
    """Looking at it creates no database."""
    home = Home.default()
    path = home.database if create or os.path.lexists(home.database) else None
    refuse_half_restored(home)
    with shared_use(home) if path else nullcontext(), closing(Database(path)) as database:
        yield database


@contextmanager
def stored_hands() -> Iterator[Archive]:
    """The local player's."""
    with opened_store() as database:
        yield Archive(database, player_id(database))


@contextmanager
def reviewed_hands() -> Iterator[tuple[Archive, KeepReviews]]:
    """Judged as on the screen, and with a way to keep reviews where the store can be written."""
    home = Home.default()
    standard, _ = read_standard(read_preferences(home.settings)[0], home, home.cache)
    with opened_store() as database:
        archive = Archive(database, player_id(database), standard)

        def keep(reviews: list[HandReview]) -> None:
            with suppress(StoreError):
                keep_reviews(database, archive.player, archive.standard_key, reviews)

        yield archive, keep
