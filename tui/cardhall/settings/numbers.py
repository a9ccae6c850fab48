"""Numbers as people write them, in files and on the command line. Each raises `ValueError`."""

import re
from collections.abc import Mapping
from decimal import Decimal

from cardhall.settings.folders import canonical

_THOUSANDS = r"[+-]?[1-9]\d{0,2}([, _'’]\d{3})+(\.\d+)?"
_DOTTED_THOUSANDS = r"[+-]?[1-9]\d{0,2}(\.\d{3})+"
_NUMBER = r"[+-]?(\d{1,24}([.,]\d{0,18})?|[.,]\d{1,18})(e\+?\d{1,2})?"
_MULTIPLES = {"k": 10**3, "m": 10**6, "万": 10**4, "亿": 10**8, "億": 10**8}


def read_number(found: object) -> Decimal:
    """A number, or text such as "6", "1,000", "0,75", "1e6" or "10k"."""
    if isinstance(found, int | float) and not isinstance(found, bool) and abs(found) < 1e24:
        return Decimal(str(found))
    if not isinstance(found, str):
        raise ValueError(type(found))
    text = canonical(found).replace("−", "-")
    multiple = _MULTIPLES.get(text[-1:], 1)
    text = text[:-1].rstrip() if multiple > 1 else text
    if re.fullmatch(_THOUSANDS, text):
        text = re.sub(r"[, _'’]", "", text)
    elif re.fullmatch(_DOTTED_THOUSANDS, text):
        # "1.000" is one to some people and a thousand to others.
        if text.count(".") == 1:
            raise ValueError(text)
        text = text.replace(".", "")
    if not re.fullmatch(_NUMBER, text):
        raise ValueError(text)
    return Decimal(text.replace(",", ".")) * multiple


def read_whole(found: object, units: Mapping[str, int] | None = None) -> int:
    """Text may end in one of the `units`, each of which multiplies the number."""
    if type(found) is int and abs(found) < 1e24:
        return found
    scale = 1
    if units and isinstance(found, str):
        unit = next((unit for unit in units if canonical(found).endswith(unit)), "")
        found, scale = canonical(found).removesuffix(unit), units.get(unit, 1)
    number = read_number(found) * scale
    if number != int(number):
        raise ValueError(number)
    return int(number)


def read_share(found: object) -> float:
    """0.75, "75%", "3/4" or 75. A bare number below 10 could count decks, so is no percentage."""
    text = canonical(found).replace("⁄", "/") if isinstance(found, str) else ""
    if text.endswith("%"):
        return float(read_number(text[:-1]) / 100)
    part, slash, whole = text.partition("/")
    if slash and read_number(whole):
        return float(read_number(part) / read_number(whole))
    number = read_number(found)
    return float(number / 100 if number >= 10 else number)
