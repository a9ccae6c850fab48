"""What the benchmarks of whole processes share."""

import os
import select
import time
from pathlib import Path

from tests.terminal import Terminal


def report(what, figure, target=""):
    print(f"{what:58} {figure:>24}   {target}", flush=True)


def megabytes(terminal: Terminal, field="VmRSS"):
    status = Path(f"/proc/{terminal.process.pid}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) / 1024


def cpu_seconds(terminal: Terminal):
    fields = Path(f"/proc/{terminal.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def drain(terminal: Terminal, quiet):
    """The bytes written until it is quiet, and when the last came. No emulator slows this."""
    data, last = b"", time.perf_counter()
    while select.select([terminal.fileno()], [], [], quiet)[0]:
        data += os.read(terminal.fileno(), 65536)
        last = time.perf_counter()
    return data, last


def wait_for(terminal: Terminal, *words):
    """The bytes written up to any of the words."""
    data = b""
    while not any(word.encode() in data for word in words):
        assert select.select([terminal.fileno()], [], [], 60)[0], f"{words} never came"
        data += os.read(terminal.fileno(), 65536)
    return data
