"""The daily deal, for one person: how they stand, and their hands afterwards."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from msgspec import Struct

from cardhall.core.games import GAMES, game_named
from cardhall.core.language import Phrase
from cardhall.core.record import HandRecord
from cardhall.formats.browse import ListedHands
from cardhall.settings.presets import Preset, Presets
from cardhall.store.archive import Archive
from cardhall.store.daily import Daily, streak
from cardhall.store.leaderboard import LeaderboardRow


class DailyListing(Struct, frozen=True):
    game: str
    hands: int
    """0 until someone has sat down to it."""
    scores: list[int]
    """The person's, for each hand that they have finished."""
    ranking: list[LeaderboardRow]

    @property
    def finished(self) -> bool:
        return 0 < self.hands == len(self.scores)


class ReviewedHand(NamedTuple):
    opening: Phrase
    moves: list[Phrase]
    """The player's, if all were right and a chart can say so."""
    mistakes: list[Phrase]
    """Each with the right move."""


def reviewed(records: Sequence[HandRecord]) -> list[ReviewedHand]:
    """Against the chart, as the day's score is. Slow."""
    hands = []
    for record in records:
        game, hand, seat = record.game, record.play(), record.seat
        review = record.review(seat)
        made = {v.index: game.briefly(record.moves[v.index]) for v in review.verdicts}
        exact = [made[v.index] for v in review.verdicts if v.kind == "exact"]
        mistakes = [
            Phrase("study.right_move", move=made[v.index], best=game.briefly(v.best))
            for v in review.mistakes
        ]
        opening = game.situations(hand, seat).opening if exact else None
        hands.append(
            ReviewedHand(opening or hand.outcome(seat).summary, [] if mistakes else exact, mistakes)
        )
    return hands


class DailyDeals:
    """Those of one day, by the clock of the machine that keeps the hall."""

    def __init__(self, archive: Archive, day: date | None = None) -> None:
        self.day = day or date.today()
        self._store, self._player = archive.database, archive.player

    @property
    def streak(self) -> int:
        return streak(self._store, self._player, self.day)

    def listings(self) -> list[DailyListing]:
        listings = []
        for daily in (self._daily(game) for game in GAMES if game_named(game).daily_preset):
            attempts = daily.attempts(self._player)
            scores = [attempt.score for attempt in attempts if attempt.score is not None]
            listings.append(DailyListing(daily.game, len(daily.hands()), scores, daily.ranking()))
        return listings

    def played(self, game: str) -> ListedHands:
        """The hands that the person has finished. Others have yet to play them."""
        daily, preset = self._daily(game), _preset(game)
        records = [
            HandRecord(preset.key, hand.deal(preset.rules), attempt.moves, seat=hand.seat)
            for hand, attempt in zip(daily.hands(), daily.attempts(self._player), strict=False)
            if attempt.score is not None
        ]
        return ListedHands(records, secret=Phrase("daily.secret"))

    def _daily(self, game: str) -> Daily:
        return Daily(self._store, self.day, game)


def _preset(game: str) -> Preset:
    return Presets().load(game_named(game).daily_preset)
