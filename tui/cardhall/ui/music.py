"""Background music: the user's own file, played over and over by a program on their machine."""

import asyncio
import ctypes
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from cardhall.errors import CardhallError
from cardhall.language import Phrase

PLAYERS = {
    "mpv": ["--no-video", "--really-quiet", "--no-terminal"],
    "ffplay": ["-nodisp", "-autoexit", "-loglevel", "quiet"],
    "afplay": [],
    "paplay": [],
}
_PR_SET_PDEATHSIG = 1


async def play_music(file: Path) -> None:
    """Plays until it is cancelled. Raises `CardhallError` if the file cannot be played."""
    if not os.path.isfile(file):  # noqa: PTH113 (this one never raises)
        raise CardhallError(Phrase("app.no_music_file", path=file))
    player = next((name for name in PLAYERS if shutil.which(name)), None)
    if player is None:
        raise CardhallError(Phrase("app.no_music_player", players=", ".join(PLAYERS)))
    failed = CardhallError(Phrase("app.music_failed", player=player, path=file))
    while True:
        started = time.monotonic()
        try:
            process = _start([player, *PLAYERS[player], str(file.absolute())])
        except OSError:
            raise failed from None
        try:
            while process.poll() is None:
                await asyncio.sleep(0.25)
        finally:
            process.kill()
            process.wait()
        if process.returncode:
            raise failed
        await asyncio.sleep(max(started + 1 - time.monotonic(), 0))


def _start(command: list[str]) -> subprocess.Popen[bytes]:
    die_with_us = None
    if sys.platform == "linux":
        # Even `kill -9` then stops the music. Elsewhere it would play to the end of the file.
        with suppress(OSError, AttributeError):
            die_with_us = partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, int(signal.SIGKILL))
    quiet = subprocess.DEVNULL
    return subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, preexec_fn=die_with_us
    )
