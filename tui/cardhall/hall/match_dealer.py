"""The dealer at a match's table: its people and bots play from the match's own chips."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile
from random import Random
from typing import Protocol

from cardhall.core.errors import IllegalMove
from cardhall.core.game import Limits, Spot
from cardhall.core.language import Phrase
from cardhall.core.money import CHIP, MOST, chips
from cardhall.hall.dealer import Job, ShoeDealer
from cardhall.hall.guest import Guest
from cardhall.hall.hand import TableHand
from cardhall.hall.seating import Seat, Seating, in_seats
from cardhall.protocol.commands import NoChips, Spots, Wager, spots_of
from cardhall.protocol.options import TableOptions
from cardhall.protocol.people import Bot, Occupant, Person
from cardhall.protocol.snapshots import Phase
from cardhall.settings.presets import Preset
from cardhall.store.database import Database
from cardhall.store.ledger import Purse, starting_balance
from cardhall.store.match_ledger import MatchLedger
from cardhall.store.matches import Entrant, StoredTable
from cardhall.store.rows import Sitter

# Until this share of the hands is left, a bot that is behind waits for the others to lose.
END_GAME = 1 / 3
MOST_TABLES = 8


class WholeMatch(Protocol):
    """What a dealer needs of its match."""

    options: TableOptions
    phase: Phase
    totals: dict[int | str, int]
    hand_numbers: Iterator[int]
    round: int

    @property
    def hands(self) -> int: ...

    @property
    def dealers(self) -> Sequence["MatchDealer"]: ...

    @property
    def attended(self) -> bool: ...


class MatchDealer(ShoeDealer):
    """With `stored`, it carries on where it was, and its people are taken to have dropped."""

    ledger: MatchLedger

    def __init__(
        self,
        match: WholeMatch,
        database: Database,
        preset: Preset,
        rng: Random | None,
        stored: StoredTable | None,
    ) -> None:
        ledger = MatchLedger(database, preset, stored.id if stored else None)
        self._match = match
        super().__init__(ledger, preset, Seating(bots=match.options.bots), rng)
        self.played = 0
        self._bets: dict[int | str, Spots] = {}
        """Those for the next hand, as stored. None of them ever changes."""
        self._rivals: list[Bot] = []
        self._turns: list[int | str] | None = None
        """Where people rotate: who plays here in this round, in order."""
        self._last_wagers: dict[int, Spots] = {}
        if stored:
            self.begin(stored)

    @property
    def capacity(self) -> int:
        """Those who will rotate gather at one table."""
        return self.size * (MOST_TABLES if self.preset.rotates else 1)

    @property
    def bots(self) -> list[Bot]:
        return self._rivals if self._match.phase == "playing" else super().bots

    @property
    def entrants(self) -> list[Occupant]:
        return [*(seat.person for seat in self.seating.seats), *self._rivals]

    @property
    def done(self) -> bool:
        """It has played its hands, or none of its people can bet any more."""
        if self.in_play:
            return False
        able = any(self.can_bet(seat.person) for seat in self.seating.seats)
        return self.played >= self._match.hands or not able

    def total(self, who: Occupant) -> int:
        return self._match.totals.get(_key(who), starting_balance(self.limits))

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
        people = (seat.person for seat in self.seating.seats)
        entrants = [Entrant(Sitter(who.name, who.id), self.total(who)) for who in people]
        return StoredTable(self.ledger.id, 0, entrants)

    def line_up(self, bots_elsewhere: int) -> StoredTable:
        """Those who are here, and bots, as they would start a match."""
        people = [seat.person for seat in self.seating.seats if seat.present and not seat.with_bot]
        bots = self.seating.bots_beside(self.preset, len(people), bots_elsewhere) if people else []
        if self.preset.rotates and self.seating.bots.seats:
            level = self.seating.bots_beside(self.preset, 0)[0].level
            bots = [Bot.numbered(n, level) for n in range(-len(people) % self.size)]
        sitters = [Sitter(who.name, who.id) for who in people]
        sitters += [Sitter(bot.name, None, bot.level) for bot in bots]
        start = starting_balance(self.limits)
        return StoredTable(self.ledger.id, 0, [Entrant(sitter, start) for sitter in sitters])

    def begin(self, stored: StoredTable) -> None:
        sitters = [entrant.sitter for entrant in stored.entrants]
        self._match.totals |= {e.sitter.player or e.sitter.name: e.total for e in stored.entrants}
        self._turns = None
        self._rivals = [Bot.named(who.name, who.level) for who in sitters if who.player is None]
        people = [Person(who.player, who.name) for who in sitters if who.player]
        self.seating.seats = [
            self.seating.seat_of(who) or Seat(Guest(who), dropped=True) for who in people
        ]
        with_bots = {entrant.sitter.player for entrant in stored.entrants if entrant.with_bot}
        self.played, self._last_wagers, self._bets = stored.played, {}, dict(stored.bets)
        for seat in self.seating.seats:
            seat.missed, seat.wager = 0, self._bets.get(seat.person.id)
            seat.with_bot = seat.person.id in with_bots

    def rotate(self, playing: Sequence[Occupant] | None) -> None:
        """Their seats have been brought here."""
        self._rivals = [who for who in playing or () if isinstance(who, Bot)]
        self._turns = None if playing is None else [_key(who) for who in playing]

    def no_advice(self, occupants: Sequence[Occupant]) -> Phrase | None:
        return None if self._match.options.aids else Phrase("match.no_aids")

    def sits_out(self, person: Person) -> bool:
        return self._turns is not None and person.id not in self._turns

    def stands_by(self, person: Person) -> bool:
        return self._idle or self.sits_out(person) or not self.can_bet(person)

    def purse(self, person: Person, limits: Limits | None) -> Purse:
        return Purse(self.total(person), self._last_wagers.get(person.id, ()), False)

    def spots_free(self, person: Person) -> int:
        return super().spots_free(person) - len(self._rivals)

    def wager_refusal(self, person: Person, wager: Wager) -> Phrase | None:
        if self.stands_by(person):
            return Phrase("pace.sitting_out" if self.sits_out(person) else "match.no_hand")
        if person.id in self._bets:
            return Phrase("match.bet_stands")
        return super().wager_refusal(person, wager)

    def due_to_deal(self, *, late: bool) -> bool:
        if self._idle or not self._match.attended:
            return False
        active = [seat for seat in self.seating.seats if not (seat.gone or seat.away)]
        awaited = [seat.wager for seat in active if not self.stands_by(seat.person)]
        if awaited:
            return None not in awaited or late
        return self._behind or any(seat.present for seat in active)

    @property
    def bets_are_timed(self) -> bool:
        """Whenever anyone is kept waiting: they have bet, or cannot, or are at another table."""
        if self._idle:
            return False
        out = any(seat.present and not self.can_bet(seat.person) for seat in self.seating.seats)
        # Whoever sits out does not hurry the others, so long as one of them is there.
        out |= self._turns is not None and not any(seat.present for seat in self.due_to_play)
        return super().bets_are_timed or out or self._behind

    def bot_bet_job(self) -> Job | None:
        if self._idle or not self.limits:
            return None
        who = next((who for who in self._in_turn() if _key(who) not in self._bets), None)
        if not isinstance(who, Bot):
            return None
        return partial(self._store_wager, who, self._bot_bet(who, self._shown_bets()))

    async def take_wager(self, seat: Seat, wager: Wager) -> None:
        await self._store_wager(seat.person, wager)
        await super().take_wager(seat, wager)

    async def top_up(self, person: Person) -> None:
        raise IllegalMove(Phrase("match.no_top_up"))

    @property
    def _idle(self) -> bool:
        """It has no hand to deal. Where people rotate, each table waits for the others."""
        ahead = self._turns is not None and self.played > self._match.round
        return self._match.phase != "playing" or self.done or ahead

    @property
    def _behind(self) -> bool:
        """Another table is waiting for this one."""
        others = (
            table for table in self._match.dealers if table is not self and table.seating.seats
        )
        return any(table._idle or table.played > self.played + 1 for table in others)

    def _in_turn(self) -> Iterator[Occupant]:
        """Each hand, the next one along is the first to bet and play."""
        everyone = self.entrants
        if self._turns is not None:
            return (who for key in self._turns for who in everyone if _key(who) == key)
        first = self.played % max(len(everyone), 1)
        return filter(self.can_bet, everyone[first:] + everyone[:first])

    def _next_number(self) -> int:
        """Someone who changes tables must not see one number twice."""
        return next(self._match.hand_numbers)

    def _shown_bets(self) -> dict[Occupant, Spots]:
        placed = takewhile(lambda who: _key(who) in self._bets, self._in_turn())
        return {who: self._bets[_key(who)] for who in placed}

    async def _store_wager(self, who: Occupant, wager: Wager) -> None:
        if not isinstance(wager, NoChips) and self.limits:
            bets = self._bets | {_key(who): wager}
            await self._write(self.ledger.database, partial(self.ledger.save_bets, [*bets.items()]))
            self._bets = bets

    def _bot_bet(self, bot: Bot, before: dict[Occupant, Spots]) -> Spots:
        if self.limits is None:
            return (Spot(0),)
        shown = _staked(before)
        rivals = [
            (table.total(who) // CHIP, shown.get(who))
            for table in self._match.dealers
            for who in table.entrants
            if who != bot
        ]
        hands = self._match.hands
        own = self.total(bot) // CHIP
        return (Spot(match_bet(self.limits, own, rivals, hands - self.played, hands)),)

    async def _deal(self) -> None:
        """Nobody sits a hand out: whoever has not bet bets the least. If it fails, bets stand."""
        limits = self.limits
        least = (Spot(limits.min),) if limits else NoChips()
        seats = [seat for seat in self.seating.seats if self.can_bet(seat.person)]
        late = [seat for seat in seats if seat.wager is None]
        await self._store(self._new_hand({s.person: spots_of(s.wager or least) for s in seats}))
        if limits:
            for seat in late:
                seat.note(Phrase("match.least_bet", bet=f"{limits.min:,}"))

    def _new_hand(self, bets: dict[Occupant, Spots]) -> TableHand:
        in_turn: dict[Occupant, Spots] = {}
        for who in self._in_turn():
            bot = self._bot_bet(who, in_turn) if isinstance(who, Bot) else None
            in_turn[who] = self._bets.get(_key(who)) or bot or bets[who]
        occupants, spots = in_seats(in_turn)
        bankrolls = [self.total(who) for who in occupants] if self.limits else None
        return self._start(occupants, spots, bankrolls, [])

    async def _store(self, hand: TableHand) -> None:
        counts = hand.over and not hand.came_to_nothing
        # The last shoe is finished with the match, so that its order can be checked.
        self._shoe_spent |= counts and self.played + 1 >= self._match.hands
        dealing = not self.in_play
        await super()._store(hand)
        if dealing:
            self._bets = {}
            for seat in self.seating.seats:
                seat.wager = None
        if counts:
            self.played += 1
            for who, net in zip(hand.occupants, hand.round.net, strict=True):
                self._match.totals[_key(who)] = min(self.total(who) + net, MOST)
                if isinstance(who, Person):
                    self._last_wagers[who.id] = hand.wager_of(hand.seats_of(who))


def _key(who: Occupant) -> int | str:
    return who.id if isinstance(who, Person) else who.name


def _staked(bets: dict[Occupant, Spots]) -> dict[Occupant, int]:
    return {who: sum(spot.staked for spot in spots) for who, spots in bets.items()}


def match_bet(
    limits: Limits, own: int, rivals: Sequence[tuple[int, int | None]], left: int, hands: int
) -> int:
    """Amounts are whole chips. Each rival has a total, and a bet if that is showing.

    `left` counts this hand. Hands at one table mostly win or lose together, so a leader copies
    the nearest rival's bet, and a bot that is behind bets enough to pass the leader if both win.
    """
    best, their_bet = max(rivals, key=lambda rival: rival[0], default=(0, None))
    lead, shown = own - best, their_bet or limits.min
    if lead > 0:
        # On the last hand it may also stake what it can lose and still be ahead.
        wanted = max(shown, lead - limits.step if left == 1 else 0)
    elif left > max(hands * END_GAME, 1):
        wanted = limits.min
    else:
        wanted = shown - lead + limits.step
    steps = (min(wanted, own, limits.max) - limits.min) // limits.step
    return limits.min + limits.step * max(steps, 0)
