"""What a terminal can do, from the variables that it sets. Nothing here imports Textual."""

import re
from collections.abc import Mapping

MANY_COLOURS = 256
TRUE_COLOUR = 2**24
VARIABLES = (
    "COLORTERM",
    "NO_COLOR",
    "TERM_PROGRAM",
    "LC_TERMINAL",
    "WT_SESSION",
    "KONSOLE_VERSION",
    "VTE_VERSION",
)
"""All that a terminal sets and that is read here, besides TERM."""

# Each is matched against TERM as far as a hyphen, a dot or a plus sign.
_DUMB = "dumb|unknown|emacs|network|dialup|glasstty|9term|tty3[37]|lpr|printer|adm3a?|vt5[02]"
_MONOCHROME = r"vt[1-4]\d\d|.*-(m|mono)"
_TRUE_COLOUR = (
    r"(xterm-)?(alacritty|contour|foot|ghostty|iterm2?|kitty|konsole|mintty|rio|st|stterm|vscode"
    r"|vte|wezterm)|ms-terminal|.*[-+](direct\d*|truecolor|24bits?)"
)
_MANY_COLOURS = "putty|tmux|gnome|mlterm|nsterm|.*256.*"
# TERM_PROGRAM or LC_TERMINAL, for terminals that call themselves xterm.
_TRUE_COLOUR_PROGRAMS = (
    "contour|ghostty|hyper|iterm2?|kitty|mintty|rio|tabby|vscode|warpterminal|wezterm"
)


def is_web_page(environ: Mapping[str, str]) -> bool:
    """textual-serve has started this process. The other variables are those of its own terminal."""
    return environ.get("TEXTUAL_DRIVER", "").endswith(":WebDriver")


def is_dumb(environ: Mapping[str, str]) -> bool:
    """Whether the terminal can only print lines."""
    return _is(_DUMB, environ.get("TERM"))


def colours_of(environ: Mapping[str, str]) -> int:
    if is_web_page(environ):
        return TRUE_COLOUR
    term = environ.get("TERM")
    if environ.get("NO_COLOR") or is_dumb(environ) or _is(_MONOCHROME, term):
        return 0
    if not term or _is("truecolor|24bit", environ.get("COLORTERM")):
        return TRUE_COLOUR
    if _is(".*-(8|16)color", term):
        return 16
    # A multiplexer hands the outer terminal's variables down, but has a TERM of its own.
    xterm, program = _is("xterm", term), environ.get("TERM_PROGRAM")
    if _is(_TRUE_COLOUR, term) or (xterm and _names_true_colour(environ)):
        return TRUE_COLOUR
    if _is(_MANY_COLOURS, term) or _is("tmux|apple_terminal" if xterm else "tmux", program):
        return MANY_COLOURS
    return 16


def _names_true_colour(environ: Mapping[str, str]) -> bool:
    if program := environ.get("TERM_PROGRAM") or environ.get("LC_TERMINAL"):
        return _is(_TRUE_COLOUR_PROGRAMS, program)
    return any(map(environ.get, ("WT_SESSION", "KONSOLE_VERSION", "VTE_VERSION")))


def _is(pattern: str, name: str | None) -> bool:
    return bool(name and re.match(f"({pattern})($|[-.+])", name.lower()))
