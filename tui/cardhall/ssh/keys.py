"""The server's own key, and the keys that it lets in."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import asyncssh
from asyncssh import SSHAuthorizedKeys, SSHKey

from cardhall.errors import CardhallError
from cardhall.language import Phrase
from cardhall.settings.folders import stamp
from cardhall.settings.writing import write_atomically

log = logging.getLogger(__package__)


def host_key(path: Path) -> SSHKey:
    """Made on first use. One that cannot be read is never replaced: players have it on file."""
    if not os.path.lexists(path):
        fresh = asyncssh.generate_private_key("ssh-ed25519")
        write_atomically(path, fresh.export_private_key().decode())
    try:
        if path.stat().st_mode & 0o077:
            path.chmod(0o600)
        return asyncssh.read_private_key(path)
    except OSError as error:
        raise CardhallError(Phrase("ssh.unreadable", path=path, why=error.strerror)) from None
    except ValueError:
        raise CardhallError(Phrase("ssh.bad_host_key", path=path)) from None


class GuestList:
    """The keys in some files, as those files are now. With no `files`, every key there is."""

    def __init__(self, files: Callable[[], list[Path]] | None = None) -> None:
        self._files = files
        self._stamp: object = None
        self._lines: list[SSHAuthorizedKeys] = []
        self.reread()

    @classmethod
    def in_file(cls, path: Path) -> "GuestList":
        try:
            path.read_bytes()
        except OSError as error:
            raise CardhallError(Phrase("ssh.unreadable", path=path, why=error.strerror)) from None
        return cls(lambda: [path])

    @classmethod
    def of_owner(cls, folder: Path) -> "GuestList":
        return cls(lambda: [folder / "authorized_keys", *sorted(folder.glob("*.pub"))])

    def __len__(self) -> int:
        return len(self._lines)

    def reread(self) -> None:
        files = self._files() if self._files else []
        if (now := (files, stamp(*files))) != self._stamp:
            self._stamp = now
            self._lines = [line for file in files for line in _read(file)]

    def admits(self, key: SSHKey, address: str) -> bool:
        if self._files is None:
            return True
        found = (line.validate(key, address, address) for line in self._lines)
        return any(o is not None and not _expired(o.get("expiry-time", [])) for o in found)


def _read(file: Path) -> Iterator[SSHAuthorizedKeys]:
    """Each line is read apart, so that a bad one shuts nobody else out."""
    try:
        text = file.read_text("utf-8-sig", errors="replace")
    except FileNotFoundError:
        return
    except OSError as error:
        log.warning("%s cannot be read: %s", file, error.strerror)
        return
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                yield asyncssh.import_authorized_keys(line)
            except ValueError:
                log.warning("%s, line %d: not a public key, so it is skipped", file, number)


def _expired(times: object) -> bool:
    """OpenSSH's `expiry-time`: YYYYMMDD[HHMM[SS]], local unless a Z follows."""
    for text in times if isinstance(times, list) else [""]:
        now = time.gmtime() if text.endswith("Z") else time.localtime()
        digits = text.removesuffix("Z")
        if not digits.isdigit() or digits.ljust(14, "0") <= time.strftime("%Y%m%d%H%M%S", now):
            return True
    return False
