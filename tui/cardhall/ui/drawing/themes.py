"""Themes: TOML files of colours, built in, the host's, or in the user's folder."""

import math
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from textual.color import Color, ColorParseError
from textual.theme import Theme as TextualTheme

from cardhall.core.errors import CardhallError, plain, quoted
from cardhall.core.language import Phrase
from cardhall.settings.check import check_table
from cardhall.settings.document import read_document
from cardhall.settings.folders import check_extension, letters, meant, shipped, toml_files
from cardhall.settings.keys import build, suggest, values_of

DEFAULT_THEME = "felt"


def read_colour(found: object) -> str:
    """Any hex colour or CSS colour name, as #rrggbb. Raises `ValueError`."""
    if not isinstance(found, str):
        raise ValueError(type(found))
    word = letters(found)
    for spelling in (word, f"#{word}") if len(word) == 6 else (word,):
        try:
            colour = Color.parse(spelling[:40])
        except ColorParseError:
            continue
        if colour.a == 1 and colour.ansi is None:
            return colour.clamped.hex6.lower()
    raise ValueError(word)


Colour = Annotated[str, Meta(extra={"allowed": "files.allowed.colour", "read": read_colour})]


class Theme(Struct, frozen=True, kw_only=True):
    """A colour that a file leaves out is taken from the default theme."""

    name: Annotated[str, Meta(max_length=60)]
    background: Colour
    panel: Colour
    text: Colour
    muted: Colour
    accent: Colour
    good: Colour
    bad: Colour
    outer_border: Colour
    inner_border: Colour
    felt: Colour
    felt_text: Colour
    felt_print: Colour
    card_face: Colour
    card_back: Colour
    spades: Colour
    hearts: Colour
    diamonds: Colour
    clubs: Colour

    def within_256(self) -> "Theme":
        """Left to Rich, the rounding turns green cloth teal and cream text pink."""
        colours = {
            key: nearest_of_256(str(v)) for key, v in values_of(self).items() if key != "name"
        }
        return Theme(name=self.name, **colours)

    def for_textual(self, name: str, highlight: str) -> TextualTheme:
        """The same colours, as the variables that style sheets and Textual's own widgets use."""
        return TextualTheme(
            name=name,
            primary=self.accent,
            secondary=self.inner_border,
            accent=self.accent,
            warning=self.accent,
            success=self.good,
            error=self.bad,
            foreground=self.text,
            background=self.background,
            surface=self.panel,
            panel=self.panel,
            dark=luminance(self.background) < 0.2,
            variables={
                "text-muted": self.muted,
                "border": self.accent,
                "border-blurred": self.inner_border,
                "block-cursor-background": highlight,
                "block-cursor-foreground": self.text,
                "block-cursor-text-style": "none",
                "block-cursor-blurred-background": highlight,
                "block-hover-background": self.panel,
                "scrollbar": self.inner_border,
                "scrollbar-background": self.panel,
            },
        )


def theme_files(folder: Path | None) -> dict[str, Path]:
    return {**toml_files(shipped("themes")), **(toml_files(folder) if folder else {})}


def theme_file(name: str, folder: Path | None) -> Path | None:
    files = theme_files(folder)
    return files.get(meant(name, files) or "")


def theme_names(folder: Path | None, hosted: Mapping[str, object]) -> tuple[str, ...]:
    return tuple({**theme_files(None), **hosted, **theme_files(folder)})


def load_theme(
    name: str, folder: Path | None = None, hosted: Mapping[str, Mapping[str, Any]] | None = None
) -> Theme:
    """The person's own of that name, or else the host's, or else the built-in one."""
    names = theme_names(folder, hosted or {})
    key = meant(name, names) or ""
    if hosted and key in hosted and not (folder and key in toml_files(folder)):
        return build(Theme, hosted[key])
    path = theme_files(folder).get(key)
    if path is None:
        if folder:
            check_extension(folder, name)
        reason = Phrase("files.no_theme", name=quoted(name), themes=", ".join(names))
        raise CardhallError(suggest(reason, name, names))
    document = read_document(path)
    values, problems = check_table(document.data, Theme)
    if problems:
        raise document.error(problems)
    is_default = path == theme_files(None)[DEFAULT_THEME]
    defaults = {} if is_default else values_of(load_theme(DEFAULT_THEME))
    return build(Theme, defaults | {"name": plain(path.stem)[:60]} | values)


@lru_cache(maxsize=256)
def nearest_of_256(colour: str) -> str:
    """From the colour cube or the greys, which are the same on every terminal."""
    wanted = Color.parse(colour).rgb
    cube = [
        min((0, 95, 135, 175, 215, 255), key=lambda level: abs(level - part)) for part in wanted
    ]
    # Rich would turn the lightest grey into the next darker, so white stands in for it.
    greys = ([level] * 3 for level in range(8, 229, 10))
    red, green, blue = min(cube, *greys, key=lambda near: math.dist(near, wanted))
    return Color(red, green, blue).hex6.lower()


def luminance(colour: str) -> float:
    """Relative luminance, as WCAG 2 defines it."""
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in Color.parse(colour).normalized
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted((luminance(one), luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


@lru_cache(maxsize=256)
def ink_on(background: str) -> str:
    """Black or white, whichever reads better."""
    return max("#000000", "#ffffff", key=lambda ink: contrast(ink, background))


@lru_cache(maxsize=256)
def blend(colour: str, towards: str, share: float) -> str:
    return Color.parse(colour).blend(Color.parse(towards), share).hex6.lower()
