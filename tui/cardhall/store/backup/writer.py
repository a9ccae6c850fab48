"""Writes a backup. The file appears whole, in one step, or not at all."""

import errno
import os
import shutil
import sqlite3
import stat
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec
from msgspec import Struct

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.settings.folders import Home
from cardhall.store.backup import layout
from cardhall.store.backup.files import private_file, sync_folder
from cardhall.store.backup.layout import DATABASE, Manifest
from cardhall.store.backup.scratch import scratch_folder
from cardhall.store.backup.store import copy_database, find_damage, owner_and_version
from cardhall.store.folder_lock import LOCK, restore_marker, shared_use
from cardhall.store.reader import fault_of
from cardhall.store.schema import APPLICATION_ID, MIGRATIONS

Parts = tuple[str, ...]


class Written(Struct):
    manifest: Manifest
    size: int
    skipped: list[Path]
    """Broken links, pipes and the like, and files too large to be Cardhall's."""


def write_backup(home: Home, file: Path) -> Written:
    if not any(map(os.path.lexists, layout.places(home).values())):
        raise CardhallError(Phrase("backup.nothing", path=home.data))
    target = Path(os.path.realpath(file))
    try:
        if str(file) == "-" or (file.exists() and not file.is_file()):
            raise CardhallError(Phrase("backup.not_a_file", path=file))
        with shared_use(home):
            sources, skipped = _sources(home)
            if _is_cardhalls(target, home, sources):
                raise CardhallError(Phrase("backup.own_file", path=file))
            with scratch_folder(home, target.parent) as scratch:
                if DATABASE in sources:
                    sources[DATABASE] = _checked_copy(home.database, scratch / DATABASE)
                draft = scratch / "draft"
                manifest = _write_zip(draft, sources)
                draft.replace(target)
        sync_folder(target.parent)
        return Written(manifest, target.stat().st_size, skipped)
    except OSError as error:
        raise CardhallError(Phrase("backup.unwritable", path=file, why=error.strerror)) from None
    except sqlite3.DatabaseError as error:
        raise CardhallError(Phrase("backup.unwritable", path=file, why=error)) from None


def _sources(home: Home) -> tuple[dict[str, Path], list[Path]]:
    """The file for each entry, and the files that get none."""
    sources, skipped = {}, []
    for name, place in layout.places(home).items():
        for parts, path, size in _walk((name,), place, ()):
            entry = layout.entry_name(parts)
            fits = size is not None and (size <= layout.MOST_BYTES or entry == DATABASE)
            if fits and layout.entry_parts(entry, home):
                sources[entry] = path
            elif entry == DATABASE:
                raise CardhallError(Phrase("store.foreign", path=path))
            else:
                skipped.append(path)
    return sources, skipped


def _walk(
    parts: Parts, path: Path, above: tuple[Path, ...]
) -> Iterator[tuple[Parts, Path, int | None]]:
    """Links are followed. What is not a file that can be copied has no size."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode) and (real := path.resolve()) not in above:
            for child in sorted(path.iterdir()):
                yield from _walk((*parts, child.name), child, (*above, real))
        else:
            yield parts, path, status.st_size if stat.S_ISREG(status.st_mode) else None
    except OSError as error:
        if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP):
            raise _unreadable(path, error.strerror) from None
        if path.is_symlink():
            yield parts, path, None


def _is_cardhalls(target: Path, home: Home, sources: dict[str, Path]) -> bool:
    own = [*layout.places(home).values(), *sources.values(), restore_marker(home), home.serve_lock]
    own += [home.data / name for name in (LOCK, *layout.DATABASE_COMPANIONS)]
    return any(target.is_relative_to(os.path.realpath(path)) for path in own)


def _checked_copy(database: Path, copy: Path) -> Path:
    """A copy that `restore` would refuse must not take the place of a good backup."""
    try:
        copy_database(database, copy)
        damage = find_damage(copy)
    except sqlite3.DatabaseError as error:
        if fault_of(error) == "busy":
            raise CardhallError(Phrase("store.busy", path=database, why=error)) from None
        if not os.access(database, os.R_OK):
            raise _unreadable(database, error) from None
        if fault_of(error) != "corrupt":
            raise
        damage = str(error)
    except UnicodeDecodeError as error:
        damage = error.reason
    if damage:
        raise CardhallError(Phrase("store.corrupt", path=database, why=damage))
    with copy.open("rb") as file:
        owner, version = owner_and_version(file)
    if version > (known := len(MIGRATIONS)):
        raise CardhallError(Phrase("store.newer", path=database, found=version, known=known))
    if owner != APPLICATION_ID:
        raise CardhallError(Phrase("store.foreign", path=database))
    return copy


def _write_zip(draft: Path, sources: dict[str, Path]) -> Manifest:
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    manifest = Manifest(layout.FORMAT, now, [])
    with private_file(draft) as output, ZipFile(output, "w") as archive:
        for name, path in sources.items():
            try:
                entry = ZipInfo.from_file(path, name, strict_timestamps=False)
                source = path.open("rb")
            except FileNotFoundError:
                continue  # It was removed since it was listed, as the draft of a saved file is.
            except OSError as error:
                raise _unreadable(path, error.strerror) from None
            entry.compress_type = ZIP_DEFLATED
            entry.external_attr = (stat.S_IFREG | 0o600) << 16
            with source, archive.open(entry, "w") as packed:
                shutil.copyfileobj(source, packed)
            manifest.files.append(name)
        archive.writestr(ZipInfo(layout.MANIFEST), msgspec.json.encode(manifest), ZIP_DEFLATED)
    return manifest


def _unreadable(path: Path, why: object) -> CardhallError:
    return CardhallError(Phrase("files.unreadable", path=path, why=why))
