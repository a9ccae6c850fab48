"""A seeded state machine: matches under any order of joins, leaves, drops, restarts and bets.

People also rotate, pause, change the clocks and hand seats to bots.
"""

import asyncio
import os
import time
from collections import Counter
from random import Random

import pytest

from cardhall.hall.hall import Hall, Sharing
from cardhall.protocol.commands import HandToBot, Leave, Pause, SetClocks, StartMatch, TakeSeat
from cardhall.protocol.options import NO_CLOCK, Clocks, TableOptions
from cardhall.protocol.people import BotChoice
from cardhall.protocol.snapshots import Chips, Status
from cardhall.store.archive import Filter
from cardhall.store.database import Database
from cardhall.store.matches import match_results
from tests.support import Player, audit, enter, preset, wager

SEEDS = int(os.environ.get("MATCH_SEEDS", 6))
NAMES = ["Ann", "Bo", "Cy", "Di", "Ed"]
TABLES = {
    # Two bets of the most put a player out.
    "blackjack": (
        preset(stakes__bankroll=40, stakes__max=20),
        TableOptions(bots=BotChoice(1), hands=4),
    ),
    "doudizhu": (preset("doudizhu"), TableOptions(bots=BotChoice(level="easy"), hands=1)),
    "two tables": (preset("doudizhu"), TableOptions(bots=BotChoice(1, "easy"), hands=2)),
}


class Evening:
    def __init__(self, home, game, seed):
        self.home, self.rng = home, Random(seed)
        self.preset, self.options = TABLES[game]
        self.skipped = 0
        self.here, self.frozen = {}, None
        self.bets, self.result, self.results = {}, None, {}
        self.hall = self.open_hall()

    def open_hall(self):
        return Hall(Database(self.home.database), rng=self.rng, sharing=Sharing())

    async def settle(self):
        await asyncio.sleep(0)
        for _ in self.here or [0]:
            await self.hall.at_rest()

    # Events

    async def join(self, name):
        if name in self.here:
            await self.here[name].client.send(TakeSeat())
            return
        guest = enter(self.hall, name)
        if listed := list(self.hall.listings().values()):
            client = await self.hall.join(guest, listed[0].number)
        else:
            client = await self.hall.open_table(guest, self.preset, self.options)
            self.bets, self.result = {}, None
        self.here[name] = Player(self.hall, guest, client)

    async def leave(self, name):
        if player := self.here.pop(name, None):
            await player.client.send(Leave())
            self.hall.exit(player.guest)

    async def drop(self, name):
        if player := self.here.pop(name, None):
            self.hall.exit(player.guest, dropped=True)

    async def restart(self, name):
        was = {name: self.standing(player) for name, player in self.here.items()}
        pace = next((self.pace(p.now) for name, p in self.here.items() if was[name]), None)
        for name in was:
            await self.drop(name)
        await self.hall.at_rest()
        await self.hall.close()
        self.hall.database.close()
        self.hall = self.open_hall()
        await self.hall.resume_shared_matches()
        for name, standing in was.items():
            if standing:
                guest = self.hall.register(name.lower(), name)
                assert self.hall.kept_seat(guest) is not None, "a restart lost a seat"
        if pace:
            guest = enter(self.hall, "Watcher")
            watcher = Player(self.hall, guest, await self.hall.join(guest, 1, watch=True))
            assert self.pace(watcher.now) == pace, "a restart changed the pace"
            self.hall.exit(guest)

    async def pause(self, name):
        if player := self.here.get(name):
            await player.client.send(Pause(not player.now.paused))

    async def set_clocks(self, name):
        if player := self.here.get(name):
            await player.client.send(SetClocks(Clocks(turn=self.rng.choice([NO_CLOCK, 30]))))

    async def hand_over(self, name):
        if player := self.here.get(name):
            await player.client.send(HandToBot(self.rng.randint(1, len(NAMES))))

    async def wait(self, name):
        self.skipped += self.rng.choice([16, 31])
        await asyncio.sleep(0)

    async def start(self, name):
        if player := self.here.get(name):
            await player.client.send(StartMatch())

    async def bet(self, name):
        """Whether or not they have bet already."""
        if player := self.here.get(name):
            chips = self.rng.choice([10, 15, 20]) * isinstance(player.now.purse, Chips)
            await player.client.send(wager(chips))

    async def play(self, name):
        """Everyone who is asked for something answers."""
        for name, player in list(self.here.items()):
            if player.now.away:
                await self.join(name)
            if player.now.status is Status.BETTING:
                least = isinstance(purse := player.now.purse, Chips) and purse.limits.min
                await self.bet(name)
                await player.client.send(wager(least))
            elif player.now.status is Status.MOVING and not player.now.paused:
                await player.move(self.preset.game.bot_move(player.now.view, "easy"))

    # Invariants

    def standing(self, player):
        return player.now.seated and player.now.match.phase != "over"

    def members(self, now):
        return (*now.company.members, *now.company.elsewhere)

    def pace(self, now):
        with_bots = {each.who.name for each in self.members(now) if each.state == "with_bot"}
        return now.paused, now.company.clocks, with_bots, now.match.hands

    def check(self):
        nows = [player.now for player in self.here.values()]
        for now in nows:
            self.check_bets(now)
            self.check_result(now)
        self.check_progress(nows)
        self.check_pause(nows)
        for now in nows:
            if now.in_play and not now.hand.own_seats and now.rules.game == "doudizhu":
                assert not any(now.view.hands), "someone who sits out sees a hand"

    def check_pause(self, nows):
        stored = None
        if any(now.paused for now in nows):
            assert all(now.paused and not now.company.deadline for now in nows)
            with self.hall.database.reading() as store:
                stored = store.execute("SELECT played, unfinished, bets FROM tables").fetchall()
            assert stored == (self.frozen or stored), "a paused match moved"
        self.frozen = stored

    def check_progress(self, nows):
        """Whoever is kept waiting waits for a clock, or for a table where someone can play."""
        playing = [now for now in nows if now.seated and now.match.phase == "playing"]
        for now in playing:
            if not now.company.clocks.turn:
                assert not now.company.deadline
            untimed = now.paused or not now.company.clocks.turn
            if untimed or now.away or now.status in (Status.BETTING, Status.MOVING):
                continue
            if now.match.played < now.match.hands and now.status is not Status.STANDING_BY:
                assert now.company.deadline, now.status
            elif any(r.total >= 1000 for r in now.match.ranks if isinstance(now.purse, Chips)):
                assert now.company.deadline, "someone who is out waits for ever"

    def check_bets(self, now):
        if now.match.phase != "playing":
            self.bets = {}
        for rank in now.match.ranks:
            hand = now.match.played, rank.who.name
            if hand in self.bets or rank.bet:
                assert self.bets.setdefault(hand, rank.bet) == rank.bet, "a shown bet changed"

    def check_result(self, now):
        ranks = [(rank.place, rank.who.name, rank.total) for rank in now.match.ranks]
        if now.match.phase == "over":
            self.result = self.result or ranks
            assert ranks == self.result, "a result changed"
        else:
            self.result = None

    def check_store(self):
        audit(self.home.database)
        for player in self.here.values():
            for match in match_results(player.archive):
                if match.ended:
                    assert self.results.setdefault(match.id, match.entrants) == match.entrants
                    hands = player.archive.page(Filter(match=match.id))
                    name = player.guest.person.name
                    (own,) = (e for e in match.entrants if e.sitter.name == name)
                    assert hands[0].balance == own.total
        if self.preset.rotates:
            self.check_turns()

    def check_turns(self):
        with self.hall.database.reading() as store:
            played = Counter(
                store.execute(
                    "SELECT match_id, player FROM results JOIN matches ON matches.id = match_id"
                    " WHERE ended AND summary NOT LIKE '%all_passed%'"
                )
            )
        counts = {(match, count) for (match, _), count in played.items()}
        assert len(counts) == len(dict(counts)), "some played more hands than others"

    async def finish(self):
        """One person is left, and does only what is asked of them. The match must end."""
        await self.join("Ann")
        name = next((n for n, player in self.here.items() if player.now.seated), None)
        if name is None:
            name = self.here["Ann"].now.company.members[0].who.name
            await self.join(name)
        for other in set(self.here) - {name}:
            await self.drop(other)
        await self.join(name)
        await self.here[name].client.send(Pause(False))
        await self.start(name)
        if not (now := self.here[name].now).company.clocks.turn:
            for other in self.members(now):
                if other.state == "away":
                    await self.here[name].send(HandToBot(other.who.id))
        for _ in range(400):
            await self.settle()
            self.check()
            if (now := self.here[name].now).match.phase != "playing":
                return
            asked = now.away or now.status in (Status.BETTING, Status.MOVING)
            await (self.play if asked else self.wait)(name)
        raise AssertionError(f"the match stands still: {now.status}, {now.match}")


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("game", TABLES)
async def test_a_match_holds_under_any_order_of_events(home, monkeypatch, game, seed):
    evening, monotonic = Evening(home, game, seed), time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + evening.skipped)
    weights = {"join": 6, "leave": 1, "drop": 2, "restart": 0.4, "wait": 2, "start": 3, "bet": 4}
    weights |= {"pause": 1.5, "set_clocks": 1, "hand_over": 1.5}
    for name in NAMES[: 4 + seed % 2] * (game != "blackjack"):
        await evening.join(name)
    weights["play"] = 4 if game == "blackjack" else 12
    for event in evening.rng.choices(list(weights), list(weights.values()), k=150):
        await getattr(evening, event)(evening.rng.choice(NAMES))
        await evening.settle()
        evening.check()
        if evening.result:
            evening.check_store()
    await evening.finish()
    evening.check_store()
    await evening.hall.close()
    assert audit(home.database) > 0
