"""One of a match's tables: the same people and bots play each hand, from the match's own chips."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from random import Random
from typing import Protocol

from cardhall.core.errors import IllegalMove
from cardhall.core.game import Limits, Spot
from cardhall.core.language import Phrase
from cardhall.core.money import CHIP, MOST, chips
from cardhall.hall.guest import Guest
from cardhall.hall.hand import TableHand
from cardhall.hall.match_bets import match_bet
from cardhall.hall.seats import Seat, in_seats
from cardhall.hall.shared import SharedTable
from cardhall.hall.table import Job, Viewer
from cardhall.protocol.commands import NoChips, Spots, Wager
from cardhall.protocol.options import TableOptions
from cardhall.protocol.people import Bot, Occupant, Person
from cardhall.protocol.snapshots import MatchState, Member, Participants, Phase
from cardhall.settings.presets import Preset
from cardhall.store.database import Database
from cardhall.store.ledger import Purse, starting_balance
from cardhall.store.match_ledger import MatchLedger
from cardhall.store.matches import Entrant, StoredTable
from cardhall.store.rows import Sitter

# How long a match waits for someone whose connection was lost.
SEAT_KEPT = 12 * 3600
# How long one that has not begun waits for its people after a restart.
GATHERING_KEPT = 30 * 60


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
    on_people: Callable[[], object]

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
        terms = match.host, match.code, match.options, match.on_people
        super().__init__(match.database, match.preset, *terms, rng, ledger)
        self.played = 0
        self.shared = match.shared
        self._match, self._match_ledger = match, ledger
        self._bets: dict[int | str, Spots] = {}
        """Those for the next hand, as stored. None of them ever changes."""
        self._rivals: list[Bot] = []
        self._totals: dict[int | str, int] = {}
        self._last_wagers: dict[int, Spots] = {}
        self._last_news: object = None
        if stored:
            self.begin(stored)

    @property
    def company(self) -> Participants | None:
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
        return _staked(self._shown_bets())

    def seated(self) -> StoredTable:
        """Those who have gathered here."""
        people = (seat.guest.person for seat in self.seats)
        entrants = [Entrant(Sitter(who.name, who.id), self.total(who)) for who in people]
        return StoredTable(self._ledger.id, 0, entrants)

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
        self.played, self._last_wagers, self._bets = stored.played, {}, dict(stored.bets)
        for seat in self.seats:
            seat.missed, seat.wager = 0, self._bets.get(seat.guest.person.id)

    def keep_seats(self) -> None:
        """Start the wait for those who are not there."""
        for seat in self.seats:
            if seat.dropped:
                self._keep(seat, GATHERING_KEPT if self._match.phase == "gathering" else SEAT_KEPT)

    def match_changed(self) -> None:
        super()._changed()

    def match_state(self, person: Person) -> MatchState:
        return self._match.state(self, person)

    def no_advice(self, occupants: Sequence[Occupant]) -> Phrase | None:
        return None if self.options.aids else Phrase("match.no_aids")

    def stands_by(self, person: Person) -> bool:
        return self._match.phase != "playing" or self.done or not self.can_bet(person)

    def purse(self, person: Person, limits: Limits | None) -> Purse:
        return Purse(self.total(person), self._last_wagers.get(person.id, ()), False)

    def spots_free(self, person: Person) -> int:
        return super().spots_free(person) - len(self._rivals)

    def take_seat(self, guest: Guest) -> None:
        if not self.seat_of(guest.person):
            if self._match.phase == "playing":
                raise IllegalMove(Phrase("match.begun"))
            if any(table.seat_of(guest.person) for table in self._match.tables):
                raise IllegalMove(Phrase("match.other_table"))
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
        return SEAT_KEPT if self._match.phase == "playing" else super()._seat_kept

    @property
    def _behind(self) -> bool:
        """Another table is waiting for this one."""
        others = (table for table in self._match.tables if table is not self and table.seats)
        return any(table.done or table.played > self.played + 1 for table in others)

    def _bots_beside(self, people: int, first: int = 0) -> list[Bot]:
        return self._rivals if self._match.phase == "playing" else super()._bots_beside(people)

    def _member(self, seat: Seat) -> Member:
        person = seat.guest.person
        asked = seat.present and person.id in self._match.asked_again
        return Member(person, "ready") if asked else super()._member(seat)

    def _in_turn(self) -> Iterator[Occupant]:
        """Each hand, the next one along is the first to bet and play."""
        everyone = self.entrants
        first = self.played % max(len(everyone), 1)
        return filter(self.can_bet, everyone[first:] + everyone[:first])

    def _shown_bets(self) -> dict[Occupant, Spots]:
        placed = takewhile(lambda who: _key(who) in self._bets, self._in_turn())
        return {who: self._bets[_key(who)] for who in placed}

    def _bot_bet_job(self) -> Job | None:
        if self._match.phase != "playing" or self.done or self.in_play or not self.limits:
            return None
        who = next((who for who in self._in_turn() if _key(who) not in self._bets), None)
        if not isinstance(who, Bot):
            return None
        return partial(self._store_wager, who, self._bot_bet(who, self._shown_bets()))

    async def _store_wager(self, who: Occupant, wager: Wager) -> None:
        if not isinstance(wager, NoChips) and self.limits:
            bets = self._bets | {_key(who): wager}
            await self._write(partial(self._match_ledger.save_bets, list(bets.items())))
            self._bets = bets

    def _bot_bet(self, bot: Bot, before: dict[Occupant, Spots]) -> Spots:
        if self.limits is None:
            return (Spot(0),)
        shown = _staked(before)
        rivals = [
            (table.total(who) // CHIP, shown.get(who))
            for table in self._match.tables
            for who in table.entrants
            if who != bot
        ]
        hands = self.options.hands
        own = self.total(bot) // CHIP
        return (Spot(match_bet(self.limits, own, rivals, hands - self.played, hands)),)

    def _wager_refusal(self, person: Person, wager: Wager) -> Phrase | None:
        if self.stands_by(person):
            return Phrase("match.no_hand")
        if person.id in self._bets:
            return Phrase("match.bet_stands")
        return super()._wager_refusal(person, wager)

    def _wagers(self) -> dict[Person, Wager]:
        """Nobody sits a hand out: whoever has not bet bets the least."""
        least = (Spot(self.limits.min),) if self.limits else NoChips()
        seats = (seat for seat in self.seats if self.can_bet(seat.guest.person))
        return {seat.guest.person: seat.wager or least for seat in seats}

    async def _deal(self) -> None:
        late = [seat for seat in self.seats if seat.wager is None]
        await super()._deal()
        if self.hand and self.limits:
            for seat in late:
                if self.hand.seats_of(seat.guest.person):
                    seat.note(Phrase("match.least_bet", bet=f"{self.limits.min:,}"))

    def _new_hand(self, bets: dict[Occupant, Spots]) -> TableHand:
        in_turn: dict[Occupant, Spots] = {}
        for who in self._in_turn():
            bot = self._bot_bet(who, in_turn) if isinstance(who, Bot) else None
            in_turn[who] = self._bets.get(_key(who)) or bot or bets[who]
        occupants, spots = in_seats(in_turn)
        bankrolls = [self.total(who) for who in occupants] if self.limits else None
        return self._start(occupants, spots, bankrolls, [])

    async def _store(self, hand: TableHand) -> None:
        counts = hand.over and not hand.game.deals_again(hand.round.view(0))
        # The last shoe is finished with the match, so that its order can be checked.
        self._shoe_spent |= counts and self.played + 1 >= self.options.hands
        dealing = not self.in_play
        await super()._store(hand)
        if dealing:
            self._bets = {}
            for seat in self.seats:
                seat.wager = None
        if counts:
            self.played += 1
            for who, net in zip(hand.occupants, hand.round.net, strict=True):
                self._totals[_key(who)] = min(self.total(who) + net, MOST)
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
        """Whenever anyone is kept waiting: they have bet, or cannot, or are at another table."""
        if self._match.phase != "playing" or self.done:
            return False
        out = any(seat.present and not self.can_bet(seat.guest.person) for seat in self.seats)
        return super()._bets_are_timed() or out or self._behind

    def _clock_runs(self) -> bool:
        return self.shared and self._match.attended

    def _moves_automatically(self, who: Occupant) -> bool:
        return isinstance(who, Bot) or (self._match.attended and super()._moves_automatically(who))

    def _next_job(self) -> Job | None:
        if self.cleared:
            return None
        if self._match.deserted:
            return self._clear_away
        if self.closed:
            return None
        return self._match.next_job() or self._hand_job() or self._bot_bet_job()

    def _free_seats(self) -> None:
        if self._match.phase != "playing":
            super()._free_seats()

    def _changed(self) -> None:
        super()._changed()
        seats = [(seat.guest.person, seat.present, seat.away, seat.gone) for seat in self.seats]
        if (news := (seats, self.played, bool(self.viewers))) != self._last_news:
            self._last_news = news
            self._on_people()
            for table in self._match.tables:
                if table is not self:
                    table.match_changed()
