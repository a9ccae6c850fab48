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
from tempfile import TemporaryFile
from typing import IO

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase

PLAYERS = {
    "mpv": ["--no-video", "--really-quiet", "--no-terminal"],
    "ffplay": ["-nodisp", "-autoexit", "-loglevel", "error"],
    "afplay": [],
    "paplay": [],
}
# A player that ends within so many seconds has played nothing.
SHORTEST, SHORTEST_WITH_ERRORS = 1.0, 5.0
_PR_SET_PDEATHSIG = 1


async def play_music(file: Path) -> None:
    """Plays until it is cancelled. Raises `CardhallError` if the file cannot be played."""
    if not os.path.isfile(file):  # noqa: PTH113 (this one never raises)
        raise CardhallError(Phrase("app.no_music_file", path=file))
    player = next((name for name in PLAYERS if shutil.which(name)), None)
    if player is None:
        raise CardhallError(Phrase("app.no_music_player", players=", ".join(PLAYERS)))
    with suppress(OSError):
        while await _play_once([player, *PLAYERS[player], str(file.absolute())]):
            pass
    raise CardhallError(Phrase("app.music_failed", player=player, path=file))


async def _play_once(command: list[str]) -> bool:
    """Whether the file was played. The status alone does not say: ffplay's is always 0."""
    started = time.monotonic()
    with TemporaryFile() as errors:
        process = _start(command, errors)
        try:
            while process.poll() is None:
                await asyncio.sleep(0.25)
        finally:
            process.kill()
            process.wait()
        shortest = SHORTEST_WITH_ERRORS if os.fstat(errors.fileno()).st_size else SHORTEST
    return process.returncode == 0 and time.monotonic() - started >= shortest


def _start(command: list[str], errors: IO[bytes]) -> subprocess.Popen[bytes]:
    die_with_us = None
    if sys.platform == "linux":
        # Even `kill -9` then stops the music. Elsewhere it would play to the end of the file.
        with suppress(OSError, AttributeError):
            die_with_us = partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, int(signal.SIGKILL))
    quiet = subprocess.DEVNULL
    return subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=errors, preexec_fn=die_with_us
    )
