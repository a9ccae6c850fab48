"""What several commands need."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

import click

from cardhall.history.archive import Archive, player_id
from cardhall.history.database import Database
from cardhall.language import Words, language_of
from cardhall.settings.folders import Home
from cardhall.settings.presets import Presets

CHECK_FAILED = 1


def user_presets() -> Presets:
    return Presets(Home.default().presets)


def user_words() -> Words:
    return Words(language_of(os.environ))


@contextmanager
def stored_hands() -> Iterator[Archive]:
    """The local player's hands. Looking at them creates no database."""
    path = Home.default().database
    with closing(Database(path if os.path.lexists(path) else None)) as database:
        yield Archive(database, player_id(database))


def complete_preset(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [name for name in user_presets().names() if name.startswith(typed)]
