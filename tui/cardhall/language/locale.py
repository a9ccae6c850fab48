"""What a terminal's locale variables ask for."""

import re
from collections.abc import Mapping

from cardhall.language.catalogue import LANGUAGES


def language_of(environ: Mapping[str, str]) -> str:
    """The language that a locale asks for, or English."""
    locale = environ.get("LC_ALL") or environ.get("LC_MESSAGES") or environ.get("LANG") or ""
    code = locale[:2].lower()
    return code if code in LANGUAGES else "en"


def is_utf8(environ: Mapping[str, str]) -> bool:
    """Whether the terminal's locale is UTF-8. With no locale at all, it is taken to be."""
    lang = environ.get("LANG", "")
    kind = environ.get("LC_CTYPE", "")
    if lang in ("C", "POSIX") and kind == "C.UTF-8":
        kind = ""  # Python put it there.
    locale = environ.get("LC_ALL") or kind or lang
    return not locale or bool(re.search("utf-?8", locale, re.IGNORECASE))
