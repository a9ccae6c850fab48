"""Keeps the host's folders out of what a guest of the server reads."""

import logging
import os
import time
from functools import lru_cache
from pathlib import PurePath

log = logging.getLogger(__package__)

# Placeholders that may be given a path as text, such as "presets/mine.toml:3".
PATH_PLACEHOLDERS = ("path", "place", "file", "folder")


def without_folders(placeholder: str, value: object) -> object:
    """A path is cut down to the file's own name. Any other value is given back itself."""
    if isinstance(value, OSError) and value.filename:
        return value.strerror
    if isinstance(value, PurePath):
        return value.name
    if placeholder in PATH_PLACEHOLDERS and isinstance(value, str) and os.sep in value:
        return PurePath(value).name
    return value


def tell_host(text: str) -> None:
    """At most once a minute for each text, since a screen says its words at every repaint."""
    _log(text, int(time.monotonic() // 60))


@lru_cache(maxsize=256)
def _log(text: str, minute: int) -> None:
    log.info("A player was told: %s", text if text.isprintable() else repr(text))
