"""Chips and ratios, as a preset holds them and as people write them."""

import re
from fractions import Fraction
from functools import cache
from typing import Annotated
from unicodedata import normalize

from msgspec import Meta

_RATIO_WORDS = {"even": "1:1", "even money": "1:1", "false": "none", "no": "none", "off": "none"}
_USUAL_RATIOS = ("none", "1:1", "6:5", "7:5", "3:2", "2:1")


def _read_ratio(found: object) -> str:
    """People write 3:2 as "3/2", "3 to 2", "1.5:1" and 1.5 too."""
    text = " ".join(normalize("NFKC", str(found)).lower().split())
    text = re.sub(r"\s*(?:to|[:/∶比対赔-])\s*", ":", _RATIO_WORDS.get(text, text))
    if decimal := re.fullmatch(r"(\d(?:[.,]\d{1,2})?)(:1)?", text):
        ratio = Fraction(decimal[1].replace(",", "."))
        # Alone, 3.2 and 6.5 are more likely slips for 3:2 and 6:5, and 2.5 may count the stake.
        if decimal[2] or (1 <= ratio <= 2 and ratio.denominator <= 5) or ratio.denominator == 1:
            return f"{ratio.numerator}:{ratio.denominator}"
    return text


def _read_pays(found: object) -> str:
    """A paytable has long odds too: 25, "12.5:1" and "1,000 to 1"."""
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", _read_ratio(found))
    if long := re.fullmatch(r"(\d{2,6})|(\d{2,6}\.\d{1,2}):1", text):
        ratio = Fraction(long[1] or long[2])
        return f"{ratio.numerator}:{ratio.denominator}"
    return text


def _read_chips(found: object) -> object:
    return found.strip().lstrip("$€£¥＄￥") if isinstance(found, str) else found


Chips = Annotated[int, Meta(ge=1, le=999_999_999, extra={"read": _read_chips})]
Ratio = Annotated[
    str,
    Meta(
        pattern="^(none|[1-9][0-9]{0,3}:[1-9][0-9]{0,3})$",
        extra={"allowed": "files.allowed.ratio", "read": _read_ratio, "usual": _USUAL_RATIOS},
    ),
]
Pays = Annotated[
    str,
    Meta(
        pattern="^[1-9][0-9]{0,5}:[1-9][0-9]{0,3}$",
        extra={"allowed": "blackjack.allowed.pays", "read": _read_pays},
    ),
]


@cache
def fraction(ratio: str) -> Fraction:
    """What "3:2" pays for one chip."""
    return Fraction(*map(int, ratio.split(":")))
