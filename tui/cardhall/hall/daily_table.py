"""A table for the daily deal: the same hands for everyone, played once, with no aids."""

import asyncio
from collections.abc import Sequence
from datetime import date
from functools import partial
from random import SystemRandom

from cardhall.core.errors import CardhallError, IllegalMove
from cardhall.core.game import DailyHand
from cardhall.core.games import game_named
from cardhall.core.language import Phrase
from cardhall.hall.guest import Guest
from cardhall.hall.hand import TableHand
from cardhall.hall.seats import Seat
from cardhall.hall.table import Table
from cardhall.protocol.commands import Spots, Wager
from cardhall.protocol.people import Bot, Occupant, Person
from cardhall.protocol.snapshots import NO_SHOE, DailyState, ShoeState
from cardhall.settings.presets import Preset, Presets
from cardhall.store.daily import Daily, DailyPlay
from cardhall.store.database import Database


class DailyTable(Table):
    """Its ledger is in memory, so no bankroll moves. Making one reads the store."""

    practice = True

    def __init__(self, database: Database, daily: Daily, preset: Preset, guest: Guest) -> None:
        super().__init__(Database(), preset, None)
        self.seats = [Seat(guest)]
        self._daily, self._database = daily, database
        self._hands, attempts = daily.hands(), daily.attempts(guest.person.id)
        self._scores = [attempt.score for attempt in attempts if attempt.score is not None]
        if not self.finished:
            unfinished = attempts[len(self._scores) :]
            self.hand = self._next_hand(unfinished[0].moves if unfinished else None)

    @property
    def finished(self) -> bool:
        return len(self._scores) == len(self._hands)

    @property
    def daily_state(self) -> DailyState:
        return DailyState(len(self._hands), tuple(self._scores))

    @property
    def shoe_state(self) -> ShoeState:
        return NO_SHOE

    def no_advice(self, occupants: Sequence[Occupant]) -> Phrase:
        return Phrase("daily.no_aids")

    def set_autoplay(self, person: Person, on: bool) -> None:
        raise IllegalMove(Phrase("daily.no_aids"))

    @property
    def _due(self) -> DailyHand:
        return self._hands[len(self._scores)]

    def _wager_refusal(self, person: Person, wager: Wager) -> Phrase | None:
        return Phrase("daily.played") if self.finished else None

    def _new_hand(self, bets: dict[Occupant, Spots]) -> TableHand:
        return self._next_hand(None)

    def _next_hand(self, moves: list[str] | None) -> TableHand:
        due, level = self._due, self.preset.game.bot_levels[-1]
        occupants: list[Occupant] = [Bot.numbered(n, level) for n in range(len(due.bets) - 1)]
        occupants.insert(due.seat, self.seats[0].guest.person)
        deal, number = due.deal(self.preset.rules), len(self._scores) + 1
        return TableHand.start(number, deal, occupants, self.shoe_state, moves or due.opening)

    async def _store(self, hand: TableHand) -> None:
        moves, score = list(map(str, hand.round.moves)), None
        if hand.over:
            score = await asyncio.to_thread(
                hand.game.daily_score, hand.deal.rules, self._due, moves
            )
        if len(moves) > len(self._due.opening):
            player, attempt = self.seats[0].guest.person.id, DailyPlay(moves, score)
            await self._write(
                partial(self._daily.save, self._database, player, len(self._scores), attempt)
            )
        self.hand = hand
        self._scores += [] if score is None else [score]


async def daily_table(database: Database, game: str, day: date, guest: Guest) -> DailyTable:
    """The first person to sit down on a day draws its hands."""
    daily = Daily(database, day, game)
    preset = await asyncio.to_thread(Presets().load, game_named(game).daily_preset)
    if not daily.hands():
        # A seed is no secret, so a seeded sitting does not choose the day's cards.
        hands = await asyncio.to_thread(preset.game.daily_hands, preset.rules, SystemRandom())
        await database.run(partial(daily.offer, database, hands))
    table = await asyncio.to_thread(DailyTable, database, daily, preset, guest)
    if table.finished:
        raise CardhallError(Phrase("daily.played"))
    return table
