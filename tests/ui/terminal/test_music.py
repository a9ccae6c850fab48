"""A player that cannot play the file is not started again and again."""

import asyncio

import pytest

from cardhall.core.errors import CardhallError
from cardhall.ui import music
from tests.server.hosting import UNPACED


@pytest.fixture
def ffplay(tmp_path, monkeypatch):
    """Installs a script as the only player. It adds a line to the song each time that it runs."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(script):
        player, song = tmp_path / "ffplay", tmp_path / "song.ogg"
        player.write_text(f"#!/bin/sh\necho >> {song}\n{script}\n")
        player.chmod(0o755)
        song.touch()
        return song

    return install


@pytest.mark.parametrize(
    ("script", "shortest"),
    [("exit 0", 60), ("exit 1", 0), ("kill -9 $$", 0), ("echo Invalid data >&2", 0)],
)
async def test_a_player_that_fails_runs_once(ffplay, monkeypatch, script, shortest):
    monkeypatch.setattr(music, "SHORTEST", shortest)
    song = ffplay(script)
    with pytest.raises(CardhallError, match="ffplay could not play"):
        await music.play_music(song)
    assert song.read_text() == "\n"


async def test_a_file_that_was_played_is_played_again(ffplay, monkeypatch):
    monkeypatch.setattr(music, "SHORTEST", 0)
    song = ffplay("exit 0")
    playing = asyncio.create_task(music.play_music(song))
    while len(song.read_text()) < 2 and not playing.done():
        await asyncio.sleep(0.02)
    assert playing.cancel()


def test_the_player_at_the_table_is_told(ffplay, start, home):
    song = ffplay("exit 0")
    home.settings.write_text(f'{UNPACED}[sound]\nmusic = "{song}"')
    with start("play") as terminal:
        assert terminal.wait_for("could not play")
