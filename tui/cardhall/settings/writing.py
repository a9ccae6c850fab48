"""Writes files so that a crash leaves either the old one or the new, and no edit is lost."""

import itertools
import os
import shutil
import tempfile
from pathlib import Path

from cardhall.errors import CardhallError
from cardhall.language import Phrase


def write_atomically(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        target = path.resolve()
        handle, name = tempfile.mkstemp(dir=target.parent, prefix=".saving-")
        draft = Path(name)
        try:
            with os.fdopen(handle, "w", encoding="utf-8", newline="\n") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(path, error) from None


def back_up(path: Path) -> Path:
    """Copy a file to the first free name of `x.toml.bak`, `x.toml.bak2` and so on."""
    suffixes = itertools.chain([""], map(str, itertools.count(2)))
    names = (path.with_name(f"{path.name}.bak{suffix}") for suffix in suffixes)
    backup = next(name for name in names if not os.path.lexists(name))
    try:
        shutil.copy2(path, backup)
    except OSError as error:
        raise _unwritable(backup, error) from None
    return backup


def _unwritable(path: Path, error: OSError) -> CardhallError:
    return CardhallError(Phrase("files.unwritable", path=path, why=error.strerror))
