"""`cardhall serve` as a process: what it says, how it stops, and what survives."""

import re
import shutil
import signal
import socket
import subprocess

import pytest

from tests.server.hosting import Server, folder_of, open_table, password_in, press
from tests.support import audit
from tests.terminal import ENTER, environment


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
        assert status == 0 and b"shared hand are returned" in ann.raw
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
    ("address", "command"),
    [
        ("cards.example:2222", "ssh -p 2222 {user}@cards.example"),
        ("[2001:db8::1]:2222", "ssh -p 2222 {user}@2001:db8::1"),
        ("2001:db8::1", "ssh -p {port} {user}@2001:db8::1"),
    ],
)
def test_commands_name_the_address_that_the_host_gave(tmp_path, address, command):
    with Server(tmp_path, "--address", address) as server:
        (invitation,) = server.rows("invite")
        assert invitation["command"] == command.format(user=invitation["code"], port=server.port)
        said = server.run(None, user=invitation["code"]).stderr
        assert command.format(user=password_in(said)[0], port=server.port) in said.splitlines()


def test_players_folders_are_private_whether_old_or_new(tmp_path):
    (players := tmp_path / "hall" / "players").mkdir(parents=True)
    (players / "old").mkdir()
    for folder in (players, players / "old"):
        folder.chmod(0o755)
    with Server(tmp_path, "--open") as server:
        command = server.ssh("ann", command="preset put mine")
        shutil.rmtree(folder_of(server.home, server.key("ann")))
        subprocess.run(command, env=environment(tmp_path), input=b'name = "Mine"', check=True)
        made = [players, *players.glob("*"), *players.glob("*/presets"), *players.rglob("mine.*")]
        made += [server.home / "control", server.home / "control" / "socket"]
        assert [path.stat().st_mode & 0o077 for path in made] == [0] * 7


@pytest.mark.parametrize(
    ("options", "answer"),
    [
        (["--open", "--authorized-keys", "keys"], "not both"),
        (["--authorized-keys", "missing"], "missing cannot be read"),
        (["--authorized-keys", "."], "cannot be read"),
        (["--address", "cards.example:65536"], "--address takes"),
        (["--address", "ann@cards.example"], "--address takes"),
        (["--open"], "Cannot listen"),
    ],
)
def test_bad_options_are_explained(run, tmp_path, monkeypatch, options, answer):
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", "--port", taken.getsockname()[1], *options)
    assert result.exit_code == 2 and answer in result.stderr
