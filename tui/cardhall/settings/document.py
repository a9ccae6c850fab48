"""Opens a TOML file however its editor saved it, and points at places in it."""

import json
import re
import stat
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from cardhall.errors import CardhallError, quoted
from cardhall.language import Phrase
from cardhall.settings.folders import check_extension

MEGABYTE = 1_000_000

# tomllib takes quadratic time over a key of very many parts. No description holds as many.
_ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){200}""")
# Not TOML, but with only one meaning: `True`, and the spaces of a web page or an input method.
_BOOLEAN = re.compile(r"(?im)^([ \t]*+[\w.-]++[ \t]*+=[ \t]*+)(true|false)\b")
_KEY_AND_SIGN = re.compile(r"(?m)^[^\S\n]*+[\w.-]++[^\S\n]*+=[^\S\n]*+")
_FULL_WIDTH = re.compile("[\\uff01-\\uff5e、。「」【】]")
_HEADER = re.compile(r"\s*+\[+([^\[\]=,]++)\]+\s*+(?:#.*)?$")
_ASSIGNMENT = re.compile(r"""\s*+([\w."' \t-]++)=""")


@dataclass
class Document:
    path: Path
    text: str
    data: dict[str, Any]

    def error(self, problems: Sequence[tuple[str, Phrase]]) -> CardhallError:
        return CardhallError(*(self._problem(key, reason) for key, reason in problems))

    def _problem(self, key: str, reason: Phrase) -> Phrase:
        """A reason, with the file, the line and the dotted key that it is about."""
        parts = key.lower().split(".")
        nearest = (".".join(parts[:length]) for length in range(len(parts), 0, -1))
        line = next((self._lines[name] for name in nearest if name in self._lines), None)
        place = f"{self.path}:{line}" if line else str(self.path)
        return Phrase("files.at_key", place=place, key=quoted(key, 80)[1:-1], reason=reason)

    @cached_property
    def _lines(self) -> dict[str, int]:
        lines: dict[str, int] = {}
        table = ""
        for number, line in enumerate(self.text.split("\n"), 1):
            if header := _HEADER.match(line):
                table = _bare(header[1]) + "."
                lines.setdefault(table[:-1], number)
            elif assignment := _ASSIGNMENT.match(line):
                name = table + _bare(assignment[1])
                lines[name] = number
                lines.setdefault(name.rpartition(".")[0], number)
        return lines


def read_document(path: Path, megabytes: int = 1) -> Document:
    return parse_document(path, read_text(path, megabytes))


def read_text(path: Path, megabytes: int) -> str:
    with suppress(MemoryError):
        return _decode(path, _read(path, megabytes)).replace("\r\n", "\n").replace("\r", "\n")
    raise CardhallError(Phrase("files.no_memory", path=path))


def parse_document(path: Path, text: str) -> Document:
    # The error is made outside the handler, once the half-read data has been freed.
    with suppress(MemoryError):
        return Document(path, text, _parse(path, text))
    raise CardhallError(Phrase("files.no_memory", path=path))


def _bare(key: str) -> str:
    return re.sub(r"""[\s"']""", "", key).lower()


def _read(path: Path, megabytes: int) -> bytes:
    limit = megabytes * MEGABYTE
    too_large = CardhallError(Phrase("files.too_large", path=path, megabytes=megabytes))
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise CardhallError(Phrase("files.folder", path=path))
        if status.st_size > limit:
            raise too_large
        with path.open("rb") as file:
            # A pipe or a device has no size to ask for.
            content = file.read(status.st_size + 1 if stat.S_ISREG(status.st_mode) else limit + 1)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        if path.suffix.lower() == ".toml":
            check_extension(path.parent, path.stem)
        raise CardhallError(Phrase("files.missing", path=path)) from None
    except OSError as error:
        raise CardhallError(Phrase("files.unreadable", path=path, why=error.strerror)) from None
    if len(content) > limit:
        raise too_large
    return content


def _decode(path: Path, content: bytes) -> str:
    try:
        return content.decode(json.detect_encoding(content)).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise CardhallError(Phrase("files.encoding", path=path, line=line)) from None


def _parse(path: Path, text: str) -> dict[str, Any]:
    if _ENDLESS_KEY.search(text):
        raise CardhallError(Phrase("files.too_deep", path=path))
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise CardhallError(Phrase("files.too_deep", path=path)) from None
    except tomllib.TOMLDecodeError as error:
        mended = _KEY_AND_SIGN.sub(lambda match: re.sub(r"[\u00a0\u3000]", " ", match[0]), text)
        mended = _BOOLEAN.sub(lambda match: match[1] + match[2].lower(), mended)
        if mended != text:
            return _parse(path, mended)
        raise CardhallError(_syntax_problem(path, text, str(error))) from None
    except ValueError:
        raise CardhallError(Phrase("files.huge_number", path=path)) from None


def _syntax_problem(path: Path, text: str, message: str) -> Phrase:
    why, _, where = message.rpartition(" (at ")
    lines = text.rstrip().split("\n")
    place = re.match(r"line (\d+), column (\d+)", where)
    number, column = (min(int(place[1]), len(lines)), int(place[2])) if place else (len(lines), 0)
    line = lines[number - 1].strip()
    wide = _FULL_WIDTH.match(lines[number - 1][column - 1 : column]) or re.search("[＂＇]", line)
    if re.search("[“”‘’]", line):
        fix = "curly_quotes"
    elif wide:
        fix = "full_width"
    elif re.match(r"""[^'"]*"[^"]*\\""", line):
        fix = "backslash"
    elif lines[number - 1][max(column - 1, 0) :].startswith(("//", ";")):
        fix = "comment"
    elif re.search(r"[\u00a0\u3000\u200b]", lines[number - 1]):
        fix = "odd_space"
    elif "twice" in why or "overwrite" in why:
        fix = "repeated"
    elif re.match(r"""[^="']+=\s*[^\s"'\[{]""", line):
        fix = "quotes"
    else:
        fix = "syntax"
    return Phrase(
        "files.syntax",
        path=path,
        line=number,
        found=quoted(line, 60),
        why=quoted(why, 80)[1:-1],
        fix=Phrase(f"files.fix.{fix}", sign=wide[0] if wide else ""),
    )
