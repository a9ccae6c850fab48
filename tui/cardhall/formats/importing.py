"""Reads the hands to import, from a hand file or from shared lines: all of them, or none."""

import re
from pathlib import Path

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.formats.hand_file import MEGABYTES, HandFile
from cardhall.formats.hand_line import MARK, is_line, read_line
from cardhall.settings.document import read_text
from cardhall.settings.presets import Presets
from cardhall.store.imports import Imported, prepared

MOST_FAULTS = 10


def read_hands(path: Path, content: bytes, presets: Presets) -> list[Imported]:
    """The path only names the content. The error names the first few hands that are at fault."""
    text, _, _ = read_text(path, MEGABYTES, content)
    file, lines = None, list[str]()
    if is_line(text) and not re.search(r"(?im)^[^#\n]*(\[\[|\bhand\s*=)", text):
        lines = list(filter(is_line, re.split(rf"\b(?={MARK})", text)))
    elif not len(file := HandFile(path, presets, content)):
        raise CardhallError(Phrase("hands.empty", path=path))
    hands, faults = [], list[Phrase]()
    for number in range(1, len(file or lines) + 1):
        try:
            record = file.check(number)[0] if file else read_line(lines[number - 1])
            hands.append(prepared(record))
        except CardhallError as error:
            at = {"path": path, "number": number}
            faults += (Phrase("hands.at_hand", reason=reason, **at) for reason in error.reasons)
        if len(faults) >= MOST_FAULTS:
            break
    if faults:
        raise CardhallError(*faults, Phrase("study.nothing_imported"))
    return hands
