"""Dealers with no ledger, so that no bankroll moves: a hand tried again, and the daily deal."""

import asyncio
from collections.abc import Sequence
from datetime import date
from functools import partial
from random import Random, SystemRandom

from msgspec.structs import replace

from cardhall.core.errors import CardhallError
from cardhall.core.game import DailyHand
from cardhall.core.games import game_named
from cardhall.core.language import Phrase
from cardhall.core.record import HandRecord
from cardhall.hall.dealer import Dealer
from cardhall.hall.guest import Guest
from cardhall.hall.hand import TableHand
from cardhall.hall.seating import Seating
from cardhall.protocol.commands import Spots, Wager
from cardhall.protocol.people import Bot, Occupant, Person
from cardhall.protocol.snapshots import NO_SHOE, DailyState, ShoeState
from cardhall.settings.presets import Preset, Presets
from cardhall.store.daily import Daily, DailyPlay
from cardhall.store.database import Database


class PracticeDealer(Dealer):
    """Takes a hand over after its first `moves`. Bots play the other seats."""

    def __init__(self, record: HandRecord, moves: int, guest: Guest) -> None:
        record.play(to_the_end=False)
        rules, game = record.deal.rules, record.game
        super().__init__(Preset(record.preset, rules), Seating(guest))
        self.finished = True
        self.shoe_state = ShoeState(len(game.shuffle(rules, Random(0))), 0, game.cut(rules), "")
        deal = record.with_more_cards()
        hand = TableHand.start(1, deal, (), self.shoe_state, record.moves[:moves])
        level, names = game.bot_levels[-1], dict(enumerate(record.names))
        occupants: list[Occupant] = [
            Bot.named(names[seat], level) if names.get(seat) else Bot.numbered(seat, level)
            for seat in range(hand.round.seats)
        ]
        for seat in deal.seats_with(hand.round.turn or 0):
            occupants[seat] = guest.person
        self.hand = replace(hand, occupants=tuple(occupants))


class DailyDealer(Dealer):
    """The same hands for everyone, played once, with no aids. Making one reads the store."""

    def __init__(self, database: Database, daily: Daily, preset: Preset, guest: Guest) -> None:
        super().__init__(preset, Seating(guest))
        self.shoe_state, self.no_autoplay = NO_SHOE, Phrase("daily.no_aids")
        self._daily, self._database, self._guest = daily, database, guest
        self._hands, attempts = daily.hands(), daily.attempts(guest.person.id)
        self._set_scores(*(attempt.score for attempt in attempts))
        if not self.finished:
            unfinished = attempts[len(self._scores) :]
            self.hand = self._next_hand(unfinished[0].moves if unfinished else None)

    def no_advice(self, occupants: Sequence[Occupant]) -> Phrase:
        return Phrase("daily.no_aids")

    def wager_refusal(self, person: Person, wager: Wager) -> Phrase | None:
        return Phrase("daily.played") if self.finished else None

    @property
    def _due(self) -> DailyHand:
        return self._hands[len(self._scores)]

    def _set_scores(self, *scores: int | None) -> None:
        self._scores = tuple(score for score in scores if score is not None)
        self.daily_state = DailyState(len(self._hands), self._scores)
        self.finished = len(self._scores) == len(self._hands)

    def _new_hand(self, bets: dict[Occupant, Spots]) -> TableHand:
        return self._next_hand(None)

    def _next_hand(self, moves: list[str] | None) -> TableHand:
        due, level = self._due, self.preset.game.bot_levels[-1]
        occupants: list[Occupant] = [Bot.numbered(n, level) for n in range(len(due.bets) - 1)]
        occupants.insert(due.seat, self._guest.person)
        deal, number = due.deal(self.preset.rules), len(self._scores) + 1
        return TableHand.start(number, deal, occupants, self.shoe_state, moves or due.opening)

    async def _store(self, hand: TableHand) -> None:
        moves, score = list(map(str, hand.round.moves)), None
        if hand.over:
            score = await asyncio.to_thread(
                hand.game.daily_score, hand.deal.rules, self._due, moves
            )
        if len(moves) > len(self._due.opening):
            player, attempt = self._guest.person.id, DailyPlay(moves, score)
            await self._write(
                self._database,
                partial(self._daily.save, self._database, player, len(self._scores), attempt),
            )
        self.hand = hand
        self._set_scores(*self._scores, score)


async def daily_dealer(database: Database, game: str, day: date, guest: Guest) -> DailyDealer:
    """The first person to sit down on a day draws its hands."""
    daily = Daily(database, day, game)
    preset = await asyncio.to_thread(Presets().load, game_named(game).daily_preset)
    if not daily.hands():
        # A seed is no secret, so a seeded sitting does not choose the day's cards.
        hands = await asyncio.to_thread(preset.game.daily_hands, preset.rules, SystemRandom())
        await database.run(partial(daily.offer, database, hands))
    dealer = await asyncio.to_thread(DailyDealer, database, daily, preset, guest)
    if dealer.finished:
        raise CardhallError(Phrase("daily.played"))
    return dealer
