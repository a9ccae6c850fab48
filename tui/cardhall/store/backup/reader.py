"""Opens a backup, and refuses one that is damaged, newer, or not as Cardhall writes them.

On its way it may have been unzipped into a folder, or zipped again by another program.
"""

import errno
import re
import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from io import FileIO
from pathlib import Path
from typing import IO, NamedTuple
from unicodedata import normalize
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo, is_zipfile

import msgspec

from cardhall.core.errors import CardhallError, quoted
from cardhall.core.language import Phrase
from cardhall.settings.folders import Home
from cardhall.store.backup import layout
from cardhall.store.backup.layout import DATABASE, MANIFEST, Manifest, Version
from cardhall.store.backup.store import owner_and_version
from cardhall.store.schema import APPLICATION_ID, MIGRATIONS

_BLOCK = 1 << 18
# zipfile reports damage in many ways.
_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)
# What file managers add to a folder or a zip file.
_LITTER = re.compile(r"(^|/)(__MACOSX/.*|\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)$")
_ENCRYPTED, _UTF_8 = 0x1, 0x800


class Entry(NamedTuple):
    name: str
    size: int
    ordinary: bool
    """A file, and not a link or a device."""
    open: Callable[[], IO[bytes]]


class Backup:
    """Opening one checks its list of entries and its versions. `blocks` checks the contents."""

    def __init__(self, file: Path, home: Home) -> None:
        self.file = file
        self.entries: dict[tuple[str, ...], Entry] = {}
        with self._reading(), ExitStack() as stack:
            found = self._in_folder() if file.is_dir() else self._in_zip(stack)
            manifest, others = self._around_manifest(list(found))
            self.manifest = self._read_manifest(manifest)
            self._list_entries(others, home)
            self._check_database_header()
            self.close = stack.pop_all().close

    def blocks(self, entry: Entry) -> Iterator[bytes]:
        """A zip file gives no more than the stated size, and raises if the checksum is wrong."""
        with self._reading(), entry.open() as packed:
            while block := packed.read(_BLOCK):
                yield block

    def damaged(self, why: object) -> CardhallError:
        return self._refusal("damaged", why=why)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise self.damaged(str(error)[:100] or Phrase("backup.cut_short")) from None
        except (FileNotFoundError, NotADirectoryError):
            raise CardhallError(Phrase("files.missing", path=self.file)) from None
        except OSError as error:
            if error.errno == errno.EINVAL:  # The zip file points outside itself.
                raise self.damaged(error.strerror) from None
            path = error.filename or self.file
            raise CardhallError(Phrase("files.unreadable", path=path, why=error.strerror)) from None

    def _in_folder(self) -> Iterator[Entry]:
        if not (self.file / MANIFEST).exists():
            raise self._refusal("foreign")
        folders = [self.file]
        for folder in folders:
            for path in folder.iterdir():
                status, name = path.lstat(), path.relative_to(self.file).as_posix()
                if stat.S_ISDIR(status.st_mode):
                    folders.append(path)
                else:
                    ordinary = stat.S_ISREG(status.st_mode)
                    yield Entry(name, status.st_size, ordinary, partial(FileIO, path))

    def _in_zip(self, stack: ExitStack) -> Iterator[Entry]:
        if not stat.S_ISREG(self.file.stat().st_mode):
            raise self._refusal("not_a_file")
        with self.file.open("rb") as file:
            if file.read(2) != b"PK":
                raise self._refusal("foreign")
        if not is_zipfile(self.file):
            raise self.damaged(Phrase("backup.cut_short"))
        archive = stack.enter_context(ZipFile(self.file))
        for info in archive.infolist():
            if not (name := _name_of(info)).endswith("/"):
                ordinary = stat.S_IFMT(info.external_attr >> 16) in (0, stat.S_IFREG)
                yield Entry(name, info.file_size, ordinary, partial(self._unzip, archive, info))

    def _unzip(self, archive: ZipFile, info: ZipInfo) -> IO[bytes]:
        if info.flag_bits & _ENCRYPTED or info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise self._refusal("repacked")
        return archive.open(info)

    def _around_manifest(self, found: list[Entry]) -> tuple[Entry, list[Entry]]:
        """The manifest, and the other entries as they are named from its folder."""
        manifests = (entry for entry in found[::-1] if entry.name.split("/")[-1] == MANIFEST)
        manifest = min(manifests, key=lambda entry: entry.name.count("/"), default=None)
        if manifest is None:
            raise self._refusal("foreign")
        folder = manifest.name.removesuffix(MANIFEST)
        others = (entry for entry in found if entry is not manifest)
        return manifest, [entry._replace(name=entry.name.removeprefix(folder)) for entry in others]

    def _read_manifest(self, entry: Entry) -> Manifest:
        self._check_entry(entry)
        text = b"".join(self.blocks(entry))
        try:
            self._refuse_newer(msgspec.json.decode(text, type=Version).format, layout.FORMAT)
            return msgspec.json.decode(text, type=Manifest)
        except msgspec.ValidationError:
            raise self._refusal("foreign") from None

    def _list_entries(self, found: list[Entry], home: Home) -> None:
        listed = set(self.manifest.files)
        # macOS takes accented letters apart.
        spellings = {normalize("NFD", name): name for name in listed} | {n: n for n in listed}
        for entry in found:
            if entry.name in spellings:
                entry = entry._replace(name=spellings[entry.name])
            elif _LITTER.search(entry.name):
                continue
            parts = layout.entry_parts(entry.name, home)
            if parts is None or parts in self.entries or entry.name not in listed:
                raise self._unexpected(entry)
            self._check_entry(entry)
            self.entries[parts] = entry
        for parts, entry in self.entries.items():
            if any(parts[:length] in self.entries for length in range(1, len(parts))):
                raise self._unexpected(entry)
        for name in sorted(listed - {entry.name for entry in self.entries.values()}):
            if not _LITTER.search(name):
                raise self._refusal("incomplete", name=quoted(name))

    def _check_entry(self, entry: Entry) -> None:
        if not entry.ordinary or (entry.size > layout.MOST_BYTES and entry.name != DATABASE):
            raise self._unexpected(entry)

    def _check_database_header(self) -> None:
        if entry := self.entries.get((DATABASE,)):
            with entry.open() as packed:
                owner, version = owner_and_version(packed)
            if owner != APPLICATION_ID:
                raise self._unexpected(entry)
            self._refuse_newer(version, len(MIGRATIONS))

    def _refuse_newer(self, found: int, known: int) -> None:
        if found > known:
            raise self._refusal("newer", found=found, known=known)

    def _unexpected(self, entry: Entry) -> CardhallError:
        return self._refusal("unexpected", name=quoted(entry.name))

    def _refusal(self, key: str, **values: object) -> CardhallError:
        return CardhallError(Phrase(f"backup.{key}", path=self.file, **values))


def _name_of(info: ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and PowerShell puts backslashes between folders."""
    name = info.orig_filename
    if not info.flag_bits & _UTF_8:
        name = name.encode("cp437").decode(errors="replace")
    return name.replace("\\", "/")
