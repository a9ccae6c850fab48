"""Opens a backup, and refuses one that is damaged, newer, or not as Cardhall writes them."""

import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo, is_zipfile

import msgspec

from cardhall.backup import layout
from cardhall.backup.layout import DATABASE, MANIFEST, Manifest, Version
from cardhall.backup.store import owner_and_version
from cardhall.errors import CardhallError, quoted
from cardhall.history.schema import APPLICATION_ID, MIGRATIONS
from cardhall.language import Phrase
from cardhall.settings.folders import Home

_BLOCK = 1 << 18
# zipfile reports damage in many ways, and msgspec's errors are `ValueError`s.
_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError, OverflowError)


class Backup:
    """Opening one checks its list of entries and its versions. `blocks` checks the contents."""

    def __init__(self, file: Path, home: Home) -> None:
        self.file = file
        self.entries: dict[tuple[str, ...], ZipInfo] = {}
        self._require_zip()
        with self._reading():
            self._zip = ZipFile(file)
            try:
                self.manifest = self._read_manifest()
                self._list_entries(home)
                self._check_database_header()
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        self._zip.close()

    def blocks(self, entry: ZipInfo) -> Iterator[bytes]:
        """No more than the entry's stated size. Raises at the end if its checksum is wrong."""
        with self._reading(), self._zip.open(entry) as packed:
            while block := packed.read(_BLOCK):
                yield block

    def damaged(self, why: object) -> CardhallError:
        return CardhallError(Phrase("backup.damaged", path=self.file, why=why))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise self.damaged(str(error)[:100] or Phrase("backup.cut_short")) from None

    def _require_zip(self) -> None:
        try:
            if not stat.S_ISREG(self.file.stat().st_mode):
                raise CardhallError(Phrase("backup.not_a_file", path=self.file))
            with self.file.open("rb") as file:
                start = file.read(2)
        except (FileNotFoundError, NotADirectoryError):
            raise CardhallError(Phrase("files.missing", path=self.file)) from None
        except OSError as error:
            why = error.strerror
            raise CardhallError(Phrase("files.unreadable", path=self.file, why=why)) from None
        if start != b"PK":
            raise CardhallError(Phrase("backup.foreign", path=self.file))
        if not is_zipfile(self.file):
            raise self.damaged(Phrase("backup.cut_short"))

    def _read_manifest(self) -> Manifest:
        if MANIFEST not in self._zip.namelist():
            raise CardhallError(Phrase("backup.foreign", path=self.file))
        entry = self._zip.getinfo(MANIFEST)
        self._check_entry(entry)
        text = b"".join(self.blocks(entry))
        self._refuse_newer(msgspec.json.decode(text, type=Version).format, layout.FORMAT)
        return msgspec.json.decode(text, type=Manifest)

    def _list_entries(self, home: Home) -> None:
        for entry in self._zip.infolist():
            if entry is not self._zip.getinfo(MANIFEST):
                parts = layout.entry_parts(entry.orig_filename, home)
                if parts is None or parts in self.entries:
                    raise self._unexpected(entry)
                self._check_entry(entry)
                self.entries[parts] = entry
        for parts, entry in self.entries.items():
            if any(parts[:length] in self.entries for length in range(1, len(parts))):
                raise self._unexpected(entry)
        if odd := {entry.filename for entry in self.entries.values()} ^ set(self.manifest.files):
            raise self.damaged(Phrase("backup.unlisted", name=quoted(min(odd))))

    def _check_entry(self, entry: ZipInfo) -> None:
        ordinary = stat.S_IFMT(entry.external_attr >> 16) in (0, stat.S_IFREG)
        if not ordinary or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise self._unexpected(entry)
        if entry.file_size > layout.MOST_BYTES and entry.filename != DATABASE:
            raise self._unexpected(entry)

    def _check_database_header(self) -> None:
        if entry := self.entries.get((DATABASE,)):
            with self._zip.open(entry) as packed:
                owner, version = owner_and_version(packed)
            if owner != APPLICATION_ID:
                raise self._unexpected(entry)
            self._refuse_newer(version, len(MIGRATIONS))

    def _refuse_newer(self, found: int, known: int) -> None:
        if found > known:
            raise CardhallError(Phrase("backup.newer", path=self.file, found=found, known=known))

    def _unexpected(self, entry: ZipInfo) -> CardhallError:
        return self.damaged(Phrase("backup.unexpected", name=quoted(entry.orig_filename)))
