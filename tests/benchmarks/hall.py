"""The hall under load: `python -m tests.benchmarks.hall [PLAYERS [SECONDS [SEATS]]]`.

This process is the hall, on a database on disk. The players are in other processes, each a
`HallClient` on a socket of its own. Each sends a bet or a move every 2 s, when it has one to make.
"""

import asyncio
import gc
import multiprocessing
import random
import resource
import socket
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from cardhall.core.game import Spot
from cardhall.hall.connection import Connection
from cardhall.hall.hall import Hall, Sharing
from cardhall.protocol import messages as to
from cardhall.protocol import wire
from cardhall.protocol.client import HallClient
from cardhall.protocol.commands import MakeMove, PlaceWager, StartAgain
from cardhall.protocol.options import TableOptions
from cardhall.protocol.snapshots import Status
from cardhall.server.tuning import tuned_for_many
from cardhall.settings.presets import Presets
from cardhall.store.database import Database
from tests.benchmarks.measuring import report

PACE = 2.0
PROCESSES = 2
WARM_UP = 3.0


async def connect(path):
    first = asyncio.get_running_loop().create_future()
    link = wire.Link(lambda data: welcomed(wire.decode_event(data)))

    def welcomed(welcome):
        client = HallClient(welcome, lambda asked: link.send(wire.encode(asked)))
        link.receive = lambda data: client.receive(wire.decode_event(data))
        first.set_result(client)

    await asyncio.get_running_loop().create_unix_connection(lambda: link, path)
    return await first


async def sit_down(path, size):
    preset = Presets().load("vegas-strip").without_files()
    host, *others = [await connect(path) for _ in range(size)]
    if not others:
        return [await host.go_to(to.Sit(preset))]
    table = await host.go_to(to.OpenTable(preset, TableOptions(coded=True)))
    code = table.receive()[-1].company.code
    number = (await host.ask(to.FindTable(code))).number
    return [table, *[await other.go_to(to.Join(number, False, code)) for other in others]]


def command_for(now):
    if now.status is Status.BETTING:
        return PlaceWager((Spot(now.purse.limits.min),))
    if now.status is Status.MOVING:
        legal = now.view.legal_moves
        return MakeMove(random.choice([m for m in ("hit", "stand", "decline") if m in legal]))
    return StartAgain() if now.status is Status.BROKE else None


async def play(table, times):
    """Notes when each command was sent, and how long its snapshot took to come."""
    now = None
    await asyncio.sleep(random.uniform(0, PACE))
    while True:
        while news := table.receive():
            now = news[-1]
        if now is None or (command := command_for(now)) is None:
            await table.changed()
            continue
        sent = time.monotonic()
        assert (refusal := await table.send(command)) is None, refusal
        times.append((sent, time.monotonic() - sent))
        await asyncio.sleep(sent + PACE - time.monotonic())


def players(path, tables, size, seconds, barrier):
    async def run():
        seats = [seat for _ in range(tables) for seat in await sit_down(path, size)]
        gc.disable()  # A pause of the players' own is none of the hall's.
        await asyncio.to_thread(barrier.wait)
        times = []
        tasks = [asyncio.create_task(play(seat, times)) for seat in seats]
        failed, _ = await asyncio.wait(tasks, timeout=WARM_UP + seconds + 1)
        for task in failed:
            task.result()
        return times

    return asyncio.run(run())


async def measure(folder, count, size, seconds):
    loop, path, sent = asyncio.get_running_loop(), str(folder / "socket"), [0]

    def arrive():
        number = len(hall.guests)
        connection = Connection(hall, hall.register(f"key {number}", f"Player {number}"))
        link = wire.Link(lambda data: connection.receive(wire.decode_asked(data)))

        def send(event):
            link.send(data := wire.encode(event))
            sent[0] += len(data)

        send(connection.welcome(send))
        return link

    context, tables = multiprocessing.get_context("spawn"), -(-count // size // PROCESSES)
    with (
        closing(Database(folder / "cardhall.db")) as database,
        context.Manager() as manager,
        ProcessPoolExecutor(PROCESSES, context) as pool,
    ):
        hall, barrier = (
            Hall(database, sharing=Sharing(tables=count)),
            manager.Barrier(PROCESSES + 1),
        )
        server = await loop.create_unix_server(arrive, path, backlog=socket.SOMAXCONN)
        work = players, path, tables, size, seconds, barrier
        results = asyncio.gather(*(loop.run_in_executor(pool, *work) for _ in range(PROCESSES)))
        await asyncio.to_thread(barrier.wait, 300)
        with tuned_for_many(hall.guests):
            await asyncio.sleep(WARM_UP)
            start, processor, sent[0] = time.monotonic(), time.process_time(), 0
            await asyncio.sleep(seconds)
            end, processor, volume = time.monotonic(), time.process_time() - processor, sent[0]
        waits = [wait for times in await results for at, wait in times if start <= at < end]
        server.close()
        await hall.close()
    who, moves = f"{len(hall.guests):,} players, {size} at a table", len(waits)
    report(f"{who}: moves a second", f"{moves / (end - start):.0f}")
    report(f"{who}: processor for a move", f"{processor / moves * 1000:.2f} ms", "under 2 ms")
    report(f"{who}: sent for a move", f"{volume / moves / 1000:.1f} KB")
    slow = statistics.quantiles(waits, n=20)[-1]
    report(f"{who}: command to snapshot, 95%", f"{slow * 1000:.0f} ms")


def main(count=1000, seconds=20, *sizes):
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 4 * count + 256), most))
    for size in sizes or (1, 7):
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(measure(Path(folder), count, size, seconds))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
