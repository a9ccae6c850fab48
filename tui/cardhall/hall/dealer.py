"""A table's cards and chips. A dealer takes wagers, deals, and stores each move before it shows."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from random import Random, SystemRandom
from typing import TypeVar

from msgspec.structs import replace

from cardhall.core.cards import Card, Seeded
from cardhall.core.errors import CardhallError, IllegalMove, OutOfCards
from cardhall.core.game import Limits, Spot
from cardhall.core.games import game_of
from cardhall.core.language import Phrase
from cardhall.core.money import chips
from cardhall.core.shoe import SEEDED, Shoe
from cardhall.hall.hand import TableHand, deal_from
from cardhall.hall.seating import Seat, Seating, in_seats
from cardhall.protocol.commands import NoChips, Spots, Wager, spots_of
from cardhall.protocol.people import Bot, Occupant, Person
from cardhall.protocol.snapshots import DailyState, Notice, ShoeState
from cardhall.settings.presets import Preset
from cardhall.store.database import Database
from cardhall.store.ledger import Ledger, Purse, ShoeInPlay, TakenOver, starting_balance
from cardhall.store.rows import StoredHand

T = TypeVar("T")
Job = Callable[[], Awaitable[None]]

# A bot bets the minimum, and can always cover its doubles, splits and insurance.
BOT_BETS = 10


class Dealer:
    """By itself it has no ledger, so nothing is at stake. Its coroutines need the table's lock."""

    shoe_state: ShoeState

    def __init__(self, preset: Preset, seating: Seating) -> None:
        self.preset = preset
        """The rules for the next hand."""
        self.seating = seating
        self.ledger: Ledger | None = None
        self.hand: TableHand | None = None
        """The hand in play, or the last one."""
        self.closed = False
        self.finished = False
        """No hand follows the latest."""
        self.daily_state: DailyState | None = None
        self.no_autoplay: Phrase | None = None
        self.on_chips: Callable[[Person], object] = lambda person: None

    @property
    def limits(self) -> Limits | None:
        return self.preset.game.limits(self.preset.rules)

    @property
    def size(self) -> int:
        return self.preset.game.seats(self.preset.rules)[-1]

    @property
    def capacity(self) -> int:
        """How many people may sit down. Where they rotate, it is more than play at once."""
        return self.size

    @property
    def in_play(self) -> bool:
        return self.hand is not None and not self.hand.over

    @property
    def bots(self) -> list[Bot]:
        """Those that would play the next hand."""
        return self.seating.bots_beside(self.preset, len(self.seating.seats))

    @property
    def order(self) -> list[Seat | Bot]:
        """The next hand's order of play, where people may choose their places."""
        return []

    @property
    def bets_are_timed(self) -> bool:
        return any(seat.wager is not None for seat in self.due_to_play)

    def seen_by(self, seat: Seat) -> tuple[Card, ...]:
        return ()

    def purse(self, person: Person, limits: Limits | None) -> Purse:
        return Purse(starting_balance(limits), (), False)

    def spots_free(self, person: Person) -> int:
        """Everyone else with a seat keeps one, and any more that they have bet on."""
        others = (seat.wager for seat in self.seating.seats if seat.person.id != person.id)
        return self.size - sum(len(spots_of(wager)) if wager else 1 for wager in others)

    def no_advice(self, occupants: Sequence[Occupant]) -> Phrase | None:
        """Why nobody in a hand of these may ask for the best move."""
        people = {who.id for who in occupants if isinstance(who, Person)}
        advises = len(people) < 2 or self.preset.game.advises_among_people
        return None if advises else Phrase("hall.no_advice")

    def sits_out(self, person: Person) -> bool:
        """Whether it is the person's turn to watch: this hand, or between hands the next."""
        return False

    def stands_by(self, person: Person) -> bool:
        """Whether the person, though seated, has no hand to come."""
        return self.sits_out(person)

    @property
    def due_to_play(self) -> list[Seat]:
        return [seat for seat in self.seating.seats if not self.stands_by(seat.person)]

    def wager_refusal(self, person: Person, wager: Wager) -> Phrase | None:
        purse = self.purse(person, self.limits)
        if purse.busy:
            return Phrase("hall.busy")
        spots, free = spots_of(wager), self.spots_free(person)
        reason = self.preset.game.wager_refusal(self.preset.rules, spots, purse.balance)
        return reason or (
            Phrase("hall.spots_free", count=free) if len(spots) > max(free, 1) else None
        )

    def due_to_deal(self, *, late: bool) -> bool:
        """It is `late` once the time for bets has run out."""
        wagers = [seat.wager for seat in self.due_to_play if seat.present and not seat.away]
        return late or (bool(wagers) and None not in wagers)

    def bot_bet_job(self) -> Job | None:
        """Where bots bet ahead of the deal."""
        return None

    async def take_wager(self, seat: Seat, wager: Wager) -> None:
        seat.wager = wager
        seat.come_back()

    async def top_up(self, person: Person) -> None:
        raise IllegalMove(Phrase("hall.not_allowed"))

    async def deal(self, *, late: bool) -> None:
        missing = [s for s in self.due_to_play if late and s.wager is None and not s.away]
        self._make_room()
        await self._deal()
        self._ready_again()
        for seat in missing:
            seat.missed += 1
            if self.hand and not self.hand.seats_of(seat.person):
                self.seating.notify(Notice.of("news", Phrase("hall.sat_out")), seat.person)

    async def apply(self, hand: TableHand, move: str, *, by_bot: bool = False) -> None:
        try:
            moved = hand.after(move, by_bot=by_bot)
        except OutOfCards:
            await self._call_off()
            self.seating.notify(Notice.of("fault", Phrase("hall.void")))
        else:
            await self._store(moved)
            self._ready_again()

    async def _deal(self) -> None:
        """If it fails, everyone is told, and wagers again."""
        if self.limits or len(self.seating.seats) == 1:
            waiting = {seat: seat.wager for seat in self.seating.seats if seat.wager is not None}
        else:
            # Where no chips are at stake, everyone with a seat is dealt in.
            waiting = {seat: NoChips() for seat in self.due_to_play if not seat.gone}
        try:
            bets: dict[Occupant, Spots] = {}
            for seat, wager in waiting.items():
                # Since the wager was placed, the same chips may have been staked somewhere else.
                if reason := self.wager_refusal(seat.person, wager):
                    self.seating.notify(Notice.of("fault", reason), seat.person)
                else:
                    bets[seat.person] = spots_of(wager)
            if bets:
                await self._store(self._new_hand(bets))
        except CardhallError as error:
            self.seating.notify(Notice.of("fault", *error.reasons))
        finally:
            for seat in self.seating.seats:
                seat.wager = None

    def _new_hand(self, bets: dict[Occupant, Spots]) -> TableHand:
        raise IllegalMove(Phrase("hall.not_allowed"))

    async def _store(self, hand: TableHand) -> None:
        self.hand = hand

    async def _call_off(self) -> None:
        self.hand = None

    async def _write(self, database: Database, write: Callable[[], T]) -> T:
        try:
            return await database.run(write, grouped=self.ledger is not None)
        except TakenOver:
            self.closed = True
            raise

    def _make_room(self) -> None:
        """Someone who has sat down since the wagers were placed gets one of the extra spots."""
        for seat in reversed(self.seating.seats):
            person, free = seat.person, max(self.spots_free(seat.person), 1)
            if isinstance(seat.wager, tuple) and len(seat.wager) > free:
                seat.wager = seat.wager[:free]
                self.seating.notify(
                    Notice.of("news", Phrase("hall.spots_free", count=free)), person
                )

    def _ready_again(self) -> None:
        hand = self.hand
        if hand and hand.over:
            again = self.ledger is not None and hand.came_to_nothing
            for seat in self.seating.seats:
                seat.autoplay &= again
                if again and seat.present and hand.seats_of(seat.person):
                    seat.wager = NoChips()


class ShoeDealer(Dealer):
    """Deals from a shoe, and keeps it and the hands in a ledger. Making one may wait to write."""

    ledger: Ledger

    def __init__(
        self, ledger: Ledger, preset: Preset, seating: Seating, rng: Random | None
    ) -> None:
        super().__init__(preset, seating)
        self.ledger = ledger
        self._rng = rng or SystemRandom()
        shoe, unfinished = self.ledger.resume()
        # A seeded game needs a shoe of its own, and leaves none behind: a seed is no secret.
        self._shoe_spent = bool(rng or (shoe and shoe.shoe.salt.startswith(SEEDED)))
        if shoe and unfinished:
            self._resume(shoe, unfinished)
        elif shoe and shoe.rules == preset.rules and not self._shoe_spent:
            self._set_shoe(shoe)
        else:
            self._take_shoe(self._shuffled(preset))
            self.ledger.shuffle(self.shoe)

    def seen_by(self, seat: Seat) -> tuple[Card, ...]:
        return self.shoe.shoe.cards[seat.seen_from : self.shoe.dealt]

    def _set_shoe(self, shoe: ShoeInPlay) -> None:
        self.shoe, cut = shoe, game_of(shoe.rules).cut(shoe.rules)
        self.shoe_state = ShoeState(len(shoe.shoe.cards), shoe.dealt, cut, shoe.shoe.commitment)

    def _shuffled(self, preset: Preset) -> ShoeInPlay:
        """A shoe is shuffled ahead of the bets, so its commitment shows before the first card."""
        cards = tuple(preset.game.shuffle(preset.rules, self._rng))
        mark = SEEDED if isinstance(self._rng, Seeded) else ""
        return ShoeInPlay(preset.rules, Shoe(cards, mark + self._rng.randbytes(16).hex()))

    async def _shuffle(self, preset: Preset) -> None:
        fresh = self._shuffled(preset)
        await self._write(self.ledger.database, partial(self.ledger.shuffle, fresh))
        self._take_shoe(fresh)

    def _take_shoe(self, fresh: ShoeInPlay) -> None:
        self._set_shoe(fresh)
        self._shoe_spent = False
        for seat in self.seating.seats:
            seat.seen_from = 0

    def _resume(self, shoe: ShoeInPlay, hand: StoredHand) -> None:
        self._set_shoe(shoe)
        people = {seat.person.id: seat.person for seat in self.seating.seats}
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

    def _start(
        self,
        occupants: list[Occupant],
        spots: list[Spot],
        bankrolls: list[int] | None,
        moves: list[str],
    ) -> TableHand:
        arrivals = [seat.seen_from if seat else 0 for seat in map(self.seating.seat_of, occupants)]
        deal = deal_from(self.shoe, occupants, spots, bankrolls, arrivals)
        return TableHand.start(self._next_number(), deal, occupants, self.shoe_state, moves)

    def _next_number(self) -> int:
        return self.hand.number + 1 if self.hand else 1

    async def _store(self, hand: TableHand) -> None:
        dealt = self.shoe.dealt + hand.round.drawn
        finished = dealt >= hand.shoe.cut or self._shoe_spent
        fresh = None
        if hand.over and (finished or self.shoe.rules != self.preset.rules):
            fresh = self._shuffled(self.preset)
        save = partial(self.ledger.save, hand.sitters, hand.deal, hand.round, hand.automatic, fresh)
        self.hand = replace(hand, paid=await self._write(self.ledger.database, save))
        if fresh:
            self._take_shoe(fresh)
        elif hand.over:
            self._set_shoe(replace(self.shoe, dealt=dealt))
        for who in hand.occupants if hand.over else ():
            if isinstance(who, Person):
                self.on_chips(who)

    async def _call_off(self) -> None:
        await self._shuffle(self.preset)
        self.hand = None


class BankrollDealer(ShoeDealer):
    """People play from their own bankrolls, and the rules may change between hands."""

    @property
    def order(self) -> list[Seat | Bot]:
        if self.preset.game.random_first_seat:
            return []
        return self.seating.in_order(self.preset, len(self.seating.seats))

    def purse(self, person: Person, limits: Limits | None) -> Purse:
        return self.ledger.purse(person.id, limits)

    async def top_up(self, person: Person) -> None:
        playing = self.in_play and self.hand and self.hand.seats_of(person)
        if (limits := self.limits) and not playing:
            await self._write(self.ledger.database, partial(self.ledger.top_up, person.id, limits))
            self.on_chips(person)

    async def change_rules(self, preset: Preset) -> None:
        if not self.in_play:
            await self._shuffle(preset)
        self.preset = preset

    def _new_hand(self, bets: dict[Occupant, Spots]) -> TableHand:
        game, limits = self.preset.game, self.limits
        playing: dict[Occupant, Spots] = {}
        for each in self.seating.in_order(self.preset, sum(map(len, bets.values()))):
            if isinstance(each, Bot):
                playing[each] = (Spot(limits.min if limits else 0),)
            elif each.person in bets:
                playing[each.person] = bets[each.person]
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
