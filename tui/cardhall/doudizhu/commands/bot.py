"""`cardhall bot`: a Dou Dizhu bot on JSON lines."""

import json
import sys

import click

from cardhall.core.errors import plain
from cardhall.doudizhu.bots.levels import EXPERT, expert_trouble
from cardhall.doudizhu.bots.protocol import answers
from cardhall.doudizhu.game import GAME
from cardhall.plain.command_line import user_words


@click.command()
@click.option(
    "--level",
    type=click.Choice(GAME.bot_levels),
    default=EXPERT,
    show_default=True,
    help="How well it plays.",
)
def bot(level: str) -> None:
    """Play Dou Dizhu on JSON lines: one request a line, one answer to each.

    \b
    {"seat": 1, "hand": "334556789TJQKAA2B", "kitty": "5K2", "plays": ["44"]}

    Seat 0 is the landlord, and "plays" lists every turn since its lead, with "pass" for a pass.
    Add "options": true to get every legal play, best first.
    """
    if level == EXPERT and (trouble := expert_trouble()):
        click.echo(plain(user_words()(trouble)), err=True)
    for answer in answers(sys.stdin.buffer, level):
        click.echo(json.dumps(answer))
