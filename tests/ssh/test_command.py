"""`cardhall serve` as a process: what it says, how it stops, and what survives."""

import re
import signal
import socket
import subprocess

import pytest

from tests.ssh.hosting import Server, open_table, press
from tests.support import audit
from tests.terminal import ENTER


def stake_a_hand(terminal):
    """The shoe is not stacked, so a hand may be over at once. Gives the number that were."""
    for finished in range(50):
        press(terminal, ENTER, f"Round {finished + 1}")
        terminal.settle()
        if terminal.wait_for("Stand", "Decline", "enter Deal") != "enter Deal":
            return finished
    raise AssertionError("No hand called for a decision.")


def test_after_a_kill_or_a_stop_an_unfinished_shared_hand_is_refunded(tmp_path):
    finished = 0
    with Server(tmp_path, "--open") as server:
        fingerprint = re.search(r"Host key: (\S+)", server.output)[1]
        for ending in (signal.SIGKILL, signal.SIGTERM):
            with server.connect("ann") as ann:
                open_table(ann)
                finished += stake_a_hand(ann)
                server.process.send_signal(ending)
                status = server.process.wait(20)
                ann.wait_for_exit()
                assert ann.restored == (ending == signal.SIGTERM)
            if ending == signal.SIGKILL:
                server.start()
        assert status == 0 and b"The hall is closing" in ann.raw
        assert 'logged in as "ann"' in server.output and "Traceback" not in server.output
        assert fingerprint in server.output
    known = ["ssh-keygen", "-lf", tmp_path / "known_hosts"]
    assert fingerprint in subprocess.check_output(known, text=True)
    assert audit(server.home / "cardhall.db") == finished


def test_with_no_options_it_serves_this_machine_and_its_owner(tmp_path, run, monkeypatch):
    with Server(tmp_path) as server:
        assert "listening on 127.0.0.1" in server.output and "Nobody can get in" in server.output
        assert "cardhall host invite" in server.output
        assert server.run("ann", command="export").returncode == 255
        (tmp_path / ".ssh").mkdir()
        server.key("ann").write_public_key(tmp_path / ".ssh" / "id_ed25519.pub")
        assert server.run("ann", command="export").returncode == 0
        monkeypatch.setenv("CARDHALL_HOME", str(server.home))
        second = run("serve", "--open", "--port", 0)
        assert second.exit_code == 2 and "Another `cardhall serve`" in second.stderr


@pytest.mark.parametrize(
    ("options", "answer"),
    [
        (["--open", "--authorized-keys", "keys"], "not both"),
        (["--authorized-keys", "missing"], "missing cannot be read"),
        (["--authorized-keys", "."], "cannot be read"),
        (["--open"], "Cannot listen"),
    ],
)
def test_bad_options_are_explained(run, tmp_path, monkeypatch, options, answer):
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", "--port", taken.getsockname()[1], *options)
    assert result.exit_code == 2 and answer in result.stderr
