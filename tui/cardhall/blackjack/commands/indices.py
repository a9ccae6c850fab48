"""`cardhall indices`: the counts at which the best move changes."""

import json

import click

from cardhall.blackjack.coach.indices import kept_indices
from cardhall.blackjack.commands import figures
from cardhall.blackjack.commands.figures import heading
from cardhall.blackjack.simulate import lab
from cardhall.core.columns import columns
from cardhall.plain.command_line import json_option, user_words
from cardhall.settings.folders import Home

USUAL_ROWS = 20


@click.command()
@figures.preset_argument
@figures.system_option
@click.option("--all", "every", is_flag=True, help="Print every play, and not only the best 20.")
@json_option
def indices(preset: str, system_name: str | None, every: bool, as_json: bool) -> None:
    """Print the counts at which the best move changes, for a blackjack preset."""
    rules, name = figures.blackjack_preset(preset)
    system = figures.counting_system(system_name)
    lab.check_countable(rules)
    found = kept_indices(Home.default().cache, rules, system)
    if as_json:
        plays = [
            {
                "hand": f"{play.cell.kind} {play.cell.row_name}",
                "up": play.cell.up_name,
                "index": play.at,
                "above": play.above,
                "below": play.below,
                "gain": play.gain,
            }
            for play in found.plays
        ]
        click.echo(json.dumps({"insurance": found.insurance, "plays": plays}))
        return
    words = user_words()
    rows = lab.index_rows(found, words)
    titles, *lines = columns(rows if every else rows[: USUAL_ROWS + 1], "<><<>")
    more = len(rows) - 1 - len(lines)
    figures.show(
        [heading(words("lab.indices_title", name=name, system=system.name))],
        [heading(titles), *lines] if lines else [words("lab.no_plays")],
        [words("lab.more_plays", count=more)] if more else [],
        figures.notes(map(words, lab.index_notes(rules, system))),
    )
