"""Restores a backup: unpacks it beside what is there, and then exchanges the two by renaming."""

import itertools
import os
import re
import shutil
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.settings.folders import Home
from cardhall.store.backup import layout
from cardhall.store.backup.files import private_file, sync_folder
from cardhall.store.backup.layout import DATABASE, UNPACKED, Manifest
from cardhall.store.backup.reader import Backup
from cardhall.store.backup.store import find_damage, is_open_elsewhere
from cardhall.store.folder_lock import LOCK, restore_marker, sole_use

_KEPT = re.compile(r"replaced-[\d-]+")


class Restored(Struct):
    manifest: Manifest
    kept: list[Path]
    """The folders that hold what was replaced."""


def restore_backup(home: Home, file: Path) -> Restored:
    try:
        with closing(Backup(file, home)) as backup:
            _check_contents(backup, home)
            for folder in (home.data, home.config):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with sole_use(home), _unpacking(home):
                _give_to_owner(home.data / LOCK, home.data)
                _unpack(backup, home)
                if is_open_elsewhere(home.database):
                    raise CardhallError(Phrase("backup.in_use", path=home.data))
                # The file may itself be among those that move, which Windows forbids while open.
                backup.close()
                return Restored(backup.manifest, _exchange(home))
    except OSError as error:
        path = error.filename or home.data
        raise CardhallError(Phrase("files.unwritable", path=path, why=error.strerror)) from None
    except sqlite3.DatabaseError as error:
        raise CardhallError(Phrase("files.unwritable", path=home.data, why=error)) from None


def _check_contents(backup: Backup, home: Home) -> None:
    """Before anything is written."""
    size = sum(entry.size for entry in backup.entries.values())
    data = home.data.absolute()
    if size > shutil.disk_usage(next(p for p in (data, *data.parents) if p.exists())).free:
        megabytes = -(-size // 1_000_000)
        raise CardhallError(
            Phrase("backup.no_room", path=backup.file, megabytes=megabytes, folder=home.data)
        )
    for entry in backup.entries.values():
        if sum(map(len, backup.blocks(entry))) != entry.size:
            raise backup.damaged(Phrase("backup.cut_short"))


@contextmanager
def _unpacking(home: Home) -> Iterator[None]:
    def clear() -> None:
        for folder in (home.data, home.config):
            shutil.rmtree(folder / UNPACKED, ignore_errors=True)

    clear()
    try:
        for folder in {home.data.resolve(), home.config.resolve()}:
            (folder / UNPACKED).mkdir(mode=0o700)
        yield
    finally:
        clear()


def _unpacked(place: Path) -> Path:
    return place.parent / UNPACKED / place.name


def _unpack(backup: Backup, home: Home) -> None:
    places = layout.places(home)
    for (top, *rest), entry in backup.entries.items():
        path = _unpacked(places[top])
        for part in rest:
            path.mkdir(mode=0o700, exist_ok=True)
            path /= part
        with private_file(path) as file:
            file.writelines(backup.blocks(entry))
    if (DATABASE,) in backup.entries and (damage := find_damage(_unpacked(home.database))):
        raise backup.damaged(f"{DATABASE}: {damage}")
    for folder in {home.data, home.config}:
        for path in (folder / UNPACKED).rglob("*"):
            _give_to_owner(path, folder)
            if path.is_dir():
                sync_folder(path)


def _give_to_owner(path: Path, folder: Path) -> None:
    """When root restores a service's folder, the service must be able to read the files."""
    if sys.platform != "win32" and os.geteuid() == 0:
        with suppress(OSError):
            os.lchown(path, folder.stat().st_uid, folder.stat().st_gid)


def _exchange(home: Home) -> list[Path]:
    """An error undoes every rename. A crash leaves the marker, which only a restore gets past."""
    places = list(layout.places(home).values())
    marker, moved = restore_marker(home), list[tuple[Path, Path]]()
    resumed = os.path.lexists(marker)
    # A second attempt adds to the first one's folder, so that a database stays with its log.
    name = marker.read_text("ascii", "replace") if resumed else ""
    if not _KEPT.fullmatch(name):
        name = _free_name(time.strftime("replaced-%Y%m%d-%H%M%S"), home.data, home.config)
    kept = list(dict.fromkeys(folder / name for folder in (home.data, home.config)))

    def move(source: Path, target: Path) -> None:
        if os.path.lexists(source):
            target.parent.mkdir(mode=0o700, exist_ok=True)
            _give_to_owner(target.parent, target.parent.parent)
            moved.append((source, target))
            source.rename(target)

    try:
        if not resumed:
            with private_file(marker) as file:
                file.write(name.encode())
            sync_folder(home.data)
        for place in [*places, *(home.data / other for other in layout.DATABASE_COMPANIONS)]:
            folder = place.parent / name
            move(place, folder / _free_name(place.name, folder))
        for place in places:
            move(_unpacked(place), place)
    except BaseException:
        for source, target in reversed(moved):
            if os.path.lexists(target) and not os.path.lexists(source):
                target.rename(source)
        if not resumed:
            marker.unlink(missing_ok=True)
        for folder in kept:
            with suppress(OSError):
                folder.rmdir()
        raise
    for folder in (*kept, home.config, home.data):
        sync_folder(folder)
    marker.unlink()
    sync_folder(home.data)
    return [folder for folder in kept if folder.exists()]


def _free_name(name: str, *folders: Path) -> str:
    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(n for n in names if not any(os.path.lexists(folder / n) for folder in folders))
