"""Limits, and that one player's trouble stays their own."""

import asyncio
import gc
import signal
import socket
import sqlite3
import time
import weakref
from contextlib import closing

import asyncssh
import pytest
from textual._styles_cache import StylesCache

from cardhall.core.budget import CpuBudget
from cardhall.server.guesses import network_of
from cardhall.server.limits import ConnectionLimits
from cardhall.server.metering import MeteredThreads, charged_to, metered_task
from cardhall.server.play import Play
from cardhall.server.scheduler import Scheduler
from cardhall.server.worker import driver
from cardhall.ui.screens.page import Page
from tests.server.hosting import eventually, join_table, open_table, press, sit_down
from tests.support import until
from tests.terminal import CTRL_C, DOWN, ENTER, LEFT, RIGHT, Terminal, environment

WIN = "T 9 K 9"


@pytest.mark.parametrize(
    ("limit", "answer"), [("connections", "hall is full"), ("per_address", "open already")]
)
def test_one_connection_too_many_is_told_why(serve, caplog, limit, answer):
    server = serve(**{limit: 1})
    with socket.create_connection(("127.0.0.1", server.port)):
        refused = server.run("ann", command="export")
        assert refused.returncode == 255 and answer in refused.stderr
    eventually(lambda: "did not log in" in caplog.text)
    assert server.run("ann", command="export").returncode == 0


def test_an_ipv6_network_counts_as_one_address():
    assert network_of("2001:db8::1") == network_of("2001:db8::2") != network_of("2001:db8:0:1::1")
    assert (
        network_of("::ffff:192.0.2.1") == network_of("192.0.2.1") != network_of("::ffff:192.0.2.2")
    )


def test_a_connection_that_starts_nothing_is_closed(serve, caplog):
    server = serve()
    with (
        socket.create_connection(("127.0.0.1", server.port), timeout=20) as silent,
        Terminal(server.ssh("ann", "-N"), environment(server.folder)) as ann,
    ):
        eventually(lambda: "logged in as" in caplog.text)
        server.skip(1)
        server.skip(ConnectionLimits.login)
        assert ann.wait_for_exit() == 255 and b"Nothing was started" in ann.raw
        assert b"Nothing was started" in silent.makefile("rb").read()


@pytest.mark.parametrize(("room", "answer"), [(1, "enter play"), (0, "hall is full")])
def test_a_friend_may_take_two_minutes_over_the_host_key(serve, room, answer):
    server = serve(connections=room)
    command = server.ssh("ann", "-oStrictHostKeyChecking=ask")
    with Terminal(command, environment(server.folder), (200, 24)) as ann:
        press(ann, "", "(yes/no", "", server.fingerprint)
        server.skip(125)
        press(ann, "yes" + ENTER, answer)
    assert server.fingerprint in server.host("invite").stdout


def test_an_idle_player_is_shown_out(serve):
    server = serve()
    with server.connect("ann") as ann:
        ann.wait_for("enter play")
        server.skip(ConnectionLimits.idle)
        assert ann.wait_for_exit() == 1
        assert ann.restored and b"You were away" in ann.raw


def test_a_client_that_has_frozen_is_dropped_and_keeps_its_seat(serve, caplog):
    server = serve()
    with server.connect("ann") as ann:
        open_table(ann)
        ann.process.send_signal(signal.SIGSTOP)
        server.skip_until(lambda: "not responding" in caplog.text)
        eventually(lambda: not server.hall.guests)
    with server.connect("ann") as ann:
        assert ann.wait_for("/ chat", "enter play") == "/ chat"


def test_a_fault_ends_one_game_and_shows_no_traceback(serve, monkeypatch, caplog):
    server = serve("T 8 9 K 7 9")
    monkeypatch.setattr(Page, "action_help", lambda page: {}["secret"])
    with server.connect("ann") as ann, server.connect("bob") as bob:
        open_table(ann)
        join_table(bob)
        ann.send(ENTER)
        press(bob, ENTER, "bob · hard 15")
        bob.send("?")
        assert bob.wait_for_exit() == 1
        assert bob.restored and b"Something went wrong" in bob.raw and b"secret" not in bob.raw
        with server.connect("bob") as again:
            again.wait_for("bob · hard 15")
            press(ann, "s", "▸ bob")
            press(again, "", "s Stand", "s", "Lose")
    assert "KeyError: 'secret'" in caplog.text
    caplog.clear()


def test_a_flood_and_a_huge_paste_play_nothing_and_stop_nobody(serve):
    server = serve(WIN, WIN)
    with server.connect("ann") as ann, server.connect("bob") as bob:
        sit_down(ann)
        sit_down(bob)
        bob.send("\x1b[200~" + "\rs" * 250_000 + "\x1b[201~")
        bob.send(b"\xff\xc3(\x1b[48;9999;9999;0;0t\x1b[99999999999u\x1b[1;2;3s")
        bob.send((LEFT + RIGHT) * 5000)
        press(ann, ENTER, "s Stand", "s", "Win +10")
        bob.send(CTRL_C)
        assert bob.wait_for_exit() == 0 and bob.restored
    assert "[[hand]]" not in server.run("bob", command="export").stdout


async def test_a_client_that_stops_reading_misses_frames_and_then_catches_up(serve, monkeypatch):
    monkeypatch.setattr("cardhall.server.ssh.channel.CONGESTED", 1024)
    visits, frames, receive = [], [], Play.receive

    def watched(play, message):
        receive(play, message)
        visits.append(play._terminal)
        frames.append(getattr(message, "text", ""))

    monkeypatch.setattr(Play, "receive", watched)
    async with serve().dial("ann") as connection, asyncio.timeout(20):
        game = await connection.create_process(term_type="xterm", encoding=None, window=1024)
        game.channel.pause_reading()
        await until(lambda: visits and visits[0].congested)
        unsent = visits[0]._channel.get_write_buffer_size()
        game.stdin.write(b"\r")
        await until(lambda: "Choose your bet" in "".join(frames))
        assert visits[0]._channel.get_write_buffer_size() == unsent
        game.channel.resume_reading()
        seen = b""
        while b"Choose your bet" not in seen:
            seen += await game.stdout.read(4096)


async def test_absurd_sizes_are_cut_down_and_endless_variables_are_refused(serve, caplog):
    server = serve(columns=100, rows=30)
    async with server.dial("ann") as connection, asyncio.timeout(20):
        size = 2**32 - 1, 2**32 - 1
        game = await connection.create_process(term_type="xterm-256color", term_size=size)
        await game.stdout.readuntil("100×30")
    async with server.dial("bob") as connection:
        with pytest.raises((asyncssh.Error, ConnectionError)):
            await connection.run("export", env={f"V{n}": "x" * 500 for n in range(200)}, check=True)
    assert "Too many environment variables" in caplog.text


def test_nothing_keeps_the_app_of_a_player_who_has_left(serve, monkeypatch):
    apps, start = weakref.WeakSet(), driver.RemoteApp.on_ready
    monkeypatch.setattr(driver.RemoteApp, "on_ready", lambda app: (apps.add(app), start(app)))
    server = serve("T 8 9 K 7 9")

    def remaining():
        # Textual keeps the last thousand widgets' borders in a cache, and so their apps.
        StylesCache.get_inner_outer.cache_clear()
        gc.collect()
        return len(apps)

    with server.connect("ann") as ann:
        with server.connect("bob") as bob:
            open_table(bob)
            join_table(ann)
            ann.send(ENTER)
            press(bob, ENTER, "s Stand", "s", "▸ ann")
            press(ann, "", "s Stand", "s", "Lose")
            assert len(apps) == 2
        eventually(lambda: remaining() == 1)
    eventually(lambda: remaining() == 0)


async def test_leaving_while_a_screen_is_opening_is_clean(serve):
    server = serve()
    idle = len(asyncio.all_tasks(server.loop))
    for seen in (b"", b"\x1b[?1049h", b"Vegas"):
        async with server.dial("ann") as connection:
            game = await connection.create_process(term_type="xterm", encoding=None)
            game.stdin.write(b"to")
            if seen:
                await asyncio.wait_for(game.stdout.readuntil(seen), 20)
        eventually(lambda: not server.hall.guests)
    eventually(lambda: len(asyncio.all_tasks(server.loop)) <= idle)


async def test_work_is_charged_to_whoever_started_it():
    async def busy():
        end = time.thread_time() + 0.05
        while time.thread_time() < end:
            pass

    async def parent():
        await asyncio.create_task(busy())

    asyncio.get_running_loop().set_task_factory(metered_task)
    greedy, thrifty = CpuBudget(0.001, burst=0.04), CpuBudget(0.001, burst=0.04)
    await asyncio.create_task(parent(), context=charged_to(greedy))
    await busy()
    assert greedy.wait > 0 == thrifty.wait


def test_work_on_a_thread_is_charged_too():
    budget = CpuBudget(1e-6, burst=0)
    with MeteredThreads(1) as threads:
        assert charged_to(budget).run(threads.submit, sum, range(10**5)).result()
    assert budget.wait > 0


async def test_a_key_overtakes_other_work_and_all_of_it_gets_done(monkeypatch):
    async def work(name, turns):
        for _ in range(turns):
            await asyncio.sleep(0)
        finished.append(name)

    monkeypatch.setattr("cardhall.server.scheduler.LONGEST_PAUSE", 60)
    asyncio.get_running_loop().set_task_factory(metered_task)
    scheduler, finished = Scheduler(), []
    animations, key = CpuBudget(1, 1), CpuBudget(1, 1)
    with scheduler.answering(key):
        others = [
            asyncio.create_task(work(n, 1), context=charged_to(animations, scheduler))
            for n in range(20)
        ]
        await asyncio.create_task(work("key", 9), context=charged_to(key, scheduler))
        others.pop().cancel()
    await asyncio.gather(*others)
    assert (finished[0], sorted(finished[1:])) == ("key", list(range(19)))


async def test_no_stream_of_keys_puts_other_work_off_for_ever():
    asyncio.get_running_loop().set_task_factory(metered_task)
    scheduler = Scheduler()
    with scheduler.answering(CpuBudget(1, 1)):
        context = charged_to(CpuBudget(1, 1), scheduler)
        other = asyncio.create_task(asyncio.sleep(0, "done"), context=context)
        assert await asyncio.wait_for(other, 20) == "done"


@pytest.mark.parametrize("button", [0, 32, 64], ids=["down", "drag", "wheel"])
def test_a_mouse_that_changes_nothing_holds_nobody_up(serve, monkeypatch, button):
    monkeypatch.setattr("cardhall.server.worker.full_screen.ANSWER_TIME", 600)
    server = serve(WIN)
    with server.connect("ann") as ann:
        sit_down(ann)
        ann.send(f"\x1b[<{button};1;1M")
        ann.settle()
        press(ann, ENTER, "s Stand")


def test_a_locked_store_holds_up_only_those_who_write(serve):
    server = serve(WIN)
    with server.connect("ann") as ann, server.connect("bob") as bob:
        sit_down(ann)
        bob.wait_for("enter play")
        with closing(sqlite3.connect(server.home / "cardhall.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            press(ann, ENTER, "Waiting to store")
            press(bob, DOWN, "▸ Dou Dizhu", "h", "enter replay")
            assert "Waiting to store" in ann.text
        press(ann, "", "s Stand", "s", "Win +10")


def test_one_key_in_two_windows_shows_the_same_chips(serve):
    server = serve("T K 7 Q", "T K 7 Q")
    with server.connect("ann") as first, server.connect("ann") as second:
        for window in (first, second):
            press(window, "", "enter play", "\x10", "Search", "play five", "Play Five Card")
            press(window, ENTER, "enter Deal")
        press(second, "100" + ENTER, "s Stand", "s", "Game over")
        assert first.wait_for("Game over")
