"""An export over SSH is complete, or fails and says so."""

import fcntl
import select
import signal
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest

from cardhall.formats.export import as_toml
from cardhall.settings.folders import Home
from cardhall.store.archive import Archive
from tests.server.hosting import Server, eventually
from tests.support import open_hall, preset, store_hands
from tests.terminal import environment


def with_hands(server):
    """Gives Ann more hands than a small pipe holds, and returns her whole export."""
    home, identity = Home.at(server.home), server.key("ann").get_fingerprint()
    store_hands(home, [], [10] * 150, preset(stakes__bankroll=100_000), identity)
    hall = open_hall(home)
    guest = hall.register(identity)
    whole = "".join(as_toml(Archive(hall.database, guest.person.id).stream()))
    hall.database.close()
    assert whole.count("[[hand]]") == 150
    return whole.encode()


@contextmanager
def unread(server, command):
    """A client whose output has begun, and is not being read."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, env=environment(server.folder), bufsize=0, **pipes) as client:
        try:
            fcntl.fcntl(client.stdout, fcntl.F_SETPIPE_SZ, 4096)
            assert select.select([client.stdout], [], [], 20)[0]
            yield client
        finally:
            client.kill()


def exporting(server, client):
    """OpenSSH takes in all of this export ahead of its reader, and Dropbear little of it."""
    if client == "dropbear":
        return server.dropbear("ann", "-W", 4096, command="export")
    return server.ssh("ann", command="export")


@pytest.mark.parametrize("client", ["openssh", "dropbear"])
def test_a_reader_that_pauses_and_answers_no_keepalive_gets_everything(serve, client):
    server = serve()
    whole = with_hands(server)
    with unread(server, exporting(server, client)) as reader:
        reader.send_signal(signal.SIGSTOP)
        for _ in range(30):
            server.skip(10)
        reader.send_signal(signal.SIGCONT)
        assert reader.communicate(timeout=20)[0] == whole and reader.returncode == 0


@pytest.mark.parametrize("client", ["openssh", "dropbear"])
def test_a_slow_reader_may_take_longer_than_the_idle_limit(serve, client):
    server = serve(idle=100)
    whole, received, taken = with_hands(server), b"", 0
    with unread(server, exporting(server, client)) as reader:
        while taken <= 100:
            received += reader.stdout.read(2048)
            server.skip(10)
            taken += 10
        assert received + reader.communicate(timeout=20)[0] == whole and reader.returncode == 0


@pytest.mark.parametrize("client", ["openssh", "dropbear"])
def test_a_reader_that_stays_away_gets_a_failure(serve, caplog, client):
    server = serve()
    whole = with_hands(server)
    with unread(server, exporting(server, client)) as reader:
        server.skip_until(lambda: "cut off: The export is not complete" in caplog.text, step=1800)
        output, errors = reader.communicate(timeout=20)
        assert reader.returncode != 0 and whole.startswith(output)
        assert client == "dropbear" or b"The export is not complete. You were away" in errors


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_server_that_stops_midway_gives_a_failure(tmp_path, ending):
    with Server(tmp_path, "--open") as server:
        with_hands(server)
        with unread(server, exporting(server, "openssh")) as reader:
            # By the time that another is complete, the first has been sent its exit status.
            server.run("ann", command="export")
            server.process.send_signal(ending)
            server.process.wait(20)
            assert reader.wait(20) != 0
            assert ending == signal.SIGKILL or b"not complete" in reader.stderr.read()


def test_an_export_that_waits_for_the_store_holds_up_nobody(serve, caplog):
    server = serve()
    assert server.run("ann", command="export").returncode == 0
    with closing(sqlite3.connect(server.home / "cardhall.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        command, variables = server.ssh("bob", command="export"), environment(server.folder)
        bob = subprocess.Popen(command, env=variables, stdout=subprocess.PIPE)
        eventually(lambda: 'logged in as "bob"' in caplog.text)
        assert server.run("ann", command="export").returncode == 0
    assert bob.communicate(timeout=20)[0].startswith(b"format") and bob.returncode == 0


def test_dropbear_fails_when_the_hall_is_full(serve):
    server = serve(connections=0)
    command = server.dropbear("ann", command="export")
    assert subprocess.run(command, env=environment(server.folder), input=b"", timeout=20).returncode


def test_a_byte_order_mark_can_be_asked_for(serve):
    server = serve()
    table = server.run("ann", command="export --format csv").stdout
    for command in ("export --format csv --bom", "export --bom --format=CSV"):
        assert server.run("ann", command=command).stdout == "\ufeff" + table
    assert table.startswith("id,") and server.run("ann", command="export --bom").returncode == 2
