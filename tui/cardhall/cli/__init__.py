"""The command line. Each command's module is imported only when that command runs."""

import gc
import io
import keyword
import os
import sys
from importlib import import_module

import click

from cardhall.cli.hangup import discard_output
from cardhall.core.errors import CardhallError
from cardhall.core.game_folders import GAME_FOLDERS
from cardhall.plain.command_line import user_words
from cardhall.ui.terminal.terminal_type import MANY_COLOURS, TRUE_COLOUR, colours_of

# Command: the module of this package that defines a function of that name.
OWN_COMMANDS = {
    "play": "play",
    "preset": "preset",
    "replay": "replay",
    "history": "history",
    "export": "history",
    "import": "importing",
    "backup": "backup",
    "restore": "backup",
    "serve": "serve",
    "host": "host",
}
COMMANDS = {name: f"{__name__}.{module}" for name, module in OWN_COMMANDS.items()} | {
    name: f"cardhall.{game}.commands.{module}"
    for game in GAME_FOLDERS
    for name, module in getattr(import_module(f"cardhall.{game}"), "COMMANDS", {}).items()
}
BAD_INPUT = 2
COLOUR_SYSTEMS = {MANY_COLOURS: "256", TRUE_COLOUR: "truecolor"}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        name = cmd_name + "_" * keyword.iskeyword(cmd_name)
        command: click.Command = getattr(import_module(COMMANDS[cmd_name]), name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except CardhallError as error:
            click.echo(error.say(user_words()), err=True)
            ctx.exit(BAD_INPUT)
        except MemoryError:
            click.echo(user_words()("cli.no_memory"), err=True)
            ctx.exit(BAD_INPUT)
        except BrokenPipeError:
            # The reader has closed the pipe, as `head` does.
            discard_output()
            ctx.exit(0)


@click.group(
    cls=Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="cardhall", message="cardhall %(version)s")
@click.pass_context
def cardhall(ctx: click.Context) -> None:
    """A card room in the terminal. With no command, opens the lobby."""
    if ctx.invoked_subcommand is None:
        from cardhall.cli.screen import open_lobby

        open_lobby()


def main() -> None:
    if getattr(sys, "frozen", False):
        # A single executable is its server's workers too.
        from multiprocessing import freeze_support

        freeze_support()
    # Imports make no garbage, and by default would be searched for it dozens of times.
    gc.set_threshold(10_000)
    if sys.argv[1:2] != ["serve"]:
        # Textual reads these as it is imported. It holds each change back until its next frame,
        # which at 60 a second is most of a key's delay. It draws only when something has changed,
        # so a higher rate costs nothing.
        os.environ.setdefault("TEXTUAL_FPS", "250")
        # Rich knows fewer terminals, and would round the colours that were chosen for this one.
        os.environ["TEXTUAL_COLOR_SYSTEM"] = COLOUR_SYSTEMS.get(colours_of(os.environ), "standard")
    if sys.stdout is None:
        sys.stdout = open(os.devnull, "w")  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    cardhall(prog_name="cardhall")
