"""What a terminal's locale variables ask for."""

import re
from collections.abc import Mapping

from cardhall.core.language.catalogue import LANGUAGES

VARIABLES = ("LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES")
"""All that is read here."""

_NO_LOCALE = ("C", "POSIX")
_ALIASES = {"c": "en", "posix": "en", "chinese": "zh", "japanese": "ja"}
# Where a locale names no codeset, glibc gives these languages one from before Unicode...
_OLDER_LANGUAGES = (
    "aa af an ar ast be bg br bs ca cs cy da de el en es et eu fi fo fr ga gd gl gv he hr hsb hu"
    " id is it ja ka kk kl ko ku kw lg lt lv mg mi mk ms mt nb nl nn no oc om pl pt ro ru sk sl so"
    " sq st sv tg th tl tr uk uz wa xh yi zh zu c posix chinese japanese"
)
# ...except in these territories and scripts, which were added later. All the others are UTF-8.
_NEWER_VARIANTS = r"_(AG|AW|CU|ER|ET|IN|NG|SC|SS|ZM)|en_IL|sq_MK|@(latin|cyrillic|valencia)"


def language_of(environ: Mapping[str, str]) -> str:
    """The first language that the variables ask for and that there is, or English.

    As in gettext, the list in LANGUAGE comes first, unless the locale is C.
    """
    locale = _category(environ, "LC_MESSAGES")
    wishes = [] if locale in _NO_LOCALE else environ.get("LANGUAGE", "").split(":")
    codes = (_ALIASES.get(code, code) for code in map(_language_code, [*wishes, locale]))
    return next((code for code in codes if code in LANGUAGES), "en")


def is_utf8(environ: Mapping[str, str]) -> bool:
    """Whether the terminal's locale is UTF-8. With no locale at all, it is taken to be."""
    locale = _category(environ, "LC_CTYPE")
    if not locale or re.search("utf-?8|65001", locale, re.IGNORECASE):
        return True
    if "." in locale:
        return False
    older = _language_code(locale) in _OLDER_LANGUAGES.split()
    return not older or bool(re.search(_NEWER_VARIANTS, locale))


def _category(environ: Mapping[str, str], name: str) -> str:
    return environ.get("LC_ALL") or environ.get(name) or environ.get("LANG") or ""


def _language_code(locale: str) -> str:
    return re.split("[-_.@ ]", locale.strip().lower())[0]
