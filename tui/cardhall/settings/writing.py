"""Writes files so that a crash leaves either the old one or the new, and spells their values."""

import os
import shutil
import tempfile
from pathlib import Path

import tomli_w

from cardhall.errors import CardhallError
from cardhall.language import Phrase


def write_atomically(
    path: Path, text: str | bytes, *, encoding: str = "utf-8", newline: str = "\n"
) -> None:
    content = text if isinstance(text, bytes) else text.replace("\n", newline).encode(encoding)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        target = path.resolve()
        handle, name = tempfile.mkstemp(dir=target.parent, prefix=".saving-")
        draft = Path(name)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise CardhallError(Phrase("files.unwritable", path=path, why=error.strerror)) from None


def assignment(key: str, value: object) -> str:
    return tomli_w.dumps({key: 0}).removesuffix("0\n") + toml_value(value)


def toml_value(value: object) -> str:
    """On one line: tomli-w would give each item of a list a line, and each table a header."""
    if isinstance(value, list):
        return f"[{', '.join(map(toml_value, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(assignment(*entry) for entry in value.items())}}}"
    return tomli_w.dumps({"x": value})[len("x = ") : -1]
