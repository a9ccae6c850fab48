"""Drives a real process through a pseudo-terminal, and reads its screen with an emulator."""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import pyte

CARDHALL = [sys.executable, "-m", "cardhall"]
NO_PAUSES = "[pace]\ndeal_ms = 0\nresult_ms = 0\nrepeat_guard = false\n"
ENTER, ESCAPE, CTRL_C = "\r", "\x1b", "\x03"
UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"

_MODE = re.compile(rb"\x1b\[\?([\d;]+)([hl])")
# The alternate screen, the mouse, focus reports and bracketed paste; line wrap and the cursor.
_USUALLY_OFF = {1049, 1000, 1002, 1003, 1006, 1015, 1004, 2004}
_USUALLY_ON = {7, 25}
# pyte would print these: the kitty keyboard protocol, and questions about a mode.
_NOT_EMULATED = re.compile(rb"\x1b\[[<>]\d*u|\x1b\[\?\d+\$p")
# A session leader that opens a terminal makes it its controlling one.
_LAUNCH = 'exec "$@" <>"$0" >&0 2>&0'


def environment(home: Path, **variables: str) -> dict[str, str]:
    """A true-colour UTF-8 terminal, with nothing of the real user's within reach."""
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "CARDHALL_HOME": str(home),
        "TERM": "xterm-256color",
        "COLORTERM": "truecolor",
        "LANG": "C.UTF-8",
    } | variables


def _default_signals() -> None:
    """Tests that run in the background, or under nohup, would pass on ignored signals."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


class Terminal:
    """`with Terminal([*CARDHALL, "play"], environment(tmp_path)) as terminal:`"""

    def __init__(self, command, env, size=(80, 24), cwd=None):
        self.raw = b""
        """All that the process has written so far."""
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self._master, self._slave = os.openpty()
        self.resize(*size)
        self._settings = termios.tcgetattr(self._slave)
        self.process = subprocess.Popen(
            ["/bin/sh", "-c", _LAUNCH, os.ttyname(self._slave), *map(str, command)],
            env=env,
            cwd=cwd,
            start_new_session=True,
            preexec_fn=_default_signals,
        )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    @property
    def lines(self) -> list[str]:
        rows, columns = range(self.screen.lines), range(self.screen.columns)
        return ["".join(self.screen.buffer[y][x].data for x in columns) for y in rows]

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def restored(self) -> bool:
        """Whether every mode is as a shell expects to find it."""
        modes = {}
        for numbers, state in _MODE.findall(self.raw):
            modes |= dict.fromkeys(map(int, numbers.split(b";")), state == b"h")
        return (
            not any(modes.get(mode) for mode in _USUALLY_OFF)
            and all(modes.get(mode, True) for mode in _USUALLY_ON)
            and termios.tcgetattr(self._slave) == self._settings
        )

    def fileno(self) -> int:
        return self._master

    def send(self, keys: str | bytes) -> None:
        data = keys.encode() if isinstance(keys, str) else keys
        while data:
            self.read(0)
            if select.select([], [self._master], [], 0.05)[1]:
                data = data[os.write(self._master, data[:1024]) :]

    def click(self, text: str) -> None:
        """Click the first character of some text on the screen."""
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        place = f"\x1b[<0;{line.index(text) + 1};{y + 1}"
        self.send(f"{place}M{place}m")

    def resize(self, columns: int, rows: int) -> None:
        self.screen.resize(rows, columns)
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def read(self, seconds: float = 0.05) -> bytes:
        """Take in what has been written, waiting so long for the first of it."""
        data = b""
        while select.select([self._master], [], [], 0 if data else seconds)[0]:
            data += os.read(self._master, 65536)
        self.raw += data
        self._stream.feed(_NOT_EMULATED.sub(b"", data))
        return data

    def settle(self, quiet: float = 0.15) -> None:
        """Wait until nothing has been written for so many seconds."""
        self.wait_until(lambda: not self.read(quiet), what=f"{quiet} s without output")

    def wait_until(self, test, timeout: float = 20, what: str = "a condition"):
        """Gives what `test()` gave, once that is true. Fails with the screen if it never is."""
        deadline = time.monotonic() + timeout
        while not (result := test()):
            assert time.monotonic() < deadline, f"Waited in vain for {what}:\n{self.text}"
            self.read()
        return result

    def wait_for(self, *texts: str, timeout: float = 20) -> str:
        """Wait for any of the texts to be on the screen. Gives the one that is."""

        def shown():
            screen = self.text
            return next((text for text in texts if text in screen), None)

        return self.wait_until(shown, timeout, " or ".join(map(repr, texts)))

    def wait_for_exit(self, timeout: float = 20) -> int:
        self.wait_until(lambda: self.process.poll() is not None, timeout, "the process to end")
        self.read(0)
        return self.process.returncode

    def close(self) -> None:
        if self._master >= 0:
            self.process.kill()
            self.process.wait()
            os.close(self._master)
            os.close(self._slave)
            self._master = -1
