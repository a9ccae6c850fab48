"""A file is followed however it is saved, and wherever it really is."""

import asyncio
import shutil
from contextlib import asynccontextmanager, suppress

import pytest

from cardhall.settings import watching
from tests.support import save, until


@asynccontextmanager
async def following(file, watched):
    """Gives a function that waits until a look has found this text in the file."""
    seen = []

    async def look():
        seen.append(file.read_text() if file.exists() else None)

    task = asyncio.create_task(watching.follow(lambda: [watched], look))
    try:
        await until(lambda: seen)
        yield lambda text: until(lambda: seen[-1] == text)
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(watching, "SAVING_MS", 30)


@pytest.mark.parametrize("whole_folder", [False, True])
async def test_a_file_is_made_replaced_removed_and_linked(tmp_path, whole_folder):
    file = tmp_path / "not" / "yet" / "mine.toml"
    async with following(file, file.parent if whole_folder else file) as sees:
        save(file, "made")
        await sees("made")
        save(tmp_path / "new", "replaced").replace(file)
        await sees("replaced")
        shutil.rmtree(tmp_path / "not")
        await sees(None)
        file.parent.mkdir(parents=True)
        file.symlink_to(real := save(tmp_path / "dotfiles" / "real.toml", "linked"))
        await sees("linked")
        save(tmp_path / "new", "through the link").replace(real)
        await sees("through the link")


async def test_a_system_with_no_watch_to_spare_still_follows(tmp_path, monkeypatch):
    def refuse(*arguments):
        raise OSError("Too many open files")

    monkeypatch.setattr("watchfiles.main.RustNotify", refuse)
    monkeypatch.setattr(watching, "RETRY_SECONDS", 0.01)
    async with following(file := tmp_path / "mine.toml", file) as sees:
        save(file, "made")
        await sees("made")
