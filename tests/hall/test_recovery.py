"""A locked store, a full disk and a failing bot hold a table up, and never stop it."""

import asyncio
import errno
import sqlite3
from contextlib import closing, contextmanager
from random import Random

import pytest

from cardhall.core.errors import CardhallError
from cardhall.core.games import GAMES, game_named
from cardhall.core.money import chips
from cardhall.hall import table as table_module
from cardhall.hall.hall import Hall, Sharing
from cardhall.protocol.commands import Leave, MakeMove, Say, StartAgain
from cardhall.protocol.options import Clocks
from cardhall.protocol.snapshots import Chips, Status
from cardhall.store import database, rows
from cardhall.store.database import Database
from tests.hall.test_shared import both_bet, gather, host, join
from tests.support import audit, open_hall, sit, until, wager


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT", 0.02)
    monkeypatch.setattr(table_module, "RETRY_SECONDS", 0.01)


@contextmanager
def locked_store(home):
    with closing(sqlite3.connect(home.database, timeout=20)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def full_disk(home):
    """It fails in the middle of a transaction, after some of it has been written."""

    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rows, "as_json", fail)
        yield


@contextmanager
def failing_bots(home):
    with pytest.MonkeyPatch.context() as patch:
        for game in map(game_named, GAMES):
            patch.setattr(game, "bot_move", lambda *_: 1 / 0)
            patch.setattr(game, "stand_in_move", lambda *_: 1 / 0)
        yield


@pytest.mark.parametrize("fault", [locked_store, full_disk])
async def test_an_absent_players_move_is_tried_until_it_is_stored(home, fault, monkeypatch):
    hall, ann, bo = await gather(home)
    attempts, run = [], hall.database.run
    monkeypatch.setattr(
        hall.database, "run", lambda job, **how: attempts.append(job) or run(job, **how)
    )
    await both_bet(ann, bo)
    with fault(home):
        await ann.client.send(Leave())
        await until(lambda: "goes on by itself" in bo.notices)
        tried = len(attempts)
        await until(lambda: len(attempts) > tried + 1)
        assert bo.moves == []
    await until(lambda: bo.now.status is Status.MOVING)
    assert (bo.notices.count("goes on by itself"), bo.now.company.deadline > 0) == (1, True)
    await bo.move("stand")
    await (await sit(hall, name="Ann")).bet(10)


async def test_only_the_one_who_is_writing_waits_for_a_lock(home, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT", 60)
    hall, ann, bo = await gather(home)
    await both_bet(ann, bo)
    with locked_store(home):
        standing = asyncio.create_task(ann.client.send(MakeMove("stand")))
        await bo.client.send(Say("still here"))
        cy = await join(hall, "Bo", watch=True)
        assert (cy.now.company.chat[0].text, cy.archive.page()) == ("still here", [])
        assert (standing.done(), bo.moves) == (False, [])
    assert (await standing, bo.moves) == (None, ["stand"])


async def test_a_move_that_the_store_refused_does_not_run_the_clock_down(home):
    _, ann, bo = await gather(home)
    await both_bet(ann, bo)
    before = ann.now.company.deadline
    with full_disk(home):
        assert "Free some disk space" in await ann.refusal(MakeMove("stand"))
    assert (ann.now.company.deadline > before, ann.now.status) == (True, Status.MOVING)


async def test_a_deal_that_fails_takes_no_stake_and_asks_for_bets_again(home):
    me = await sit(open_hall(home))
    with full_disk(home):
        await me.bet(10)
    assert "Free some disk space" in me.notices
    assert (me.now.status, me.now.purse.balance) == (Status.BETTING, chips(1000))


@pytest.mark.parametrize("seed", range(4))
async def test_faults_at_random_moments_leave_every_hand_finished_and_paid(home, seed):
    rng, clocks = Random(seed), Clocks(0.02, 0.02, 0.03)
    hall = Hall(Database(home.database), rng=Random(seed), sharing=Sharing(clocks=clocks))
    tables = ["vegas-strip", "five-card", "doudizhu"]
    people = {f"P{n}": await host(hall, f"P{n}", tables[n % 3]) for n in range(3)}
    people |= {f"P{n}": await join(hall, f"P{n}", n % 3 + 1) for n in range(3, 7)}
    everyone = list(people.values())

    async def act(name):
        me = people[name]
        now = me.now
        if rng.random() < 0.03 or me.guest not in hall.guests:
            hall.exit(me.guest, dropped=rng.random() < 0.5)
            listed = list(hall.listings().values())
            number = rng.choice(listed).number if listed else None
            people[name] = await (join(hall, name, number) if number else host(hall, name))
            everyone.append(people[name])
        elif now.status is Status.MOVING:
            moves = now.view.legal_moves
            await me.client.send(MakeMove(rng.choice(moves() if callable(moves) else moves)))
        elif now.status is Status.BROKE:
            await me.client.send(StartAgain())
        elif now.status is Status.BETTING:
            await me.client.send(wager(now.purse.limits.min if isinstance(now.purse, Chips) else 0))

    async def play(turns):
        for _ in range(turns):
            names = rng.sample(sorted(people), 3)
            for result in await asyncio.gather(*map(act, names), return_exceptions=True):
                if result and not isinstance(result, CardhallError):
                    raise result
            await asyncio.sleep(0.001)

    for fault in rng.sample([locked_store, full_disk, failing_bots] * 3, 9):
        await play(rng.randrange(5, 15))
        with fault(home):
            await play(rng.randrange(2, 8))

    # Nobody does anything more, so only the tables' own clocks and bots can finish the hands.
    def unfinished():
        with closing(sqlite3.connect(home.database)) as store:
            held = "SELECT count(*) FROM bankrolls WHERE held_by IS NOT NULL"
            hands = "SELECT count(*) FROM tables WHERE unfinished IS NOT NULL"
            return store.execute(f"SELECT ({held}) + ({hands})").fetchone()[0]

    def waiting():
        here = [me for me in people.values() if me.guest in hall.guests]
        return any(me.now.in_play or me.now.status is Status.READY for me in here)

    await until(lambda: not (waiting() or unfinished()))
    for me in everyone:
        hall.exit(me.guest)
    await until(lambda: not hall.listings())
    await hall.at_rest()
    assert (unfinished(), audit(home.database) > 5) == (0, True)
    assert any("locked" in me.notices or "disk" in me.notices for me in everyone)
