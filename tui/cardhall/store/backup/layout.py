"""What a backup holds, and how its entries are named.

A backup is a zip file laid out like a `CARDHALL_HOME`, with a manifest that lists its entries.
"""

import re
from pathlib import Path, PurePath
from urllib.parse import quote, unquote

from msgspec import Struct

from cardhall.settings.folders import Home

FORMAT = 1
MANIFEST = "manifest.json"
DATABASE = "cardhall.db"
DATABASE_COMPANIONS = tuple(f"{DATABASE}-{ending}" for ending in ("wal", "shm", "journal"))
# There is one in each of the two folders during a restore, since a rename cannot cross disks.
UNPACKED = ".unpacked"
FOLDERS = ("presets", "systems", "themes", "players")
# For every entry but the database. Cardhall reads no preset, theme or settings of over 1 MB.
MOST_MEGABYTES = 100
MOST_BYTES = MOST_MEGABYTES * 1_000_000

# What a zip file or another system would misread. Surrogates stand for bytes that are not UTF-8.
_UNPORTABLE = re.compile(r"[%\\:\x00-\x1f\udc80-\udcff]")


class Version(Struct):
    """All that the manifests of every format have in common."""

    format: int


class Manifest(Version):
    created: str
    files: list[str]


def places(home: Home) -> dict[str, Path]:
    """Each top-level name of a backup, and where it is in these folders."""
    own = [home.settings, home.presets, home.systems, home.themes]
    return {path.name: path for path in (home.database, home.host_key, home.players, *own)}


def entry_name(parts: tuple[str, ...]) -> str:
    return _UNPORTABLE.sub(lambda found: quote(found[0], errors="surrogateescape"), "/".join(parts))


def entry_parts(name: str, home: Home) -> tuple[str, ...] | None:
    """The path that an entry's name spells, or `None` if no backup has an entry there."""
    parts = tuple(unquote(part, errors="surrogateescape") for part in name.split("/"))
    inside = all(
        part not in ("", "..") and "\0" not in part and PurePath(part).name == part
        for part in parts
    )
    expected = parts[0] in places(home) and (parts[0] in FOLDERS) == (len(parts) > 1)
    return parts if inside and expected and entry_name(parts) == name else None
