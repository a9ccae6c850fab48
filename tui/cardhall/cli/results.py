"""`cardhall host results`: the standings. It reads the store, and needs no running server."""

import json
from collections.abc import Iterator
from datetime import date
from typing import Any

import click

from cardhall.cli.stored import opened_store
from cardhall.core.columns import columns
from cardhall.core.errors import plain
from cardhall.core.language import Words
from cardhall.core.money import CHIP
from cardhall.plain.command_line import user_words
from cardhall.store.standings import Period, Standing, Standings, read_standings

RESULTS_PRINTED = 5


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON, a line for each game.")
def results(as_json: bool) -> None:
    """Print each game's standings, for this month and for all time."""
    with opened_store() as store:
        games = read_standings(store, date.today())
    words = user_words()
    if as_json:
        lines = [json.dumps(_as_data(game)) for game in games]
    else:
        lines = [line for game in games for line in _in_words(game, words)]
    click.echo("\n".join(lines).strip() or words("club.none"))


def _in_words(game: Standings, words: Words) -> Iterator[str]:
    title = words(f"{game.game}.title")
    heads = ["#", *(words(f"club.column.{n}") for n in ("name", "matches", "wins", "rating"))]
    lists = {"month": game.month.players, "ever": game.ever.players, "solo": game.solo}
    for name, players in lists.items():
        if players:
            yield f"\n{title} · {words(f'club.period.{name}')}"
            table = [
                [str(n), plain(one.name) or words("table.you"), *map(str, _figures(one).values())]
                for n, one in enumerate(players, 1)
            ]
            yield from columns([heads, *table], "<<>>>")
    if game.ever.recent:
        yield f"\n{title} · {words('club.recent')}"
    for result in game.ever.recent[:RESULTS_PRINTED]:
        places = (f"{result.place_of(e)}. {plain(e.sitter.name)}" for e in result.entrants)
        yield f"{result.ended:%Y-%m-%d}  {'  '.join(places)}"


def _figures(one: Standing) -> dict[str, int]:
    return {"matches": one.matches, "wins": one.wins, "rating": one.rating}


def _as_data(game: Standings) -> dict[str, Any]:
    def player(one: Standing) -> dict[str, Any]:
        return {"id": one.player, "name": one.name, **_figures(one)}

    def period(of: Period) -> list[dict[str, Any]]:
        return [player(one) | {"against": _records(of, one.player)} for one in of.players]

    recent = [
        {
            "ended": result.ended.isoformat(),
            "preset": result.preset.key,
            "players": [
                {
                    "id": each.sitter.player,
                    "name": each.sitter.name,
                    "place": result.place_of(each),
                    "total": each.total / CHIP,
                }
                for each in result.entrants
            ],
        }
        for result in game.ever.recent
    ]
    return {
        "game": game.game,
        "month": period(game.month),
        "all_time": period(game.ever),
        "against_bots": list(map(player, game.solo)),
        "recent": recent,
    }


def _records(period: Period, player: int) -> list[dict[str, int]]:
    others = (other.player for other in period.players if period.met[player, other.player])
    names = "id", "ahead", "behind", "level"
    return [dict(zip(names, (n, *period.record(player, n)), strict=True)) for n in others]
