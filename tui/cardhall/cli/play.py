"""`cardhall play`: sit down at a table."""

import io
import sys

import click

from cardhall.cli.hangup import until_hung_up, until_signalled
from cardhall.cli.screen import local_session, require_terminal, run_app
from cardhall.core.language import LANGUAGES
from cardhall.plain.command_line import complete_preset, user_presets
from cardhall.settings.folders import Home


@click.command()
@click.argument("preset", required=False, shell_complete=complete_preset)
@click.option("--seed", type=int, metavar="N", help="Shuffle the same way every time.")
@click.option("--theme", metavar="NAME", help="The colours, for this time only.")
@click.option(
    "--lang",
    type=click.Choice(list(LANGUAGES), case_sensitive=False),
    help="The language, for this time only.",
)
@click.option("--plain", is_flag=True, help="Lines of text, for screen readers and pipes.")
def play(
    preset: str | None, seed: int | None, theme: str | None, lang: str | None, plain: bool
) -> None:
    """Sit down at PRESET: a name, or the path of a TOML file.

    Without one: the table of an unfinished hand, or else vegas-strip.
    """
    chosen = None if preset is None else user_presets().load(preset)
    if plain and theme is not None:
        raise click.UsageError("Give --plain or --theme, not both: plain mode has no colours.")
    if theme is not None:
        from cardhall.ui.drawing.themes import load_theme

        load_theme(theme, Home.default().themes)
    if not plain:
        require_terminal()
    with local_session(seed, theme=theme, language=lang) as (session, runner):
        table = chosen or runner.run(session.preset_to_play(None))
        if plain:
            from cardhall.plain.console import Console
            from cardhall.plain.loop import Sitting

            if isinstance(sys.stdin, io.TextIOWrapper):
                sys.stdin.reconfigure(errors="replace")
            with until_hung_up(), until_signalled():
                Sitting(session, table, Console(sys.stdin, sys.stdout), runner.run).run()
        else:
            run_app(session, runner, table)
