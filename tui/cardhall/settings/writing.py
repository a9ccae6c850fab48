"""Writes files so that a crash leaves either the old one or the new, and spells their values."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from errno import EACCES
from pathlib import Path
from typing import Any

import tomli_w

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase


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


def check_writable(path: Path) -> None:
    """A file that its owner has made read-only could still be replaced, and must not be."""
    if os.path.lexists(path) and not os.access(path, os.W_OK):
        raise CardhallError(Phrase("files.unwritable", path=path, why=os.strerror(EACCES)))


def toml_text(table: Mapping[str, Any], header: str = "") -> str:
    """As a person would write it: a list of tables has a line for each, not a header."""
    lines = [assignment(k, v) for k, v in table.items() if not isinstance(v, dict)]
    own = "".join(f"{line}\n" for line in [f"[{header}]"] * bool(header and lines) + lines)
    inner = (
        toml_text(value, f"{header}.{_key(key)}" if header else _key(key))
        for key, value in table.items()
        if isinstance(value, dict)
    )
    return "\n".join(filter(None, [own, *inner]))


def assignment(key: str, value: object) -> str:
    return f"{_key(key)} = {toml_value(value)}"


def _key(key: str) -> str:
    return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")


def toml_value(value: object) -> str:
    """Inline: tomli-w would give each item of any list a line, and each table a header."""
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "[\n" + "".join(f"  {toml_value(item)},\n" for item in value) + "]"
    if isinstance(value, list):
        return f"[{', '.join(map(toml_value, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(assignment(*entry) for entry in value.items())} }}"
    return tomli_w.dumps({"x": value})[len("x = ") : -1]
