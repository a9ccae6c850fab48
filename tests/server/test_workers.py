"""The server's processes, as `cardhall serve` starts them."""

import asyncio
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from cardhall.core.errors import CardhallError
from cardhall.server import processes, workers
from cardhall.server.processes import ProcessJobs
from tests.server.hosting import (
    Server,
    descendants,
    eventually,
    join_table,
    open_table,
    press,
    sit_down,
)
from tests.support import audit, until
from tests.terminal import CTRL_C, DOWN, ENTER, ESCAPE, environment


def is_running(pid):
    """One that has ended may wait for ever to be reaped, where no init does that."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_workers_death_loses_nothing_and_the_main_processs_leaves_nothing(tmp_path):
    with (
        Server(tmp_path, "--open") as server,
        server.connect("ann") as ann,
        server.connect("bob") as bob,
    ):
        open_table(ann, choose=DOWN)
        press(ann, "/", "\n Chat", "before" + ENTER, "ann: before", ENTER, "ann thinking")
        sit_down(bob)
        seen = ann.wait_until(lambda: "h Hint" in ann.text and ann.lines[-7:-3])
        os.kill(int(server.wait_for(r"as process (\d+)")[1]), signal.SIGKILL)
        server.wait_for(r"(?s)has died.*as process")
        for terminal in (ann, bob):
            terminal.screen.reset()
        ann.wait_for("ann: before")
        ann.wait_until(lambda: ann.lines[-7:-3] == seen)
        press(bob, "", "enter Deal", ENTER, "Round 1", ESCAPE, "enter play", "h", "History")
        eventually(lambda: len(descendants(server.process.pid)) >= 3)
        family = descendants(server.process.pid)
        server.process.kill()
        eventually(lambda: not any(map(is_running, family)))
    assert "Traceback" not in server.output
    audit(server.home / "cardhall.db")


def test_another_worker_starts_when_the_first_is_busy_and_shares_the_hall(serve, monkeypatch):
    monkeypatch.setattr(workers, "BUSY", 1)
    server = serve("T 8 9 K 7 9", workers=2)
    with server.connect("ann") as ann:
        open_table(ann)
        assert len(server.workers) == 1
        with server.connect("bob") as bob, server.connect("cy") as cy:
            join_table(bob)
            press(cy, "", "Vegas Strip, shared: ann, bob")
            assert len(server.workers) == 2


async def test_a_job_is_ended_at_its_limit_and_when_its_asker_has_gone(monkeypatch, tmp_path):
    monkeypatch.setattr(processes, "GRACE_SECONDS", 0)
    with closing(ProcessJobs()) as jobs:
        first = await jobs.run(1, os.getpid)
        started = tmp_path / "started"
        endless = partial(exec, f"open({str(started)!r}, 'w').close()\nwhile True: pass")
        asking = asyncio.create_task(jobs.run(1, endless))
        await until(started.exists)
        asking.cancel()
        assert await jobs.run(2, os.getpid) not in (first, os.getpid())
        monkeypatch.setattr(processes, "JOB_SECONDS", 0.01)
        with pytest.raises(CardhallError, match="too long"):
            await jobs.run(1, partial(time.sleep, 3600))


def test_a_guests_presets_are_checked_and_studied_in_a_job_process(tmp_path):
    text = 'name = "Padded"\nshoe.decks = 3\n' + "# padding\n" * 2000
    with Server(tmp_path, "--open") as server:
        put = server.ssh("ann", command="preset put padded")
        subprocess.run(
            put, input=text.encode(), env=environment(tmp_path), check=True, capture_output=True
        )
        with server.connect("ann") as ann:
            ann.wait_until(lambda: re.search(r"Padded.*\d\.\d+%", ann.text))
            press(ann, "r", "name", "\x7f" * 6 + "Roomy" + ENTER, "▸ Roomy", "e", "House edge")
            ann.wait_for("Change a rule")
            ann.send(CTRL_C)
            assert ann.wait_for_exit() == 0
    assert "Traceback" not in server.output
