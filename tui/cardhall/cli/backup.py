"""`cardhall backup` and `cardhall restore`: all that Cardhall keeps, in one file."""

import json
import os
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from cardhall.cli.hangup import ENDING_SIGNALS
from cardhall.core.errors import plain
from cardhall.plain.command_line import json_option, user_words
from cardhall.settings.folders import Home
from cardhall.store.backup.restorer import restore_backup
from cardhall.store.backup.writer import write_backup

file_argument = click.argument("file", type=click.Path(path_type=Path, readable=False))


@click.command()
@file_argument
@json_option
def backup(file: Path, as_json: bool) -> None:
    """Write your hands, settings, presets and more to FILE.

    It also holds your themes, and a server's players and host key. It is safe during play.
    """
    with _private_and_tidy():
        written = write_backup(Home.default(), file)
    words, manifest = user_words(), written.manifest
    for path in written.skipped:
        click.echo(plain(words("backup.skipped", path=path)), err=True)
    if as_json:
        fields = {"file": str(file), "created": manifest.created, "files": len(manifest.files)}
        skipped = list(map(str, written.skipped))
        click.echo(json.dumps(fields | {"bytes": written.size, "skipped": skipped}))
    else:
        click.echo(plain(words("backup.written", path=file, count=len(manifest.files))))


@click.command()
@file_argument
@json_option
def restore(file: Path, as_json: bool) -> None:
    """Put back what `cardhall backup` wrote to FILE.

    FILE may be the folder that it was unzipped to. It is checked first, and what it replaces is
    kept.
    """
    with _private_and_tidy():
        restored = restore_backup(Home.default(), file)
    words, manifest = user_words(), restored.manifest
    if as_json:
        fields = {"file": str(file), "created": manifest.created, "files": len(manifest.files)}
        click.echo(json.dumps(fields | {"kept": list(map(str, restored.kept))}))
        return
    click.echo(plain(words("backup.restored", count=len(manifest.files), time=manifest.created)))
    for path in restored.kept:
        click.echo(plain(words("backup.kept", path=path)))


@contextmanager
def _private_and_tidy() -> Iterator[None]:
    """All that is made is private, and a signal to stop cleans up as Ctrl+C does."""
    with ExitStack() as stack:
        stack.callback(os.umask, os.umask(0o077))
        for number in ENDING_SIGNALS:
            if (before := signal.getsignal(number)) != signal.SIG_IGN:
                signal.signal(number, signal.default_int_handler)
                stack.callback(signal.signal, number, before)
        yield
