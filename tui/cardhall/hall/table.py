"""A table: it takes wagers and moves, stores each, and only then tells those who are looking."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextvars import Context
from functools import partial
from random import Random, SystemRandom
from typing import Any, Protocol

from msgspec.structs import replace

from cardhall.core.cards import Seeded
from cardhall.core.errors import CardhallError, IllegalMove, OutOfCards
from cardhall.core.game import Limits, Spot
from cardhall.core.games import game_of
from cardhall.core.language import Phrase
from cardhall.core.money import chips
from cardhall.core.shoe import SEEDED, Shoe
from cardhall.hall.bots import automatic_move
from cardhall.hall.guest import Guest
from cardhall.hall.hand import TableHand, deal_from
from cardhall.hall.seats import Seat, in_order, in_seats, seated_as
from cardhall.hall.timers import TurnPause
from cardhall.protocol.commands import NoChips, Spots, Wager, spots_of
from cardhall.protocol.people import Bot, BotChoice, Occupant, Person
from cardhall.protocol.snapshots import DailyState, MatchState, Notice, Participants, ShoeState
from cardhall.settings.presets import Preset
from cardhall.store.bankrolls import bankroll_key
from cardhall.store.database import Database
from cardhall.store.ledger import Ledger, Purse, ShoeInPlay, TakenOver
from cardhall.store.rows import StoredHand

log = logging.getLogger(__package__)

# A bot bets the minimum, and can always cover its doubles, splits and insurance.
BOT_BETS = 10
RETRY_SECONDS = 0.5

Job = Callable[[], Awaitable[None]]


class Viewer(Protocol):
    """Someone who is looking at a table. Neither method may raise."""

    guest: Guest

    def table_changed(self) -> None: ...

    def notify(self, notice: Notice) -> None: ...


class Table:
    """One person's table, with any bots. Making one writes to the store, and so may wait.

    Whatever changes the hand or the shoe holds a lock while it waits for the store. Whenever no
    person is due to act, `_next_job` says what is, and a task does that until it succeeds.
    """

    practice = False
    shared = False
    in_match = False

    def __init__(
        self,
        database: Database,
        preset: Preset,
        owner: Guest | None,
        rng: Random | None = None,
        ledger: Ledger | None = None,
    ) -> None:
        self.preset = preset
        """The rules for the next hand."""
        self.seats = [Seat(owner)] if owner else []
        self.hand: TableHand | None = None
        """The hand in play, or the last one."""
        self.viewers: list[Viewer] = []
        self.closed = False
        self.on_chips: Callable[[Person], object] = lambda person: None
        self._database = database
        self._ledger = ledger or Ledger(
            database, bankroll_key(preset), owner.person.id if owner else None
        )
        self._rng = rng or SystemRandom()
        self._lock = asyncio.Lock()
        self._worker: asyncio.Task[None] | None = None
        self._bot_failed_in = 0
        self._pause = TurnPause(self._changed)

        shoe, unfinished = self._ledger.resume()
        # A seeded game needs a shoe of its own, and leaves none behind: a seed is no secret.
        self._shoe_spent = bool(rng or (shoe and shoe.shoe.salt.startswith(SEEDED)))
        if shoe and unfinished:
            self._resume(shoe, unfinished)
        elif shoe and shoe.rules == preset.rules and not self._shoe_spent:
            self.shoe = shoe
        else:
            self.shoe, self._shoe_spent = self._shuffled(preset), False
            self._ledger.shuffle(self.shoe)

    @property
    def limits(self) -> Limits | None:
        return self.preset.game.limits(self.preset.rules)

    @property
    def size(self) -> int:
        return self.preset.game.seats(self.preset.rules)[-1]

    @property
    def in_play(self) -> bool:
        return self.hand is not None and not self.hand.over

    @property
    def shoe_state(self) -> ShoeState:
        rules, shoe = self.shoe.rules, self.shoe.shoe
        cut = game_of(rules).cut(rules)
        return ShoeState(len(shoe.cards), self.shoe.dealt, cut, shoe.commitment)

    @property
    def company(self) -> Participants | None:
        return None

    @property
    def finished(self) -> bool:
        """No hand follows the latest."""
        return self.practice

    @property
    def daily_state(self) -> DailyState | None:
        return None

    @property
    def bots(self) -> BotChoice:
        return self.seats[0].guest.bots

    @property
    def seating(self) -> tuple[Occupant, ...]:
        """The next hand's order of play. It is empty where the rules or a match decide that."""
        if self.practice or self.in_match or self.preset.game.random_first_seat:
            return ()
        order = self._in_order(len(self.seats))
        return tuple(each.guest.person if isinstance(each, Seat) else each for each in order)

    def seat_of(self, person: Person) -> Seat | None:
        return next((seat for seat in self.seats if seat.guest.person.id == person.id), None)

    def purse(self, person: Person, limits: Limits | None) -> Purse:
        return self._ledger.purse(person.id, limits)

    def spots_free(self, person: Person) -> int:
        """Everyone else with a seat keeps one, and any more that they have bet on."""
        others = (seat.wager for seat in self.seats if seat.guest.person.id != person.id)
        return self.size - sum(len(spots_of(wager or NoChips())) for wager in others)

    def match_state(self, person: Person) -> MatchState | None:
        return None

    def no_advice(self, occupants: Sequence[Occupant]) -> Phrase | None:
        """Why nobody in a hand of these may ask for the best move."""
        people = {who.id for who in occupants if isinstance(who, Person)}
        advises = len(people) < 2 or self.preset.game.advises_among_people
        return None if advises else Phrase("hall.no_advice")

    def stands_by(self, person: Person) -> bool:
        """Whether the person, though seated, has no hand to come."""
        return False

    def moves_for(self, person: Person) -> bool:
        """Whether the person, whose turn it is, need not be asked for a move."""
        seat, hand = self.seat_of(person), self.hand
        if seat is None or hand is None:
            return False
        # Among people a forced move waits a while, and the person may make it sooner.
        return seat.autoplay or (not hand.among_people and _forced_move(seat, hand) is not None)

    def arrive(self, viewer: Viewer) -> None:
        self.viewers.append(viewer)
        self._tell()

    def notify(self, notice: Notice, person: Person | None = None) -> None:
        for viewer in self.viewers:
            if person is None or viewer.guest.person.id == person.id:
                viewer.notify(notice)

    def wake(self) -> None:
        """Start on whatever the table is due to do. It needs the event loop."""
        if self._next_job() and (self._worker is None or self._worker.done()):
            # An empty context, so that the work is not charged to whoever happened to move last.
            self._worker = asyncio.create_task(self._work(), context=Context())

    def leave(self, viewer: Viewer, *, dropped: bool = False) -> None:
        """An unfinished hand waits in the store for its player's return."""
        self.viewers, self.closed = [], True

    def say(self, person: Person, text: str) -> None:
        raise IllegalMove(Phrase("hall.no_chat"))

    def take_seat(self, guest: Guest) -> None:
        """The owner has the only seat already."""

    async def start_match(self, person: Person) -> None:
        raise IllegalMove(Phrase("match.none"))

    async def change_rules(self, preset: Preset) -> None:
        async with self._lock:
            if not self.in_play:
                await self._shuffle(preset)
            self.preset = preset
            self._changed()

    async def place_wager(self, person: Person, wager: Wager) -> None:
        async with self._lock:
            seat = self._own_seat(person)
            if self.in_play:
                raise IllegalMove(Phrase("hall.in_play"))
            if reason := self._wager_refusal(person, wager):
                raise IllegalMove(reason)
            await self._store_wager(person, wager)
            seat.wager, seat.missed = wager, 0
            if self._due_to_deal() and not self.in_match:
                await self._deal()
            self._changed()

    async def move(self, person: Person, move: str) -> None:
        self._own_seat(person)
        hand, late = self.hand, IllegalMove(Phrase("hall.not_your_turn"))
        if hand is None or hand.round.turn not in hand.seats_of(person):
            raise late
        async with self._lock:
            # The stand-in, or the person's other window, may have moved meanwhile.
            if hand is not self.hand:
                raise late
            await self._apply(hand, move)
            self._changed()

    def set_autoplay(self, person: Person, on: bool) -> None:
        seat, hand = self._own_seat(person), self.hand
        own = hand.seats_of(person) if hand and self.in_play else ()
        if on and not own:
            raise IllegalMove(Phrase("hall.no_hand_to_hand_over"))
        if on and not seat.autoplay and hand and hand.round.turn in own:
            self._pause.skip(hand)
        seat.autoplay, seat.missed = on, 0
        self._changed()

    def change_seat(self, person: Person, step: int) -> None:
        """Move past so many neighbours, towards the end of the order of play."""
        seat, order = self._own_seat(person), self._in_order(len(self.seats))
        if self.in_play:
            raise IllegalMove(Phrase("hall.in_play"))
        if not (self.seating and 0 <= (place := order.index(seat) + step) < len(order)):
            raise IllegalMove(Phrase("hall.no_seat_there"))
        order.remove(seat)
        order.insert(place, seat)
        self.seats = seated_as(order)
        self._changed()

    async def start_again(self, person: Person) -> None:
        async with self._lock:
            self._own_seat(person)
            playing = self.in_play and self.hand and self.hand.seats_of(person)
            if (limits := self.limits) and not playing:
                await self._write(partial(self._ledger.top_up, person.id, limits))
                self.on_chips(person)
                self._changed()

    async def at_rest(self) -> None:
        """Wait until the table has nothing to do but wait for a person."""
        async with self._lock:
            self.wake()
        while self._worker and not self._worker.done():
            await asyncio.wait([self._worker])

    async def stop(self) -> None:
        self.closed = True
        self._pause.skip(None)
        if self._worker:
            self._worker.cancel()
            await asyncio.wait([self._worker])

    def _own_seat(self, person: Person) -> Seat:
        if self.closed:
            raise CardhallError(Phrase("hall.closed"))
        if seat := self.seat_of(person):
            return seat
        raise IllegalMove(Phrase("hall.not_seated"))

    def _wager_refusal(self, person: Person, wager: Wager) -> Phrase | None:
        purse = self.purse(person, self.limits)
        if purse.busy:
            return Phrase("hall.busy")
        spots, free = spots_of(wager), self.spots_free(person)
        reason = self.preset.game.wager_refusal(self.preset.rules, spots, purse.balance)
        return reason or (
            Phrase("hall.spots_free", count=free) if len(spots) > max(free, 1) else None
        )

    # The hand and the shoe. These run with the lock held.

    def _shuffled(self, preset: Preset) -> ShoeInPlay:
        """A shoe is shuffled ahead of the bets, so its commitment shows before the first card."""
        cards = tuple(preset.game.shuffle(preset.rules, self._rng))
        mark = SEEDED if isinstance(self._rng, Seeded) else ""
        return ShoeInPlay(preset.rules, Shoe(cards, mark + self._rng.randbytes(16).hex()))

    async def _shuffle(self, preset: Preset) -> None:
        fresh = self._shuffled(preset)
        await self._write(partial(self._ledger.shuffle, fresh))
        self._take_shoe(fresh)

    def _take_shoe(self, fresh: ShoeInPlay) -> None:
        self.shoe, self._shoe_spent = fresh, False
        for seat in self.seats:
            seat.seen_from = 0

    def _resume(self, shoe: ShoeInPlay, hand: StoredHand) -> None:
        self.shoe = shoe
        people = {seat.guest.person.id: seat.guest.person for seat in self.seats}
        occupants: list[Occupant] = [
            Bot.named(sitter.name, sitter.level)
            if sitter.player is None
            else people.get(sitter.player) or Person(sitter.player, sitter.name)
            for sitter in hand.sitters
        ]
        spots = hand.deal(shoe.rules).spots
        resumed = self._start(occupants, spots, hand.bankrolls, hand.moves)
        self.hand = replace(resumed, automatic=hand.automatic)
        if shoe.rules.game != self.preset.rules.game:
            self.preset = Preset(self.preset.key, shoe.rules)

    async def _store_wager(self, who: Occupant, wager: Wager) -> None:
        """Outside a match a wager can be taken back until the deal, and is not stored."""

    def _wagers(self) -> dict[Person, Wager]:
        return {seat.guest.person: seat.wager for seat in self.seats if seat.wager is not None}

    async def _deal(self) -> None:
        """If it fails, everyone is told, and wagers again. In a match it is tried again."""
        self._make_room()
        waiting = self._wagers()
        if self.in_match:
            await self._store(self._new_hand({who: spots_of(w) for who, w in waiting.items()}))
            self._ready_again()
            return
        try:
            bets: dict[Occupant, Spots] = {}
            for person, wager in waiting.items():
                # Since the wager was placed, the same chips may have been staked somewhere else.
                if reason := self._wager_refusal(person, wager):
                    self.notify(Notice.of("fault", reason), person)
                else:
                    bets[person] = spots_of(wager)
            if bets:
                await self._store(self._new_hand(bets))
        except CardhallError as error:
            self.notify(Notice.of("fault", *error.reasons))
        finally:
            for seat in self.seats:
                if seat.guest.person.id in {person.id for person in waiting}:
                    seat.wager = None
        self._ready_again()

    def _make_room(self) -> None:
        """Someone who has sat down since the wagers were placed gets one of the extra spots."""
        for seat in reversed(self.seats):
            person, free = seat.guest.person, max(self.spots_free(seat.guest.person), 1)
            if isinstance(seat.wager, tuple) and len(seat.wager) > free:
                seat.wager = seat.wager[:free]
                self.notify(Notice.of("news", Phrase("hall.spots_free", count=free)), person)

    def _bots_beside(self, people: int, first: int = 0) -> list[Bot]:
        game, choice = self.preset.game, self.bots
        allowed = game.seats(self.preset.rules)
        wanted = min(max(people + choice.seats, allowed[0]), allowed[-1])
        level = next((x for x in game.bot_levels if x == choice.level), game.bot_levels[-1])
        return [Bot.numbered(first + n, level) for n in range(wanted - people)]

    def _in_order(self, spots: int) -> list[Seat | Bot]:
        usual = 0 if self.preset.game.random_first_seat else self.bots.before
        return in_order(self.seats, self._bots_beside(spots), usual)

    def _new_hand(self, bets: dict[Occupant, Spots]) -> TableHand:
        game, limits = self.preset.game, self.limits
        playing: dict[Occupant, Spots] = {}
        for each in self._in_order(sum(map(len, bets.values()))):
            if isinstance(each, Bot):
                playing[each] = (Spot(limits.min if limits else 0),)
            elif each.guest.person in bets:
                playing[each.guest.person] = bets[each.guest.person]
        occupants, spots = in_seats(playing)
        first = self._rng.randrange(len(occupants)) if game.random_first_seat else 0
        occupants, spots = occupants[first:] + occupants[:first], spots[first:] + spots[:first]
        bankrolls = None
        if limits:
            bankrolls = [
                chips(limits.min * BOT_BETS)
                if isinstance(who, Bot)
                else self.purse(who, limits).balance
                for who in occupants
            ]
        return self._start(occupants, spots, bankrolls, [])

    def _start(
        self,
        occupants: list[Occupant],
        spots: list[Spot],
        bankrolls: list[int] | None,
        moves: list[str],
    ) -> TableHand:
        seats = (self.seat_of(who) if isinstance(who, Person) else None for who in occupants)
        arrivals = [seat.seen_from if seat else 0 for seat in seats]
        deal = deal_from(self.shoe, occupants, spots, bankrolls, arrivals)
        number = self.hand.number + 1 if self.hand else 1
        return TableHand.start(number, deal, occupants, self.shoe_state, moves)

    async def _apply(self, hand: TableHand, move: str, *, by_bot: bool = False) -> None:
        try:
            moved = hand.after(move, by_bot=by_bot)
        except OutOfCards:
            await self._shuffle(self.preset)
            self.hand = None
            self.notify(Notice.of("fault", Phrase("hall.void")))
        else:
            await self._store(moved)
            self._ready_again()

    async def _store(self, hand: TableHand) -> None:
        dealt = self.shoe.dealt + hand.round.drawn
        finished = dealt >= hand.shoe.cut or self._shoe_spent
        fresh = None
        if hand.over and (finished or self.shoe.rules != self.preset.rules):
            fresh = self._shuffled(self.preset)
        save = partial(
            self._ledger.save, hand.sitters, hand.deal, hand.round, hand.automatic, fresh
        )
        self.hand = replace(hand, paid=await self._write(save))
        if fresh:
            self._take_shoe(fresh)
        elif hand.over:
            self.shoe = replace(self.shoe, dealt=dealt)
        for who in hand.occupants if hand.over else ():
            if isinstance(who, Person):
                self.on_chips(who)

    def _ready_again(self) -> None:
        hand = self.hand
        if hand and hand.over:
            again = not self.practice and hand.game.deals_again(hand.round.view(0))
            for seat in self.seats:
                seat.autoplay &= again
                if again and seat.present and hand.seats_of(seat.guest.person):
                    seat.wager = NoChips()

    async def _write(self, write: Callable[[], Any]) -> Any:
        try:
            return await self._database.run(write)
        except TakenOver:
            self.closed = True
            raise

    # What the table does by itself.

    def _due_to_deal(self) -> bool:
        wagers = [seat.wager for seat in self.seats if seat.present and not seat.away]
        return bool(wagers) and None not in wagers

    def _moves_automatically(self, who: Occupant) -> bool:
        return isinstance(who, Bot)

    def _next_job(self) -> Job | None:
        return None if self.closed else self._hand_job()

    def _hand_job(self) -> Job | None:
        if self.hand and (who := self.hand.to_move):
            if job := self._move_left_to_table(self.hand, who):
                return job
            due = self._moves_automatically(who)
            return partial(self._move_automatically, self.hand) if due else None
        return self._deal if self._due_to_deal() else None

    def _move_left_to_table(self, hand: TableHand, who: Occupant) -> Job | None:
        """That of a person who is there, and has asked for it to be made."""
        seat = self.seat_of(who) if isinstance(who, Person) else None
        if seat is None or not seat.present:
            return None
        if seat.autoplay:
            due = self._pause.has_ended(hand, seat.guest.bot_pause)
            return partial(self._autoplay, hand, seat) if due else None
        if (move := _forced_move(seat, hand)) and self._pause.has_ended(hand):
            return partial(self._apply, hand, move)
        return None

    async def _autoplay(self, hand: TableHand, seat: Seat) -> None:
        # Among people, the strongest bot would be a hint by another name.
        unaided = hand.among_people or self.no_advice(hand.occupants) is not None
        level = None if unaided else self.bots.level or hand.game.bot_levels[-1]
        move = await self._bot_move(hand, level)
        if seat.autoplay and not self.closed:
            await self._apply(hand, move, by_bot=True)

    async def _bot_move(self, hand: TableHand, level: str | None = None) -> str:
        move, failed = await automatic_move(hand, level)
        if failed and self._bot_failed_in != hand.number:
            self._bot_failed_in = hand.number
            self.notify(Notice.of("warning", Phrase("hall.bot_failed")))
        return move

    async def _move_automatically(self, hand: TableHand) -> None:
        move = await self._bot_move(hand)
        if not self.closed:
            await self._apply(hand, move, by_bot=True)
            if isinstance(who := hand.to_move, Person):
                self._stood_in(who, hand.game.describe(move))

    def _stood_in(self, person: Person, move: Phrase) -> None:
        """A move was made for a person, which only a shared table does."""

    async def _work(self) -> None:
        failing = False
        while self._next_job():
            try:
                async with self._lock:
                    if job := self._next_job():
                        await job()
                failing = False
            except Exception as error:
                if not failing or self.closed:
                    self._report(error)
                failing = True
            self._changed()
            if failing and self._next_job():
                await asyncio.sleep(RETRY_SECONDS)

    def _report(self, error: Exception) -> None:
        if isinstance(error, TakenOver):
            self.notify(Notice.of("fault", *error.reasons))
            return
        reasons = error.reasons if isinstance(error, CardhallError) else ()
        log.warning("a table is held up: %s", error, exc_info=not reasons)
        self.notify(Notice.of("warning", Phrase("hall.retrying"), *reasons))

    def _changed(self) -> None:
        self.wake()
        self._tell()

    def _tell(self) -> None:
        for viewer in self.viewers:
            viewer.table_changed()


def _forced_move(seat: Seat, hand: TableHand) -> str | None:
    return hand.forced_move if seat.guest.skips_forced_moves else None
