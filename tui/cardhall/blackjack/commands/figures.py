"""What the commands that print blackjack's figures share."""

import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import click

from cardhall.blackjack.counting.systems import System, load_system, read_system, system_files
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.core.errors import CardhallError, plain, quoted
from cardhall.core.language import Phrase
from cardhall.plain.command_line import complete_preset, user_presets, user_words
from cardhall.settings.folders import Home
from cardhall.ui.terminal.terminal_type import colours_of

T = TypeVar("T")

preset_argument = click.argument("preset", shell_complete=complete_preset)
system_option = click.option(
    "--system",
    "system_name",
    metavar="NAME",
    help="The counting system: a name, or a TOML file. [default: hi-lo]",
    shell_complete=lambda ctx, param, typed: [
        name for name in system_files(Home.default().systems) if name.startswith(typed)
    ],
)


def blackjack_preset(reference: str) -> tuple[BlackjackRules, str]:
    """The preset's rules, and its name for a heading."""
    preset = user_presets().load(reference)
    if not isinstance(preset.rules, BlackjackRules):
        game = Phrase(f"{preset.game.name}.title")
        raise CardhallError(Phrase("odds.refusal.other_game", name=quoted(reference), game=game))
    # NumPy has yet to load. Our products are too small to share, so spare OpenBLAS its threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    return preset.rules, plain(preset.text("name", user_words()))


def counting_system(reference: str | None) -> System:
    """By name, or by the path of its file."""
    reference, folder = "hi-lo" if reference is None else reference.strip(), Home.default().systems
    is_file = reference.lower().endswith(".toml")
    if os.path.dirname(reference) or (is_file and os.path.lexists(reference)):  # noqa: PTH120
        return read_system(Path(os.path.expanduser(reference)))  # noqa: PTH111 (never raises)
    return load_system(reference[: -len(".toml")] if is_file else reference, folder)


def read_option(option: str, read: Callable[[str], T], text: str) -> T:
    """An error in the text names the option."""
    try:
        return read(text)
    except CardhallError as error:
        reason = Phrase("odds.refusal.option", option=option, reason=error.reasons[0])
        raise CardhallError(reason) from None


def check_range(option: str, number: int | None, most: int) -> None:
    if number is not None and not 1 <= number <= most:
        raise CardhallError(Phrase("odds.refusal.range", option=option, most=f"{most:,}"))


def notes(texts: Iterable[str]) -> list[str]:
    from cardhall.ui.drawing.text import wrap

    room = min(shutil.get_terminal_size().columns, 100)
    return [faint(line) for text in texts for line in wrap(text, room)]


def show(*sections: Iterable[str]) -> None:
    """Print lines, with a gap between sections. Only a terminal that wants colour gets it."""
    texts = ["\n".join(line.rstrip() for line in lines) for lines in sections]
    click.echo("\n\n".join(filter(None, texts)), color=None if colours_of(os.environ) else False)


def heading(text: str) -> str:
    return click.style(text, bold=True)


def faint(text: str) -> str:
    return text and click.style(text, dim=True)


def percent(share: float, places: int = 1, *, signed: bool = False) -> str:
    return f"{share:{'+' if signed else ''}z.{places}%}".replace("-", "−")


def change(share: float, places: int) -> str:
    """A gain or a loss, in its colour."""
    return toned(percent(share, places, signed=True), share)


def toned(text: str, gain: float) -> str:
    return click.style(text, fg="green" if gain > 0 else "red" if gain < 0 else None)


def bar(share: float, width: int, colour: str) -> str:
    whole, eighths = divmod(round(8 * width * share), 8)
    return click.style("█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip(), fg=colour)
