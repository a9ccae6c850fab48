"""The counting lab's rounds, played in short slices so that others' long work gets its turn."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from cardhall.blackjack.coach.indices import kept_indices
from cardhall.blackjack.coach.ramp import FLAT, Ramp, own_ramp
from cardhall.blackjack.counting.index_plays import Indices
from cardhall.blackjack.counting.systems import System, load_system
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.screen.lab_setup import Play
from cardhall.blackjack.simulate import lab
from cardhall.core.errors import CardhallError
from cardhall.core.money import chips
from cardhall.session.session import Session

if TYPE_CHECKING:
    from cardhall.blackjack.simulate.run import Simulator
    from cardhall.blackjack.simulate.tally import Tally

# About a fifth of a second, for a player alone.
SLICE = 2_500_000


@dataclass(eq=False)
class Trial:
    """One table, system and way of playing, and what has been found so far."""

    rules: BlackjackRules
    play: Play
    system: System | None = None
    own_ramp: Ramp = FLAT
    indices: Indices | None = None
    halves: "tuple[Tally, Tally] | None" = None
    """The best ramp is chosen on the first, and scored on the second."""
    tally: "Tally | None" = None
    fault: CardhallError | None = None

    @property
    def rounds(self) -> int:
        return self.tally.rounds if self.tally else 0

    async def run(self, session: Session, rounds: int, changed: Callable[[], object]) -> None:
        """Goes on from where it was cancelled."""
        cache, self.fault = session.cache, None
        try:
            lab.check_players(self.rules, self.play.conditions.players)
            if self.system is None:
                read = partial(load_system, self.play.system, session.home.systems)
                self.system = await asyncio.to_thread(read)
            if self.indices is None:
                work_out = partial(_ramp_and_indices, cache, self.rules, self.system)
                self.own_ramp, self.indices = await session.in_bulk(work_out)
                changed()
            player = partial(
                _simulator, cache, self.rules, self.system, self.play.indices, self.play.conditions
            )
            while self.rounds < rounds:
                one, other = await session.in_bulk(
                    partial(_slice, self.rules, self.play, player, self.rounds, rounds)
                )
                if self.halves:
                    one, other = self.halves[0] + one, self.halves[1] + other
                self.halves, self.tally = (one, other), one + other
                changed()
        except CardhallError as error:
            self.fault = error
            changed()


def _slice(
    rules: BlackjackRules, play: Play, player: Callable[[], "Simulator"], done: int, wanted: int
) -> "list[Tally]":
    most = SLICE // (play.conditions.players // 2 + 1)
    simulator, half = player(), (min(most, wanted - done) + 1) // 2
    bet = chips(1 if rules.for_points else rules.stakes.min)
    return [simulator.tally(half, bet, seed, ramp=play.entering) for seed in (done, done + half)]


def _ramp_and_indices(
    cache: Path | None, rules: BlackjackRules, system: System
) -> tuple[Ramp, Indices]:
    return own_ramp(rules, system), kept_indices(cache, rules, system)


# Each holds megabytes of tables, so a server's guests share a few and keep none.
@lru_cache(maxsize=4)
def _simulator(
    cache: Path | None,
    rules: BlackjackRules,
    system: System,
    plays_indices: bool,
    conditions: lab.Conditions,
) -> "Simulator":
    from cardhall.blackjack.simulate.run import Simulator

    indices = kept_indices(cache, rules, system) if plays_indices else None
    return Simulator(rules, system=system, indices=indices, conditions=conditions, cores=1)
