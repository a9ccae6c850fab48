"""One person at one table: their commands go in, and what they may see comes out."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Generic

from msgspec.structs import replace

from cardhall.core.errors import CardhallError
from cardhall.core.game import Limits, RulesT, ViewT, summary_of
from cardhall.core.language import Phrase
from cardhall.core.money import CHIP, MOST, chips, format_chips
from cardhall.hall.guest import Guest
from cardhall.hall.hand import TableHand
from cardhall.hall.rule_watcher import change_own_rules
from cardhall.hall.seating import Seat
from cardhall.hall.table import Table
from cardhall.hall.table_controls import set_pace, show_hand
from cardhall.protocol.commands import (
    Autoplay,
    ChangeRules,
    ChangeSeat,
    Command,
    HandToBot,
    Leave,
    MakeMove,
    Pause,
    PlaceWager,
    Refresh,
    Say,
    SetClocks,
    ShowHand,
    StartAgain,
    StartMatch,
    TakeSeat,
)
from cardhall.protocol.snapshots import (
    Chips,
    HandState,
    Notice,
    RoundResult,
    Score,
    SittingTotals,
    Snapshot,
    Status,
    Step,
)
from cardhall.store.ledger import Purse

# A front end that has fallen further behind than this misses whole hands.
MOST_UNSEEN_HANDS = 20


class TableViewer(Generic[RulesT, ViewT]):
    def __init__(self, table: Table, guest: Guest, on_leave: Callable[[], object]) -> None:
        self.guest = guest
        self.table = table
        self._dealer = dealer = table.dealer
        self._on_leave = on_leave
        self.on_news: Callable[[], object] = tuple
        """Called when there may be something to receive."""
        self._notices: list[Notice] = []
        self._unseen: list[TableHand] = [dealer.hand] if dealer.hand else []
        self._latest = self._on_table = dealer.hand
        """They differ after a change of tables, until the new one deals."""
        self._finished = dealer.hand if dealer.hand and dealer.hand.over else None
        self._shown: HandState[ViewT] | None = None
        self._tally = SittingTotals()
        self._for_chips = dealer.limits is not None
        self._purse = Purse(0, (), False)
        self._read_purse(dealer.limits)
        self._match, self._daily = table.room.match_state(table, guest.person), dealer.daily_state
        """As of the last snapshot that was up to date, so that no step gives a result away."""
        self._participants, self._spots_free = table.participants, 1
        self._last: Snapshot[RulesT, ViewT] | None = None
        if dealer.hand and dealer.hand.over:
            # It ended before the person came, so only its result is shown, and not counted.
            own = dealer.hand.seats_of(guest.person)
            self._shown = _hand_state(dealer.hand, own, len(dealer.hand.round.events))

    @property
    def game(self) -> str:
        return self._dealer.preset.rules.game

    @property
    def practice(self) -> bool:
        return self._dealer.ledger is None

    async def send(self, command: Command) -> Notice | None:
        """Gives the reason if the table does not take the command; nothing has changed then."""
        table, person = self.table, self.guest.person
        try:
            match command:
                case PlaceWager(wager):
                    await table.place_wager(person, wager)
                case MakeMove(move):
                    await table.move(person, move)
                case Autoplay(on):
                    table.set_autoplay(person, on)
                case StartAgain():
                    await table.start_again(person)
                case Say() if self.guest.muted:
                    raise CardhallError(Phrase("accounts.muted"))
                case Say(text):
                    table.say(person, text)
                case TakeSeat():
                    table.take_seat(self.guest)
                case ChangeSeat(step):
                    table.change_seat(person, step)
                case StartMatch():
                    await table.start_match(person)
                case Pause() | SetClocks() | HandToBot():
                    set_pace(table, self.guest, command)
                case ShowHand(result):
                    show_hand(table, self.guest, self._finished if result is None else result)
                case Refresh():
                    table.wake()
                case ChangeRules(preset):
                    await change_own_rules(table, preset)
                case Leave():
                    self._on_leave()
        except CardhallError as error:
            return Notice.of_error(error)
        finally:
            self.on_news()
        return None

    def receive(self) -> list[Snapshot[RulesT, ViewT]]:
        """A snapshot for each event since the last call, then one for anything else that is new.

        Only the last offers anything to do.
        """
        self._participants = self.table.participants
        self._spots_free = self._dealer.spots_free(self.guest.person)
        hands, self._unseen = self._unseen, []
        snapshots = [snapshot for hand in hands for snapshot in self._steps(hand)]
        if self._latest is None:
            self._shown = None
        present = self._present()
        if snapshots and snapshots[-1].hand is present.hand:
            snapshots.pop()
        if snapshots or self._notices or present != self._last:
            snapshots.append(replace(present, notices=tuple(self._notices)))
        self._last, self._notices = present, []
        return snapshots

    def start_over(self) -> None:
        """For a new screen, which has seen nothing."""
        self._last = None

    async def at_rest(self) -> None:
        """Wait until the bots have moved, and the table is waiting for a person."""
        await self.table.at_rest()

    # What the table calls.

    def table_changed(self) -> None:
        if (hand := self._dealer.hand) is not self._on_table:
            self._latest = self._on_table = hand
            if hand:
                self._finished = hand if hand.over else self._finished
                earlier = [other for other in self._unseen if other.deal is not hand.deal]
                self._unseen = [*earlier[-MOST_UNSEEN_HANDS:], hand]
        self.on_news()

    def move_to(self, table: Table) -> None:
        self.table_changed()
        self.table, self._dealer, self._on_table = table, table.dealer, table.dealer.hand

    def notify(self, notice: Notice) -> None:
        self._notices.append(notice)
        self.on_news()

    def _steps(self, hand: TableHand) -> Iterator[Snapshot[RulesT, ViewT]]:
        """The events of a hand that have not been shown, each as if more were to come."""
        shown, rules = self._shown, hand.deal.rules
        going_on = shown and shown.number == hand.number and shown.shoe is hand.shoe
        first = shown.steps + 1 if shown and going_on else 1
        limits = hand.game.limits(rules)
        own = hand.seats_of(self.guest.person)
        on_autoplay = going_on and hand.over and self._last and self._last.autoplay
        for steps in range(first, len(hand.round.events) + 1):
            self._shown = state = _hand_state(hand, own, steps)
            if state.own_seats and state.over:
                self._count(hand, state.own_seats, limits)
            step = self._snapshot(rules, Status.WAITING, self._during(hand, state, limits))
            # Autoplay stops with the hand, and must not be seen to stop before it.
            yield replace(step, autoplay=True) if on_autoplay and not state.over else step

    def _count(self, hand: TableHand, own: tuple[int, ...], limits: Limits | None) -> None:
        self._switch_purse(limits)
        summary, paid = summary_of(hand.round, own), hand.paid.get(own[-1])
        net = sum(hand.round.net[seat] for seat in own)
        self._tally = self._tally.after(
            RoundResult(hand.number, summary, net, paid and paid.result)
        )
        if paid and paid.balance == MOST:
            self.notify(Notice.of("news", Phrase("hall.most_chips", most=format_chips(MOST))))
        if paid:
            self._purse = self._purse._replace(balance=paid.balance)

    def _switch_purse(self, limits: Limits | None) -> None:
        """Chips and points do not add up, so a change from one to the other starts afresh."""
        if self._for_chips != (limits is not None):
            self._for_chips, self._tally = limits is not None, SittingTotals()
            self._read_purse(limits)

    def _read_purse(self, limits: Limits | None) -> None:
        # The last figure stands. The next command that needs the store reports its fault.
        with suppress(CardhallError):
            self._purse = self._dealer.purse(self.guest.person, limits)

    def _during(
        self, hand: TableHand, state: HandState[ViewT], limits: Limits | None
    ) -> Chips | Score:
        """From the hand itself: the store may know its result before that has been shown."""
        self._switch_purse(limits)
        purse, staked = self._purse, 0
        if state.own_seats and hand.deal.bankrolls and not state.over:
            seat, staked = state.own_seats[0], hand.game.staked(state.view)
            purse = Purse(hand.deal.bankrolls[seat], hand.wager_of(state.own_seats), False)
        return self._shown_purse(purse, limits, staked)

    def _present(self) -> Snapshot[RulesT, ViewT]:
        table, dealer, hand, shown = self.table, self._dealer, self._latest, self._shown
        seat = table.seating.seat_of(me := self.guest.person)
        self._match, self._daily = table.room.match_state(table, me), dealer.daily_state
        if hand and shown and not shown.over:
            rules = hand.deal.rules
            asked = shown.turn in shown.own_seats and not table.automatic.moves_for(me)
            status = Status.MOVING if asked else Status.WAITING
            return self._snapshot(rules, status, self._during(hand, shown, hand.game.limits(rules)))
        limits = dealer.limits
        self._switch_purse(limits)
        self._read_purse(limits)
        status = Status.BETTING
        if dealer.finished:
            status = Status.FINISHED
        elif dealer.stands_by(me):
            status = Status.STANDING_BY
        elif seat and seat.wager is not None:
            status = Status.READY
        elif limits and self._purse.balance < chips(limits.min):
            status = Status.BROKE
        snapshot = self._snapshot(
            dealer.preset.rules, status, self._shown_purse(self._purse, limits)
        )
        seen = dealer.seen_by(seat) if seat else ()
        order = tuple(each.person if isinstance(each, Seat) else each for each in dealer.order)
        return replace(snapshot, shoe=dealer.shoe_state, seen=seen, seating=order)

    def _snapshot(
        self, rules: Any, status: Status, purse: Chips | Score
    ) -> Snapshot[RulesT, ViewT]:
        dealer, me, shown = self._dealer, self.guest.person, self._shown
        seat = dealer.seating.seat_of(me)
        if dealer.closed:
            status = Status.CLOSED
        elif seat is None:
            status = Status.WATCHING
        return Snapshot(
            preset=dealer.preset.key,
            built_in=dealer.preset.built_in,
            rules=rules,
            me=me,
            status=status,
            purse=purse,
            shoe=shown.shoe if shown else dealer.shoe_state,
            hand=shown,
            tally=self._tally,
            practice=self.practice,
            autoplay=seat is not None and seat.autoplay,
            no_advice=dealer.no_advice(shown.occupants if shown else ()),
            company=self._participants,
            match=self._match,
            daily=self._daily,
        )

    def _shown_purse(self, purse: Purse, limits: Limits | None, staked: int = 0) -> Chips | Score:
        if limits is None:
            return Score(purse.balance)
        limits = replace(limits, spots=max(min(limits.spots, self._spots_free), 1))
        return Chips(
            purse.balance - staked, limits, limits.fit(purse.last_wager, purse.balance // CHIP)
        )


def _hand_state(hand: TableHand, own: tuple[int, ...], steps: int) -> HandState[Any]:
    events = hand.round.events
    event, movers = events[steps - 1], [e.seat for e in events[:steps] if e.kind == "move"]
    move = str(hand.round.moves[len(movers) - 1]) if event.kind == "move" else None
    turn = hand.round.turn if steps == len(events) else None
    return HandState(
        number=hand.number,
        occupants=hand.occupants,
        own_seats=own,
        shoe=hand.shoe,
        view=hand.round.view(own[0] if own else None, steps),
        step=Step(event.kind, event.seat, move),
        steps=steps,
        turn=turn,
        new_turn=movers[-1:] != [turn],
    )
