"""Standings across evenings. They are worked out from the finished matches, and never stored."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from itertools import groupby, permutations
from operator import itemgetter
from typing import Any

from msgspec import Struct

from cardhall.core.games import GAMES, game_part
from cardhall.core.shoe import SEEDED
from cardhall.settings.presets import Preset
from cardhall.store import rows
from cardhall.store.matches import Entrant
from cardhall.store.reader import Reader
from cardhall.store.rows import Sitter

RECENT = 20
FIRST_RATING = 1000
POINTS = 40
"""For each of OpenSkill's units."""


class Result(Struct, frozen=True):
    ended: datetime
    preset: Preset
    entrants: list[Entrant]
    """The highest total first."""

    def place_of(self, entrant: Entrant) -> int:
        return 1 + sum(other.total > entrant.total for other in self.entrants)


class Standing(Struct, frozen=True):
    player: int
    name: str
    matches: int
    wins: int
    """A first place that is shared counts."""
    rating: int


class Period(Struct, frozen=True):
    """Of the matches that had two or more people. Their bots are left out."""

    players: list[Standing]
    """The highest rating first."""
    recent: list[Result]
    """The newest first."""
    ahead: Counter[tuple[int, int]]
    """How often the first of two players finished ahead of the second."""
    met: Counter[tuple[int, int]]

    def record(self, one: int, other: int) -> tuple[int, int, int]:
        """How often the one was ahead, behind and level."""
        ahead, behind = self.ahead[one, other], self.ahead[other, one]
        return ahead, behind, self.met[one, other] - ahead - behind


class Standings(Struct, frozen=True):
    game: str
    month: Period
    ever: Period
    solo: list[Standing]
    """Of matches alone against bots, where the game's bots have ratings."""

    def rank_of(self, rating: int) -> int:
        """How many of the bots' levels that rating has reached."""
        return sum(rating >= fixed for fixed in bot_ratings(self.game).values())


def bot_ratings(game: str) -> Mapping[str, int]:
    """By level, the weakest first. A game that has none has no rank to climb."""
    part = game_part(game, "ratings")
    return part.BOT_RATINGS if part else {}


def read_standings(store: Reader, today: date) -> list[Standings]:
    """For each game. It reads every finished match."""
    finished, first_day, found = _finished_matches(store), today.replace(day=1), []
    for game in GAMES:
        results = [result for result in finished if result.preset.rules.game == game]
        people = [Result(r.ended, r.preset, list(filter(_is_person, r.entrants))) for r in results]
        together = [result for result in people if len(result.entrants) > 1]
        month = [result for result in together if result.ended.date().replace(day=1) == first_day]
        fixed = bot_ratings(game)
        alone = [r for r, own in zip(results, people, strict=True) if len(own.entrants) == 1]
        solo = _rate(alone, fixed) if fixed else []
        found.append(Standings(game, _period(month), _period(together), solo))
    return found


def _is_person(entrant: Entrant) -> bool:
    return entrant.sitter.player is not None


def _period(results: Sequence[Result]) -> Period:
    ahead, met = Counter[tuple[int, int]](), Counter[tuple[int, int]]()
    for result in results:
        for one, other in permutations(result.entrants, 2):
            pair = one.sitter.player or 0, other.sitter.player or 0
            met[pair] += 1
            ahead[pair] += one.total > other.total
    return Period(_rate(results, {}), list(reversed(results[-RECENT:])), ahead, met)


def _rate(results: Sequence[Result], bots: Mapping[str, int]) -> list[Standing]:
    """A rating is OpenSkill's estimate of skill. The bots' are certain, and never move."""
    if not results:
        return []
    from openskill.models import PlackettLuce, PlackettLuceRating

    model = PlackettLuce()
    skills: dict[int, PlackettLuceRating] = {}
    names, matches, wins = {}, Counter[int](), Counter[int]()

    def skill_of(who: Sitter) -> PlackettLuceRating:
        if who.player is not None:
            return skills.get(who.player) or model.rating()
        fixed = bots.get(who.level, max(bots.values()))
        return model.rating(model.mu + (fixed - FIRST_RATING) / POINTS, model.tau)

    for result in results:
        places = [result.place_of(entrant) for entrant in result.entrants]
        teams = [[skill_of(entrant.sitter)] for entrant in result.entrants]
        rated = model.rate(teams, ranks=[float(place) for place in places])
        for entrant, place, (skill,) in zip(result.entrants, places, rated, strict=True):
            if (player := entrant.sitter.player) is not None:
                skills[player], names[player] = skill, entrant.sitter.name
                matches[player] += 1
                wins[player] += place == 1
    return [
        Standing(n, names[n], matches[n], wins[n], round(FIRST_RATING + POINTS * (s.mu - model.mu)))
        for n, s in sorted(skills.items(), key=lambda entry: -entry[1].mu)
    ]


def _finished_matches(store: Reader) -> list[Result]:
    """The oldest first, with people's present names. None had a shoe whose order was known."""
    with store.reading_apart() as connection, rows.decoding():
        found = connection.execute(
            "SELECT matches.id, ended, preset, built_in, matches.rules,"
            " coalesce(players.name, entrants.name), player, level, total"
            " FROM matches JOIN entrants ON match_id = matches.id"
            " LEFT JOIN players ON players.id = player"
            " WHERE ended IS NOT NULL AND matches.id NOT IN ("
            "  SELECT match_id FROM results JOIN hands ON hands.id = hand"
            "  JOIN shoes ON shoes.id = shoe WHERE match_id IS NOT NULL AND salt LIKE ? || '%'"
            " ) ORDER BY ended, matches.id, total DESC, entrants.id",
            [SEEDED],
        ).fetchall()
        used = "SELECT id, json FROM rules WHERE id IN (SELECT rules FROM matches)"
        rules = {number: rows.read_rules(text) for number, text in connection.execute(used)}
        return [
            Result(
                datetime.fromtimestamp(ended).astimezone(),
                Preset(key, rules[number], built_in=bool(built_in)),
                _entrants(lines),
            )
            for (_, ended, key, built_in, number), lines in groupby(found, itemgetter(slice(5)))
        ]


def _entrants(lines: Iterable[tuple[Any, ...]]) -> list[Entrant]:
    return [Entrant(Sitter(*line[5:8]), line[8]) for line in lines]
