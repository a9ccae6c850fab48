"""The server's Unix sockets. They lie in a folder that only its owner can enter."""

import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase

# In bytes, on the system that allows the least.
LONGEST_PATH = 100


def connected(path: Path, timeout: float) -> socket.socket:
    client = _new_socket()
    try:
        client.settimeout(timeout)
        with _short_name(path) as name:
            client.connect(name)
    except OSError:
        client.close()
        raise
    return client


@contextmanager
def listening(path: Path) -> Iterator[socket.socket]:
    """The caller holds the folder's lock, so a socket that is there already is a dead server's."""
    with _new_socket() as listener:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.parent.chmod(0o700)
        path.unlink(missing_ok=True)
        with _short_name(path) as name:
            listener.bind(name)
        try:
            path.chmod(0o600)
            yield listener
        finally:
            with suppress(OSError):
                path.unlink()
                path.parent.rmdir()


def _new_socket() -> socket.socket:
    if sys.platform == "win32":
        raise CardhallError(Phrase("host.no_sockets"))
    return socket.socket(socket.AF_UNIX)


@contextmanager
def _short_name(path: Path) -> Iterator[str]:
    """A path that is too long for a socket is reached through a link to its folder."""
    if len(os.fsencode(path)) <= LONGEST_PATH:
        yield str(path)
        return
    # TMPDIR may be a long path too.
    with TemporaryDirectory(prefix="cardhall-", dir="/tmp") as scratch:
        (link := Path(scratch, "folder")).symlink_to(path.parent.absolute())
        yield str(link / path.name)
