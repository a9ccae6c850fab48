"""A table: it takes bets and moves, stores each, and only then tells those who are looking."""

import asyncio
from contextlib import suppress
from contextvars import Context
from random import Random, SystemRandom
from typing import Any

from cardhall.cards import Card
from cardhall.errors import CardhallError, IllegalMove, OutOfCards
from cardhall.game import Deal, Limits
from cardhall.games import game_of
from cardhall.hall.listeners import Listener, Listeners
from cardhall.hall.people import Player, Seat
from cardhall.hall.play import Play
from cardhall.history.ledger import Ledger, Purse, ShoeInPlay
from cardhall.history.record import HandRecord
from cardhall.history.rows import StoredHand
from cardhall.history.shoe import Shoe
from cardhall.language import Phrase
from cardhall.money import chips
from cardhall.settings.presets import Preset

# A bot bets the minimum, and can always cover its doubles, splits and insurance.
BOT_BETS = 10
SEEDED = "seeded-"


class Table:
    """One person's table, with any bots. Bots move in the background, on the running event loop."""

    def __init__(
        self,
        ledger: Ledger,
        preset: Preset,
        *,
        rng: Random | None = None,
        bots: int = 0,
        level: str = "",
    ) -> None:
        self.preset = preset
        """The rules for the next hand."""
        self.seats: list[Seat] = []
        self.play: Play | None = None
        """The hand in play, or the last one."""
        self.bots = bots
        self.level = level
        self._ledger = ledger
        self._rng = rng or SystemRandom()
        self._listeners = Listeners()
        self._faults: dict[int, CardhallError] = {}
        self._thinking: asyncio.Task[None] | None = None
        self._shoe, self._unfinished = ledger.resume()
        # A seeded game needs a shoe of its own, and leaves none behind: a seed is no secret.
        if not self._unfinished and (
            rng or (self._shoe and self._shoe.shoe.salt.startswith(SEEDED))
        ):
            self._shoe = None

    @property
    def limits(self) -> Limits | None:
        return self.preset.game.limits(self.preset.rules)

    @property
    def in_play(self) -> bool:
        return self.play is not None and not self.play.over

    @property
    def commitment(self) -> str:
        """The promise made for the shoe that the next card comes from."""
        return self._shoe.shoe.commitment if self._shoe else ""

    @property
    def shoe_left(self) -> float:
        """The share of the shoe that was undealt when the hand in play, or the next, began."""
        return 1 - self._shoe.dealt / len(self._shoe.shoe.cards) if self._shoe else 1

    def seen(self, player: Player) -> tuple[Card, ...]:
        """The cards of finished rounds that a seated person has seen from this shoe."""
        seat = self.seat_of(player)
        if seat is None or self._shoe is None:
            return ()
        return self._shoe.shoe.cards[seat.seen_from : self._shoe.dealt]

    def seat_of(self, player: Player) -> Seat | None:
        return next((seat for seat in self.seats if seat.player.id == player.id), None)

    def purse(self, player: Player) -> Purse:
        return self._ledger.purse(player.id, self.limits)

    def is_broke(self, player: Player) -> bool:
        limits = self.limits
        return limits is not None and self.purse(player).balance < chips(limits.min)

    def take_fault(self, player: Player) -> CardhallError | None:
        """What has gone wrong outside this person's own moves, since they last asked."""
        return self._faults.pop(player.id, None)

    def listen(self, listener: Listener) -> None:
        self._listeners.add(listener)

    def stop_listening(self, listener: Listener) -> None:
        self._listeners.remove(listener)

    def sit(self, player: Player) -> None:
        """Take the seat, and with it any hand that was left unfinished."""
        self.seats = [Seat(player)]
        if self._unfinished and self._shoe:
            self.play = self._resume(self._shoe, self._unfinished)
            self._unfinished = None
            if self._shoe.rules.game != self.preset.rules.game:
                self.preset = Preset(self.preset.key, self._shoe.rules)
                self._report(CardhallError(Phrase("hall.other_game")))
        else:
            self._prepare_shoe()
        self._changed()

    def leave(self, player: Player, *, dropped: bool = False) -> None:
        """An unfinished hand waits in the store for its player's return."""
        if self._thinking:
            self._thinking.cancel()

    def change_rules(self, preset: Preset) -> None:
        self.preset = preset
        if not self.in_play:
            self._prepare_shoe()
        self._changed()

    def ready(self, player: Player, bet: int = 0) -> None:
        """Bet on the next hand. It is dealt once every seat is ready."""
        seat = self._own_seat(player)
        if self.in_play:
            raise IllegalMove(Phrase("hall.in_play"))
        if reason := self._bet_refusal(player, bet):
            raise IllegalMove(reason)
        seat.bet = bet
        try:
            if all(other.bet is not None for other in self.seats if other.present):
                self._deal()
        finally:
            self._changed()

    def move(self, player: Player, move: str) -> None:
        seat, play = self._own_seat(player), self.play
        if play is None or play.round.turn is None or play.seats[play.round.turn] is not seat:
            raise IllegalMove(Phrase("hall.not_your_turn"))
        self._apply(play, move)

    def start_again(self, player: Player) -> None:
        """Top up a bankroll that cannot cover a bet."""
        seat = self._own_seat(player)
        playing = self.in_play and self.play is not None and seat in self.play.seats
        if (limits := self.limits) and not playing:
            self._ledger.top_up(player.id, limits)
            self._changed()

    async def bots_done(self) -> None:
        """Wait until it is a person's turn, or the hand is over."""
        self.wake_bots()
        while self._thinking and not self._thinking.done():
            await self._thinking

    def _own_seat(self, player: Player) -> Seat:
        if seat := self.seat_of(player):
            return seat
        raise IllegalMove(Phrase("hall.not_seated"))

    def _bet_refusal(self, player: Player, bet: int) -> Phrase | None:
        purse = self.purse(player)
        if purse.busy:
            return Phrase("hall.busy")
        return self.preset.game.bet_refusal(self.preset.rules, bet, purse.balance)

    def _prepare_shoe(self) -> ShoeInPlay:
        """Shuffle ahead of the bets, so that the commitment is on show before the first card."""
        rules = self.preset.rules
        if self._shoe is None or self._shoe.rules != rules:
            cards = tuple(self.preset.game.shuffle(rules, self._rng))
            mark = "" if isinstance(self._rng, SystemRandom) else SEEDED
            fresh = ShoeInPlay(rules, Shoe(cards, mark + self._rng.randbytes(16).hex()))
            self._ledger.shuffle(fresh)
            self._shoe = fresh
            for seat in self.seats:
                seat.seen_from = 0
        return self._shoe

    def _deal(self) -> None:
        bets = {seat: seat.bet for seat in self.seats if seat.bet is not None}
        people = []
        for seat, bet in bets.items():
            seat.bet = None
            # Since a bet was placed, the same chips may have been staked somewhere else.
            if reason := self._bet_refusal(seat.player, bet):
                self._faults[seat.player.id] = IllegalMove(reason)
            else:
                people.append(seat)
        if not people:
            return
        shoe, limits = self._prepare_shoe(), self.limits
        seats = self._with_bots(people)
        bankrolls = None
        if limits:
            bot_chips = chips(limits.min * BOT_BETS)
            bankrolls = [bot_chips if s.level else self.purse(s.player).balance for s in seats]
        all_bets = [bets.get(seat, limits.min if limits else 0) for seat in seats]
        play = self._start(shoe, seats, all_bets, bankrolls, [])
        self._save(play)
        self.play = play

    def _with_bots(self, people: list[Seat]) -> list[Seat]:
        game = self.preset.game
        allowed = game.seats(self.preset.rules)
        wanted = min(max(len(people) + self.bots, allowed[0]), allowed[-1])
        level = self.level if self.level in game.bot_levels else game.bot_levels[-1]
        seats = people + [Seat.bot(number, level) for number in range(wanted - len(people))]
        first = self._rng.randrange(len(seats)) if game.random_first_seat else 0
        return seats[first:] + seats[:first]

    def _resume(self, shoe: ShoeInPlay, hand: StoredHand) -> Play:
        seats = [Seat.resumed(sitter) if sitter.level else self.seats[0] for sitter in hand.sitters]
        return self._start(shoe, seats, hand.bets, hand.bankrolls, hand.moves)

    def _start(
        self,
        shoe: ShoeInPlay,
        seats: list[Seat],
        bets: list[int],
        bankrolls: list[int] | None,
        moves: list[str],
    ) -> Play:
        cards, earlier = shoe.shoe.order_from(shoe.dealt), shoe.shoe.cards[: shoe.dealt]
        arrivals = [seat.seen_from for seat in seats]
        deal: Deal[Any] = Deal(shoe.rules, cards, bets, bankrolls, earlier, arrivals)
        hand = HandRecord(self.preset.key, deal, moves).play(to_the_end=False)
        number = self.play.number + 1 if self.play else 1
        return Play(number, deal, seats, hand, shoe.shoe.commitment, self.shoe_left)

    def _apply(self, play: Play, move: str) -> None:
        try:
            play.round.apply(move)
        except OutOfCards:
            self._call_off()
        else:
            try:
                self._save(play)
            except BaseException:
                play.take_back()
                raise
        self._changed()

    def _call_off(self) -> None:
        shoe, self._shoe = self._shoe, None
        try:
            self._prepare_shoe()
        except CardhallError:
            self._shoe = shoe
            raise
        self.play = None
        self._report(CardhallError(Phrase("hall.void")))

    def _save(self, play: Play) -> None:
        shoe = self._shoe
        assert shoe is not None
        dealt = shoe.dealt + play.round.drawn
        finished = dealt >= game_of(shoe.rules).cut(shoe.rules)
        sitters = [seat.sitter for seat in play.seats]
        play.results = self._ledger.save(sitters, play.deal, play.round, last_of_shoe=finished)
        if play.over:
            self._shoe = None if finished else ShoeInPlay(shoe.rules, shoe.shoe, dealt)
            # The hand is stored, whatever becomes of this. The next deal tries again, and reports.
            with suppress(CardhallError):
                self._prepare_shoe()

    def _changed(self) -> None:
        self.wake_bots()
        self._tell()

    def _report(self, fault: CardhallError) -> None:
        self._faults = {seat.player.id: fault for seat in self.seats}

    def _tell(self) -> None:
        self._listeners.tell()

    def wake_bots(self) -> None:
        """Bots move of their own accord, but after a fault in the store they wait for this."""
        if self._automatic_turn() and (self._thinking is None or self._thinking.done()):
            # Bots are the table's own: they owe nothing to the player whose move woke them.
            start = asyncio.get_running_loop().create_task
            self._thinking = start(self._move_automatically(), context=Context())

    def _automatic_turn(self) -> Seat | None:
        """The seat to move, if no person is going to."""
        play = self.play
        seat = play.seats[play.round.turn] if play and play.round.turn is not None else None
        return seat if seat and (seat.level or seat.gone) else None

    async def _move_automatically(self) -> None:
        while (seat := self._automatic_turn()) and (play := self.play):
            game, made = game_of(play.deal.rules), len(play.round.moves)
            view = play.round.view(play.round.turn)
            if seat.level:
                move = await asyncio.to_thread(game.bot_move, view, seat.level)
            else:
                move = await asyncio.to_thread(game.stand_in_move, view)
            # A person who came back meanwhile may have moved.
            if play is self.play and made == len(play.round.moves):
                try:
                    self._apply(play, move)
                except CardhallError as error:
                    self._report(error)
                    self._tell()
                    return
