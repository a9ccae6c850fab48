"""Opens a TOML file however its editor saved it."""

import json
import re
import stat
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from unicodedata import category

from msgspec import Struct

from cardhall.core.errors import CardhallError, quoted
from cardhall.core.language import Phrase
from cardhall.settings.folders import check_extension
from cardhall.settings.key_lines import LineFinder

MEGABYTE = 1_000_000
MOST_MARKS = 30
"""On one letter, as in Unicode's stream-safe text format."""

# tomllib takes quadratic time over a key of many parts, and walks its header again for each key.
_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_ENDLESS_KEY = re.compile(rf"(?m)(?:^|[\[{{,])(?:{_PART}\.){{16}}")
# Not TOML, but with only one meaning: `True`, and the spaces of a web page or an input method.
_BOOLEAN = r"(?im)^([ \t]*+[\w.-]++[ \t]*+=[ \t]*+)(true|false)\b"
_KEY_AND_SIGN = r"(?m)^[^\S\n]*+[\w.-]++[^\S\n]*+=[^\S\n]*+"
_FULL_WIDTH = "[\\uff01-\\uff5e、。「」【】]"


class Document(Struct, frozen=True, dict=True):
    path: Path
    text: str
    """Valid TOML, with lines that end in a line feed."""
    data: dict[str, Any]
    encoding: str
    newline: str

    @cached_property
    def _finder(self) -> LineFinder:
        return LineFinder(self.text)

    def error(self, problems: Sequence[tuple[str, Phrase]]) -> CardhallError:
        """Each reason, with the file, the line and the key that it is about."""
        lines = [self._finder.line_of(key) for key, _ in problems]
        return CardhallError(
            *(
                Phrase(
                    "files.at_key",
                    place=f"{self.path}:{line}" if line else str(self.path),
                    key=quoted(key, 80)[1:-1],
                    reason=reason,
                )
                for (key, reason), line in zip(problems, lines, strict=True)
            )
        )


def read_document(
    path: Path,
    megabytes: int = 1,
    before_parsing: Callable[[str], None] | None = None,
    *,
    content: bytes | None = None,
) -> Document:
    """With `content`, the file is not opened: the path only names it."""
    # The error is made outside the handler, once the half-read data has been freed.
    with suppress(MemoryError):
        text, encoding, newline = read_text(path, megabytes, content)
        if before_parsing:
            before_parsing(text)
        text, data = _parse(path, text)
        if ("\\" in text or not text.isascii()) and _has_piled_marks(data):
            raise CardhallError(Phrase("files.piled_marks", path=path, most=MOST_MARKS))
        return Document(path, text, data, encoding, newline)
    raise CardhallError(Phrase("files.no_memory", path=path))


def read_text(path: Path, megabytes: int = 1, content: bytes | None = None) -> tuple[str, str, str]:
    """The text with line feeds, then the encoding and the line ending that the file has."""
    content = read_bytes(path, megabytes) if content is None else content
    try:
        text, encoding = decode(content)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise CardhallError(Phrase("files.encoding", path=path, line=line)) from None
    newline = "\r\n" if "\r\n" in text else "\n"
    return text.replace("\r\n", "\n").replace("\r", "\n"), encoding, newline


def read_bytes(path: Path, megabytes: int = 1) -> bytes:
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


def decode(content: bytes, errors: str = "strict") -> tuple[str, str]:
    """The text of any file that a person has saved, and its encoding."""
    encoding = json.detect_encoding(content)
    return content.decode(encoding, errors).lstrip("\ufeff"), encoding


def _parse(path: Path, text: str) -> tuple[str, dict[str, Any]]:
    if _ENDLESS_KEY.search(text):
        raise CardhallError(Phrase("files.too_deep", path=path))
    try:
        return text, tomllib.loads(text)
    except RecursionError:
        raise CardhallError(Phrase("files.too_deep", path=path)) from None
    except tomllib.TOMLDecodeError as error:
        mended = re.sub(_KEY_AND_SIGN, lambda match: re.sub(r"[\u00a0\u3000]", " ", match[0]), text)
        mended = re.sub(_BOOLEAN, lambda match: match[1] + match[2].lower(), mended)
        if mended != text:
            return _parse(path, mended)
        raise CardhallError(_syntax_problem(path, text, str(error))) from None
    except ValueError:
        raise CardhallError(Phrase("files.huge_number", path=path)) from None


def _has_piled_marks(data: object) -> bool:
    """Normalising text takes quadratic time over a run of combining marks."""
    unseen = [data]
    while unseen:
        match unseen.pop():
            case dict(table):
                unseen += [*table, *table.values()]
            case list(items):
                unseen += items
            case str(text) if len(text) > MOST_MARKS and not text.isascii():
                marks = bytes(category(c)[0] == "M" or c in "ﾞﾟ" for c in text)
                if b"\1" * (MOST_MARKS + 1) in marks:
                    return True
    return False


def _syntax_problem(path: Path, text: str, message: str) -> Phrase:
    why, _, where = message.rpartition(" (at ")
    lines = text.rstrip().split("\n")
    place = re.match(r"line (\d+), column (\d+)", where)
    number, column = (min(int(place[1]), len(lines)), int(place[2])) if place else (len(lines), 0)
    line = lines[number - 1].strip()
    wide = re.match(_FULL_WIDTH, lines[number - 1][column - 1 : column]) or re.search(
        "[＂＇]", line
    )
    if re.search("[“”‘’]", line):
        fix = "curly_quotes"
    elif line.startswith("```"):
        fix = "fence"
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
    elif line.startswith("{") and "Unclosed array" in why:
        fix = "comma"
    elif line.startswith("{") and "key part" in why:
        fix = "one_line"
    elif re.match(r"""\[[\w.-]*[^\w.\]["'-].*\]""", line):
        fix = "header"
    elif (
        re.search(r"=\s*\d+:\d", line)
        or (line.startswith("{") and "Invalid value" in why)
        or re.match(r"""[^="']+=\s*[^\s"'\[{]""", line)
    ):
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
