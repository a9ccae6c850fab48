"""One of a match's tables: the same people and bots play each hand, from the match's own chips."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random
from typing import Protocol

from cardhall.errors import CardhallError, IllegalMove
from cardhall.game import Limits, Spot
from cardhall.hall.commands import NoChips, Spots, Wager, spots_of
from cardhall.hall.hand import TableHand
from cardhall.hall.match_bets import match_bet
from cardhall.hall.options import TableOptions
from cardhall.hall.people import Bot, Guest, Occupant, Person
from cardhall.hall.seats import Seat, in_seats
from cardhall.hall.shared import SharedTable
from cardhall.hall.snapshots import Company, MatchState, Member, Phase
from cardhall.hall.table import RETRY_SECONDS, Job, Viewer
from cardhall.history.database import Database
from cardhall.history.ledger import Purse, starting_balance
from cardhall.history.match_ledger import MatchLedger
from cardhall.history.matches import Entrant, StoredTable
from cardhall.history.rows import Sitter
from cardhall.language import Phrase
from cardhall.money import CHIP, chips
from cardhall.settings.presets import Preset

# How long a match waits for someone whose connection was lost.
SEAT_KEPT = 12 * 3600


class WholeMatch(Protocol):
    """What a table needs of its match."""

    database: Database
    preset: Preset
    host: Person
    code: str | None
    options: TableOptions
    shared: bool
    phase: Phase
    tables: list["MatchTable"]
    asked_again: set[int]
    on_company: Callable[[], object]

    @property
    def attended(self) -> bool: ...

    @property
    def deserted(self) -> bool: ...

    def state(self, table: "MatchTable", person: Person) -> MatchState: ...

    def next_job(self) -> Job | None: ...

    async def ask_to_start(self, person: Person) -> None: ...


def _key(who: Occupant) -> int | str:
    return who.id if isinstance(who, Person) else who.name


def _staked(bets: dict[Occupant, Spots]) -> dict[Occupant, int]:
    return {who: sum(spot.staked for spot in spots) for who, spots in bets.items()}


class MatchTable(SharedTable):
    """With `stored`, it carries on where it was, and its people are taken to have dropped."""

    in_match = True

    def __init__(
        self, match: WholeMatch, rng: Random | None, stored: StoredTable | None = None
    ) -> None:
        ledger = MatchLedger(match.database, match.preset, stored.id if stored else None)
        terms = match.host, match.code, match.options, match.on_company
        super().__init__(match.database, match.preset, *terms, rng, ledger)
        self.played = 0
        self.shared = match.shared
        self._match = match
        self._rivals: list[Bot] = []
        self._totals: dict[int | str, int] = {}
        self._last_wagers: dict[int, Spots] = {}
        self._last_news: object = None
        if stored:
            self.begin(stored)

    @property
    def company(self) -> Company | None:
        return super().company if self.shared else None

    @property
    def entrants(self) -> list[Occupant]:
        return [*(seat.guest.person for seat in self.seats), *self._rivals]

    @property
    def done(self) -> bool:
        """It has played its hands, or none of its people can bet any more."""
        if self.in_play:
            return False
        able = any(self.can_bet(seat.guest.person) for seat in self.seats)
        return self.played >= self.options.hands or not able

    def total(self, who: Occupant) -> int:
        return self._totals.get(_key(who), starting_balance(self.limits))

    def can_bet(self, who: Occupant) -> bool:
        return self.limits is None or self.total(who) >= chips(self.limits.min)

    def bets(self) -> dict[Occupant, int]:
        """Those that everyone can see. Each shows once all who bet before it have bet."""
        if self.hand and self.in_play:
            made = Counter[int | str]()
            for who, spot in zip(self.hand.occupants, self.hand.deal.spots, strict=True):
                made[_key(who)] += spot.staked
            return {who: made[_key(who)] for who in self.entrants if _key(who) in made}
        placed = {person: spots_of(wager) for person, wager in super()._wagers().items()}
        return _staked(self._bets_in_turn(placed)) if self.limits and not self.done else {}

    def line_up(self, bots_elsewhere: int) -> StoredTable:
        """Those who are here, and bots, as they would start a match."""
        people = [seat.guest.person for seat in self.seats if seat.present]
        bots = super()._bots_beside(len(people), bots_elsewhere) if people else []
        sitters = [Sitter(who.name, who.id) for who in people]
        sitters += [Sitter(bot.name, None, bot.level) for bot in bots]
        start = starting_balance(self.limits)
        return StoredTable(self._ledger.id, 0, [Entrant(sitter, start) for sitter in sitters])

    def begin(self, stored: StoredTable) -> None:
        sitters = [entrant.sitter for entrant in stored.entrants]
        self._totals = {e.sitter.player or e.sitter.name: e.total for e in stored.entrants}
        self._rivals = [Bot.named(who.name, who.level) for who in sitters if who.player is None]
        people = [Person(who.player, who.name) for who in sitters if who.player]
        self.seats = [self.seat_of(who) or Seat(Guest(who), dropped=True) for who in people]
        self.played, self._last_wagers = stored.played, {}
        for seat in self.seats:
            seat.missed, seat.wager = 0, None

    def keep_seats(self) -> None:
        """Start the wait for those who are not there."""
        for seat in self.seats:
            if seat.dropped:
                self._keep(seat)

    def match_changed(self) -> None:
        super()._changed()

    def match_state(self, person: Person) -> MatchState:
        return self._match.state(self, person)

    def stands_by(self, person: Person) -> bool:
        return self._match.phase != "playing" or self.done or not self.can_bet(person)

    def purse(self, person: Person, limits: Limits | None) -> Purse:
        return Purse(self.total(person), self._last_wagers.get(person.id, ()), False)

    def spots_free(self, person: Person) -> int:
        return super().spots_free(person) - len(self._rivals)

    def take_seat(self, guest: Guest) -> None:
        if not self.seat_of(guest.person):
            if self._match.phase == "playing":
                raise CardhallError(Phrase("match.begun"))
            if any(table.seat_of(guest.person) for table in self._match.tables):
                raise CardhallError(Phrase("match.other_table"))
        super().take_seat(guest)

    def leave(self, viewer: Viewer, *, dropped: bool = False) -> None:
        """A match against bots waits in the store."""
        if self.shared:
            super().leave(viewer, dropped=dropped)
        else:
            self.viewers, self.closed = [], True

    async def start_match(self, person: Person) -> None:
        self._own_seat(person)
        await self._match.ask_to_start(person)

    async def start_again(self, person: Person) -> None:
        raise IllegalMove(Phrase("match.no_top_up"))

    @property
    def _seat_kept(self) -> float:
        return SEAT_KEPT if self._match.phase != "gathering" else super()._seat_kept

    @property
    def _behind(self) -> bool:
        """Another table is waiting for this one."""
        others = (table for table in self._match.tables if table is not self and table.seats)
        return any(table.done or table.played > self.played + 1 for table in others)

    def _bots_beside(self, people: int, first: int = 0) -> list[Bot]:
        return super()._bots_beside(people) if self._match.phase == "gathering" else self._rivals

    def _member(self, seat: Seat) -> Member:
        person = seat.guest.person
        asked = seat.present and person.id in self._match.asked_again
        return Member(person, "ready") if asked else super()._member(seat)

    def _in_turn(self) -> Iterator[Occupant]:
        """Each hand, the next one along is the first to bet and play."""
        everyone = self.entrants
        first = self.played % max(len(everyone), 1)
        return filter(self.can_bet, everyone[first:] + everyone[:first])

    def _bets_in_turn(self, placed: dict[Person, Spots]) -> dict[Occupant, Spots]:
        bets: dict[Occupant, Spots] = {}
        for who in self._in_turn():
            if isinstance(who, Person) and who not in placed:
                break
            bets[who] = (
                placed[who]
                if isinstance(who, Person)
                else (Spot(self._bot_bet(who, _staked(bets))),)
            )
        return bets

    def _bot_bet(self, bot: Bot, shown: dict[Occupant, int]) -> int:
        if self.limits is None:
            return 0
        rivals = [
            (table.total(who) // CHIP, shown.get(who))
            for table in self._match.tables
            for who in table.entrants
            if who != bot
        ]
        hands = self.options.hands
        return match_bet(self.limits, self.total(bot) // CHIP, rivals, hands - self.played, hands)

    def _wager_refusal(self, person: Person, wager: Wager) -> Phrase | None:
        if self.stands_by(person):
            return Phrase("match.no_hand")
        return super()._wager_refusal(person, wager)

    def _wagers(self) -> dict[Person, Wager]:
        """Nobody sits a hand out: whoever has not bet bets the least."""
        least = (Spot(self.limits.min),) if self.limits else NoChips()
        seats = (seat for seat in self.seats if self.can_bet(seat.guest.person))
        return {seat.guest.person: seat.wager or least for seat in seats}

    async def _deal(self) -> None:
        last, late = self.hand, [seat for seat in self.seats if seat.wager is None]
        await super()._deal()
        if self.hand is last:
            await asyncio.sleep(RETRY_SECONDS)
        elif self.hand and self.limits:
            for seat in late:
                if self.hand.seats_of(seat.guest.person):
                    seat.note(Phrase("match.least_bet", bet=f"{self.limits.min:,}"))

    def _new_hand(self, bets: dict[Occupant, Spots]) -> TableHand:
        placed = {who: bet for who, bet in bets.items() if isinstance(who, Person)}
        occupants, spots = in_seats(self._bets_in_turn(placed))
        bankrolls = [self.total(who) for who in occupants] if self.limits else None
        return self._start(occupants, spots, bankrolls, [])

    async def _store(self, hand: TableHand) -> None:
        counts = hand.over and not hand.game.deals_again(hand.round.view(0))
        # The last shoe is finished with the match, so that its order can be checked.
        self._shoe_spent |= counts and self.played + 1 >= self.options.hands
        await super()._store(hand)
        if counts:
            self.played += 1
            for who, net in zip(hand.occupants, hand.round.net, strict=True):
                self._totals[_key(who)] = self.total(who) + net
                if isinstance(who, Person):
                    self._last_wagers[who.id] = hand.wager_of(hand.seats_of(who))

    def _due_to_deal(self) -> bool:
        if self._match.phase != "playing" or self.done or not self._match.attended:
            return False
        active = [seat for seat in self.seats if not (seat.gone or seat.away)]
        awaited = [seat.wager for seat in active if self.can_bet(seat.guest.person)]
        if awaited:
            return None not in awaited or self._is_late(None)
        return self._behind or any(seat.present for seat in active)

    def _bets_are_timed(self) -> bool:
        playing = self._match.phase == "playing" and not self.done
        return super()._bets_are_timed() or (playing and self._behind)

    def _clock_runs(self) -> bool:
        return self.shared and self._match.attended

    def _moves_automatically(self, who: Occupant) -> bool:
        return isinstance(who, Bot) or (self._match.attended and super()._moves_automatically(who))

    def _next_job(self) -> Job | None:
        if self.cleared:
            return None
        if self._match.deserted:
            return self._clear_away
        return None if self.closed else self._match.next_job() or self._hand_job()

    def _free_seats(self) -> None:
        if self._match.phase == "gathering":
            super()._free_seats()

    def _changed(self) -> None:
        super()._changed()
        seats = [(seat.guest.person, seat.present, seat.away, seat.gone) for seat in self.seats]
        if (news := (seats, self.played, bool(self.viewers))) != self._last_news:
            self._last_news = news
            for table in self._match.tables:
                if table is not self:
                    table.match_changed()
