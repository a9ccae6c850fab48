"""`cardhall serve` under load from a second process: latency, memory and bytes. Linux only.

    python -m tests.benchmarks.ssh [--seconds N] [--checkout FOLDER] [PART ...]

The parts are alone, doors, shared, matches, lockstep, flood, history, locked, preset, worker, bytes
and most. With none named, all but the last run. `--checkout` serves from another commit's files.
"""

import argparse
import asyncio
import os
import random
import re
import signal
import sqlite3
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from functools import partial
from pathlib import Path
from statistics import mean, median, quantiles

import asyncssh

from cardhall.hall import presence
from cardhall.settings.folders import Home
from cardhall.store.archive import player_id
from cardhall.store.database import Database
from tests.benchmarks.history import fill
from tests.server.hosting import UNPACED, Server, descendants, dial, new_key
from tests.server.web.page import Page
from tests.terminal import CARDHALL

BEAT = 2.0
READING_TIME = 1.1
TARGET_MS, BYSTANDER_MS = 100, 50
UNREVIEWED, READERS = 200_000, 8
SEATS = 7
BUTTONS = -2
SERVER = list(CARDHALL)
END_OF_FRAME = b"\x1b[?2026l"
_MOVE = re.compile(r"\x1b\[(\d+);(\d+)H")
_OTHER = re.compile(r"\x1b\[[0-?]*[@-GI-~]|\x1b\][^\a]*\a")


class Player(asyncssh.SSHClientSession):
    """Keeps only the text of an 80×24 screen. A full emulator would be slower than the server."""

    def __init__(self):
        self.rows = [" " * 80] * 24
        self.received = 0
        self.changed = asyncio.Event()
        self._unread = b""
        self._buttons_since = 0.0

    def connection_made(self, chan):
        self.channel = chan

    def data_received(self, data, datatype):
        self.received += len(data)
        frames, _, self._unread = (self._unread + data).rpartition(END_OF_FRAME)
        before = list(self.rows)
        pieces = _MOVE.split(_OTHER.sub("", frames.decode()))
        for row, column, text in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            y, x = int(row) - 1, int(column) - 1
            self.rows[y] = self.rows[y][:x] + text + self.rows[y][x + len(text) :]
        if self.rows[BUTTONS] != before[BUTTONS]:
            self._buttons_since = time.monotonic()
        if self.rows != before:
            self.changed.set()

    async def until(self, test):
        async with asyncio.timeout(120):
            while not test():
                self.changed.clear()
                await self.changed.wait()

    async def press(self, keys, then):
        self.channel.write(keys.encode())
        await self.until(lambda: any(then in row for row in self.rows))

    async def arrive(self):
        """At the blackjack tables. A newcomer starts among the friends."""
        await self.press("", "q quit")
        await self.press("" if "enter play" in self.rows[-1] else "\x1b[D\x1b[D", "enter play")

    def move(self):
        """The key that this player would press now, if a button offers one."""
        buttons = self.rows[BUTTONS]
        if "s Stand" in buttons:
            low = any(re.search(r" · hard (\d|1[01])\b", row) for row in self.rows[10:])
            return "h" if low and "h Hit" in buttons else "s"
        return "n" if " n " in buttons else "\r" if "enter " in buttons else None

    async def play(self, seconds, waits, shared, spread=BEAT - READING_TIME):
        """At a shared table others change the cloth too, so only the buttons are watched.

        Without a `spread` in the time to read new buttons, a whole table presses at one instant.
        """
        end = time.monotonic() + seconds
        beat = time.monotonic() + random.uniform(0, BEAT)
        while beat < end:
            await asyncio.sleep(beat - time.monotonic())
            await self.until(self.move)
            if (early := self._buttons_since + READING_TIME - time.monotonic()) > 0:
                await asyncio.sleep(early + random.uniform(0, spread))
                continue
            key = self.move()
            part = slice(BUTTONS, None) if shared and key != "h" else slice(None)
            before, start = self.rows[part], time.monotonic()
            self.channel.write(key.encode())
            try:
                await self.until(lambda: self.rows[part] != before)  # noqa: B023 (awaited at once)
            finally:
                waits.append(1000 * (time.monotonic() - start))
            beat = max(beat + BEAT, start + BEAT / 2)

    async def browse(self, seconds, waits, shared):
        """Move the lobby's cursor, which needs no write."""
        for number in range(int(4 * seconds / BEAT)):
            await asyncio.sleep(random.uniform(0.1, 0.4) * BEAT)
            before, start = list(self.rows), time.monotonic()
            self.channel.write(b"\x1b[A" if number % 2 else b"\x1b[B")
            await self.until(lambda: self.rows != before)  # noqa: B023 (awaited at once)
            waits.append(1000 * (time.monotonic() - start))


class WebChannel:
    """Joins a `Player` to the web door."""

    def __init__(self, page, player):
        self._page, self._player, self._tasks = page, player, set()
        player.connection_made(self)
        self._reading = asyncio.create_task(self._read())

    async def _read(self):
        async for message in self._page.socket:
            if isinstance(message.data, bytes):
                self._player.data_received(message.data, None)

    def write(self, keys):
        self._tasks.add(task := asyncio.create_task(self._page.socket.send_bytes(keys)))
        task.add_done_callback(self._tasks.discard)


class Hall:
    def __init__(self, server):
        self.server = server
        self.connections = []

    async def connect(self, settings="", key=None):
        """With no settings, cards are dealt one by one at the usual pace."""
        key = key or new_key(self.server.home, settings)
        connection = await dial(self.server.port, f"player{len(self.connections)}", key)
        self.connections.append(connection)
        _, player = await connection.create_session(
            Player,
            term_type="xterm-256color",
            term_size=(80, 24),
            env={"COLORTERM": "truecolor"},
            encoding=None,
        )
        await player.arrive()
        return player

    async def sit_alone(self, settings=""):
        player = await self.connect(settings)
        await player.press("\r", "enter Deal")
        return player

    async def sit_by_web(self, page):
        code, player = self.server.invite(f"web{random.getrandbits(32)}"), Player()
        WebChannel(await page.join(code), player)
        await player.arrive()
        await player.press("\r", "enter Deal")
        return player

    async def sit_together(self, number, match=False):
        player, seated = await self.connect(), "Standings" if match else "enter Deal"
        await player.press("t", "o open")
        if number % SEATS:
            await player.press("\x1b[F\r", "Time for a turn")
            await player.press("\r", seated)
        else:
            await player.press("o", "Atlantic City")
            await player.press("\r", "veryone")
            await player.press("\x1b[B\x1b[D" * match + "\r", seated)
            # The next to arrive is told of the new table only then.
            await asyncio.sleep(presence.INTERVAL)
        return player

    async def empty(self):
        for connection in self.connections:
            connection.close()
            await connection.wait_closed()
        self.connections.clear()
        await asyncio.sleep(6)

    @property
    def processes(self):
        return [self.server.process.pid, *descendants(self.server.process.pid)]

    @property
    def megabytes(self):
        """Of all the server's processes, with each shared page counted once."""
        maps = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in self.processes)
        return sum(int(re.search(r"Pss: +(\d+)", text)[1]) for text in maps) / 1000

    @property
    def processor_seconds(self):
        stats = {pid: Path(f"/proc/{pid}/stat").read_text() for pid in self.processes}
        ticks = {pid: stat.rpartition(")")[2].split()[11:13] for pid, stat in stats.items()}
        return {pid: sum(map(int, two)) / os.sysconf("SC_CLK_TCK") for pid, two in ticks.items()}

    async def measure(
        self, label, players, seconds, *, shared=False, target=TARGET_MS, act=Player.play
    ):
        waits = []
        used, start = self.processor_seconds, time.monotonic()
        games = [asyncio.create_task(act(p, seconds, waits, shared)) for p in players]
        done, waiting = await asyncio.wait(games, timeout=seconds + 1)
        for game in done:
            game.result()
        for game in waiting:
            game.cancel()
        await asyncio.gather(*waiting, return_exceptions=True)
        spent = {pid: now - used.get(pid, 0) for pid, now in self.processor_seconds.items()}
        busy = sum(spent.values()) / (time.monotonic() - start)
        main = 1000 * spent[self.server.process.pid] / len(waits)
        slow = quantiles(waits, n=20)[-1]
        print(
            f"{label}: {len(waits)} moves; median {median(waits):.0f} ms, 95th percentile"
            f" {slow:.0f} ms (target {target}), worst {max(waits):.0f} ms;"
            f" server at {busy:.0%} of a core, and its main process {main:.1f} ms a move;"
            f" load average {os.getloadavg()[0]:.1f}",
            flush=True,
        )
        return slow, len(waits) * BEAT / seconds / len(players)


@asynccontextmanager
async def warm_hall(*options) -> AsyncIterator[Hall]:
    """One player has come and gone, so imports and the lobby's house edges are paid for."""
    limits = "--max-connections", 1000, "--max-per-address", 1000
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), "--open", *limits, *options, command=SERVER) as server,
    ):
        hall = Hall(server)
        first = await hall.connect()
        await asyncio.sleep(4)
        await first.press("\r", "enter Deal")
        await first.play(3 * BEAT, [], False)
        await hall.empty()
        yield hall
        assert "Traceback" not in server.output, server.output


async def alone(seconds):
    async with warm_hall() as hall:
        before = hall.megabytes
        for count in (1, 10, 100):
            players = [await hall.sit_alone() for _ in range(count)]
            await hall.measure(f"{count} at their own tables", players, seconds)
            full = hall.megabytes
            await hall.empty()
            print(
                f"  memory: {before:.0f} MB empty, {full:.0f} MB full:"
                f" {(full - before) / count:.1f} MB each (target 3);"
                f" {hall.megabytes:.0f} MB after they left"
            )


async def doors(seconds):
    async with warm_hall("--web", 0) as hall, AsyncExitStack() as pages:

        async def sit():
            return await hall.sit_by_web(await pages.enter_async_context(Page(hall.server.url)))

        by_ssh, by_web = [await hall.sit_alone()], [await sit()]
        await hall.measure("1 by SSH", by_ssh, seconds)
        await hall.measure("1 by the web", by_web, seconds)
        for _ in range(49):
            by_ssh.append(await hall.sit_alone())
            by_web.append(await sit())
        await hall.measure("50 by SSH and 50 by the web", by_ssh + by_web, seconds)


async def shared(seconds):
    async with warm_hall() as hall:
        players = [await hall.sit_together(number) for number in range(100)]
        await hall.measure(f"100 at tables of {SEATS}", players, seconds, shared=True)


async def matches(seconds, label="in matches", act=Player.play):
    async with warm_hall() as hall:
        players = [await hall.sit_together(number, match=True) for number in range(100)]
        await hall.measure(f"100 {label} of {SEATS}", players, seconds, shared=True, act=act)
        assert all(any("Hand " in row for row in player.rows) for player in players)


async def flood(seconds):
    async def pester(channel):
        while True:
            channel.write(b"?" * 4096)
            channel.change_terminal_size(random.randint(40, 80), 24)
            await asyncio.sleep(0.01)

    async with warm_hall() as hall:
        players = [await hall.sit_alone() for _ in range(10)]
        pest = asyncio.create_task(pester((await hall.sit_alone()).channel))
        await hall.measure(
            "10 beside a flood of keys and resizes", players, seconds, target=BYSTANDER_MS
        )
        pest.cancel()


async def history(seconds):
    """Each reader has the same 2,000 real hands a hundred times over, none of them reviewed."""
    async with warm_hall() as hall:
        home = hall.server.home
        keys = [new_key(home, "") for _ in range(READERS)]
        await fill(home, 2000, "source")
        with closing(Database(Home.at(home).database)) as store:
            source, *readers = (
                player_id(store, who) for who in ("source", *(k.get_fingerprint() for k in keys))
            )
            rest = "seat, time, preset, game, bet, net, balance, special, moves, summary, seen_from"
            for reader in readers * (UNREVIEWED // 2000):
                with store.writing() as connection:
                    connection.execute(
                        f"INSERT INTO results (hand, player, {rest})"
                        f" SELECT hand, ?, {rest} FROM results WHERE player = ?",
                        [reader, source],
                    )
        players = [await hall.sit_alone() for _ in range(10)]
        for reader in [await hall.connect(key=key) for key in keys]:
            await reader.press("h", "enter replay")
        label = f"10 beside {READERS} with History open over {UNREVIEWED:,} hands each"
        await hall.measure(label, players, seconds, target=BYSTANDER_MS)
        assert any(f"{UNREVIEWED:,}" in row for row in reader.rows), reader.rows


async def locked(seconds):
    async def keep_dealing(player):
        while True:
            await asyncio.sleep(random.uniform(0.5, 1.5) * BEAT)
            player.channel.write(b"\r")

    async with warm_hall() as hall:
        writers = [await hall.sit_alone() for _ in range(10)]
        players = [await hall.connect() for _ in range(10)]
        with closing(sqlite3.connect(Home.at(hall.server.home).database)) as other:
            other.execute("BEGIN IMMEDIATE")
            dealing = [asyncio.create_task(keep_dealing(writer)) for writer in writers]
            label = "10 in the lobby, beside 10 who deal into a locked store"
            await hall.measure(label, players, seconds, target=BYSTANDER_MS, act=Player.browse)
            for task in dealing:
                task.cancel()


async def worst_preset(seconds):
    """Sound, and as slow to check as any that fits the limit."""
    text = "".join(f"[side_bets.b{number}]\nlines=[]\n" for number in range(2300))

    async def upload(key):
        while True:
            async with dial(hall.server.port, "pest", key) as connection:
                await connection.run("preset put worst", input=text, check=True)

    async def browse(key):
        while True:
            async with dial(hall.server.port, "pest", key) as connection:
                _, pest = await connection.create_session(Player, term_type="xterm", encoding=None)
                await pest.arrive()
                await pest.press("\x1b[He", "Edit: worst")

    async def log_in():
        while True:
            await asyncio.sleep(BEAT)
            start = time.monotonic()
            await hall.connect()
            logins.append(time.monotonic() - start)
            hall.connections.pop().close()

    async with warm_hall() as hall:
        players, key = [await hall.sit_alone() for _ in range(10)], new_key(hall.server.home, "")
        for act in (upload, browse):
            logins = []
            tasks = [*map(asyncio.create_task, (log_in(), *(act(key) for _ in range(20))))]
            label = f"10 beside 20 who {act.__name__} the worst preset"
            await hall.measure(label, players, seconds, target=BYSTANDER_MS)
            assert all(task.cancel() for task in tasks), tasks
            print(f"  {len(logins)} logins, to the lobby: worst {max(logins):.2f} s (target 1)")


async def killed_worker(seconds):
    async with warm_hall() as hall:
        players = [await hall.sit_alone(UNPACED) for _ in range(10)]
        for player in players:
            while "s Stand" not in player.rows[BUTTONS]:
                before = list(player.rows)
                player.channel.write(player.move().encode())
                await player.until(lambda: player.rows != before and player.move())  # noqa: B023
        await asyncio.sleep(1)
        felts = [[row[:56] for row in player.rows[2:]] for player in players]
        for player in players:
            player.rows = [" " * 80] * 24
        start = time.monotonic()
        os.kill(int(hall.server.wait_for(r"as process (\d+)")[1]), signal.SIGKILL)
        for player, felt in zip(players, felts, strict=True):
            await player.until(lambda: [row[:56] for row in player.rows[2:]] == felt)  # noqa: B023
        print(f"10 in mid-hand have the same felt {time.monotonic() - start:.1f} s after the kill")


async def round_bytes(seconds):
    async with warm_hall() as hall:
        player, sizes = await hall.sit_alone(UNPACED), []
        while len(sizes) < 100:
            before = player.received
            while key := player.move():
                player.channel.write(key.encode())
                await asyncio.sleep(0.15)
                if player.move() == "\r":
                    break
            sizes.append((player.received - before) / 1000)
        print(f"100 rounds: mean {mean(sizes):.1f} KB, most {max(sizes):.1f} KB (target 30)")


async def most(seconds):
    async with warm_hall() as hall:
        players, slow, pace = [await hall.sit_alone() for _ in range(100)], 0, 1
        while slow < TARGET_MS and pace > 0.5:
            players += [await hall.sit_alone() for _ in range(25)]
            slow, pace = await hall.measure(f"{len(players)} at their own tables", players, seconds)
            print(f"  {pace:.0%} of a move every {BEAT:.0f} s: dealing slows on a busy server")


PARTS = {
    "alone": alone,
    "doors": doors,
    "shared": shared,
    "matches": matches,
    "lockstep": partial(matches, label="in step in matches", act=partial(Player.play, spread=0)),
    "flood": flood,
    "history": history,
    "locked": locked,
    "preset": worst_preset,
    "worker": killed_worker,
    "bytes": round_bytes,
    "most": most,
}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("parts", nargs="*", default=list(PARTS)[:-1])
    parser.add_argument("--checkout", type=Path)
    options = parser.parse_args()
    if options.checkout:
        SERVER[:0] = "env", f"PYTHONPATH={options.checkout.resolve() / 'tui'}"
    for part in options.parts:
        asyncio.run(PARTS[part](options.seconds))


if __name__ == "__main__":
    main()
