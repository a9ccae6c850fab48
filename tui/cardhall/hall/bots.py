"""The moves that a table makes by itself: its bots', and those that it makes for people."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial

from cardhall.core.language import Phrase
from cardhall.hall.clock import TurnPause
from cardhall.hall.dealer import Dealer, Job
from cardhall.hall.hand import TableHand
from cardhall.hall.seating import Seat
from cardhall.protocol.people import Bot, Person
from cardhall.protocol.snapshots import Notice

log = logging.getLogger(__package__)

LONGEST_THOUGHT = 20.0


class AutomaticMoves:
    def __init__(self, dealer: Dealer, on_due: Callable[[], object]) -> None:
        self.pause = TurnPause(on_due)
        self._dealer, self._seating = dealer, dealer.seating
        self._bot_failed_in = 0

    def moves_for(self, person: Person) -> bool:
        """Whether the person, whose turn it is, need not be asked for a move."""
        seat, hand = self._seating.seat_of(person), self._dealer.hand
        if seat is None or hand is None:
            return False
        # Among people a forced move waits a while, and the person may make it sooner.
        return seat.autoplay or (not hand.among_people and _forced_move(seat, hand) is not None)

    def next_job(self, hand: TableHand, *, late: bool, stand_in: bool) -> Job | None:
        """With `stand_in`, a person who is `late` or is not there has their move made too."""
        seat = self._seating.seat_of(hand.to_move)
        if seat and seat.present:
            if seat.autoplay:
                if self.pause.has_ended(hand, seat.guest.bot_pause):
                    return partial(self._autoplay, hand, seat)
            elif (move := _forced_move(seat, hand)) and self.pause.has_ended(hand):
                return partial(self._dealer.apply, hand, move)
        absent = seat is None or seat.gone or seat.away or late
        due = isinstance(hand.to_move, Bot) or (stand_in and absent)
        return partial(self._move, hand) if due else None

    async def _autoplay(self, hand: TableHand, seat: Seat) -> None:
        # Among people, the strongest bot would be a hint by another name.
        unaided = hand.among_people or self._dealer.no_advice(hand.occupants) is not None
        level = None if unaided else self._seating.bots.level or hand.game.bot_levels[-1]
        move = await self._choose(hand, level)
        if seat.autoplay and not self._dealer.closed:
            await self._dealer.apply(hand, move, by_bot=True)

    async def _move(self, hand: TableHand) -> None:
        seat = self._seating.seat_of(hand.to_move)
        level = self._seating.bots.level or hand.game.bot_levels[-1]
        move = await self._choose(hand, level if seat and seat.with_bot else None)
        if not self._dealer.closed:
            await self._dealer.apply(hand, move, by_bot=True)
            if seat:
                seat.missed += 1
                seat.note(hand.game.describe(move))

    async def _choose(self, hand: TableHand, level: str | None = None) -> str:
        move, failed = await _bot_move(hand, level)
        if failed and self._bot_failed_in != hand.number:
            self._bot_failed_in = hand.number
            self._seating.notify(Notice.of("warning", Phrase("hall.bot_failed")))
        return move


def _forced_move(seat: Seat, hand: TableHand) -> str | None:
    return hand.forced_move if seat.guest.skips_forced_moves else None


async def _bot_move(hand: TableHand, level: str | None) -> tuple[str, bool]:
    """The move of the bot whose turn it is, or of a person's stand-in, which may have a `level`.

    It is legal whatever the bot does. Also says whether that bot failed.
    """
    game, who, view = hand.game, hand.to_move, hand.round.view(hand.round.turn)
    levels = game.bot_levels
    choosers: list[Callable[[], str]] = [partial(game.stand_in_move, view)]
    if (level := who.level if isinstance(who, Bot) else level) is not None:
        strongest = levels.index(level) if level in levels else len(levels) - 1
        choosers[:0] = [partial(game.bot_move, view, each) for each in levels[strongest::-1]]
    else:
        choosers.append(partial(game.bot_move, view, levels[0]))
    for failures, choose in enumerate(choosers):
        try:
            async with asyncio.timeout(LONGEST_THOUGHT):
                move = await asyncio.to_thread(choose)
            if (reason := hand.round.refusal(move)) is None:
                return move, failures > 0
            log.error("a %s bot chose %r: %s", game.name, move, reason)
        except Exception:
            log.exception("a %s bot failed", game.name)
    return hand.round.legal_moves()[-1], True
