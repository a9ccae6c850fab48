import logging
from contextlib import ExitStack, closing, nullcontext

import pytest

from cardhall.server.keys import GuestList
from tests.server.hosting import Inside


@pytest.fixture
def serve(tmp_path, caplog, monkeypatch):
    """Starts a server in this process. Anything that it logs as an error fails the test."""
    caplog.set_level(logging.INFO, "cardhall")
    # An app that starts or ends sets the process's streams, which `host` may just have borrowed.
    for name in ("redirect_stdout", "redirect_stderr"):
        monkeypatch.setattr(f"textual.app.{name}", nullcontext)
    with ExitStack() as stack:
        yield lambda *tops, **options: stack.enter_context(
            closing(Inside(tmp_path, *tops, **options))
        )
    assert [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []


@pytest.fixture
def private(serve, tmp_path):
    """A server whose list of keys, the file `keys`, is empty."""
    (tmp_path / "keys").touch()
    return serve(guests=GuestList.in_file(tmp_path / "keys"))
