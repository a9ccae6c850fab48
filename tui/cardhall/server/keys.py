"""The server's own key, and the keys that it lets in."""

import logging
import os
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

import asyncssh
from asyncssh import SSHKey

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.server.key_lines import BadLine, KeyLine, read_block, read_line
from cardhall.settings.document import decode
from cardhall.settings.folders import stamp
from cardhall.settings.writing import write_atomically

log = logging.getLogger(__package__)

# Seconds. A timer does not follow a clock that is set, or a machine that sleeps.
CLOCK_CHECK = 60.0

# A key of several lines, as PuTTYgen and OpenSSL save them, or else any one line.
_ENTRY = re.compile(
    r"^(?:-{4,5} ?BEGIN .*\n(?:(?!-{4}).*\n)*+-{4,5} ?END .*"
    r"|PuTTY-User-Key-File.*\n(?:(?!Private-MAC|PuTTY-User).*\n)*+Private-MAC.*"
    r"|.*)$",
    re.MULTILINE,
)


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

    def __init__(self, files: Callable[[], list[Path]] | None = None, *paths: Path) -> None:
        self._files = files
        self.paths = paths
        """The files and folders in which a change may change the list."""
        self._stamp: object = None
        self._lines: dict[str, list[KeyLine]] = {}
        self.reread()

    @classmethod
    def in_file(cls, path: Path) -> "GuestList":
        try:
            path.read_bytes()
        except OSError as error:
            raise CardhallError(Phrase("ssh.unreadable", path=path, why=error.strerror)) from None
        return cls(lambda: [path], path)

    @classmethod
    def of_owner(cls, folder: Path) -> "GuestList":
        return cls(lambda: [folder / "authorized_keys", *sorted(folder.glob("*.pub"))], folder)

    def __len__(self) -> int:
        return len(self._lines)

    @property
    def is_open(self) -> bool:
        return self._files is None

    def reread(self) -> None:
        files = self._files() if self._files else []
        if (now := (files, stamp(*files))) != self._stamp:
            self._stamp, self._lines = now, {}
            for file in files:
                for line in _read(file):
                    self._lines.setdefault(line.key.get_fingerprint(), []).append(line)

    def until_expiry(self) -> float | None:
        """Seconds until the next key expires, or until the clock is due another look."""
        now = datetime.now(UTC)
        ends = (line.expires for lines in self._lines.values() for line in lines if line.expires)
        waits = [(end - now).total_seconds() for end in ends if end > now]
        return min(*waits, CLOCK_CHECK) if waits else None

    def line_for(self, key: SSHKey, address: str) -> KeyLine | None:
        """The first line that lets the key in from there."""
        if self._files is None:
            return KeyLine(key, needs_touch=False)
        lines = self._lines.get(key.get_fingerprint(), [])
        return next((line for line in lines if not line.refusal(address)), None)

    def lists(self, fingerprint: str, address: str) -> bool:
        lines = self._lines.get(fingerprint, [])
        return self._files is None or any(not line.refusal(address) for line in lines)

    def refusal(self, key: SSHKey, address: str) -> str:
        """Why a key is not let in, for the log."""
        reasons = (line.refusal(address) for line in self._lines.get(key.get_fingerprint(), []))
        return next(filter(None, reasons), "not on the list")


def _read(file: Path) -> Iterator[KeyLine]:
    """Each line is read apart, so that a bad one shuts nobody else out."""
    try:
        content = file.read_bytes()
    except FileNotFoundError:
        return
    except OSError as error:
        log.warning("%s cannot be read: %s", file, error.strerror)
        return
    # Only ASCII has a meaning, so a comment may be in any encoding. Files that were joined, as by
    # PowerShell's >>, have byte-order marks and UTF-16's zero bytes in the middle.
    text = decode(content, "replace")[0].replace("\0", "")
    lines = (raw.lstrip("\ufeff\ufffd").strip() for raw in re.split(r"\r\n?|\n", text))
    number = 1
    for entry in _ENTRY.findall("\n".join(lines)):
        if entry and not entry.startswith("#"):
            try:
                yield read_block(entry) if "\n" in entry else read_line(entry)
            except BadLine as error:
                log.warning("%s, line %d: %s, so it is skipped", file, number, error)
        number += entry.count("\n") + 1
