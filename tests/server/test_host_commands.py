"""`cardhall host`, against a running server and with none."""

import socket
import tomllib
from contextlib import closing

import pytest

from cardhall.protocol.options import Clocks
from cardhall.server.control import socket_path
from cardhall.server.keys import GuestList
from cardhall.settings.folders import Home
from tests.server.hosting import Inside, join_table, open_table, password_in, press
from tests.support import audit
from tests.terminal import ENTER


@pytest.mark.parametrize(
    "words",
    ["invite", "who", "players", "say hi", "mute a", "unmute a", "kick a", "ban a", "unban a"],
)
def test_with_no_server_a_command_says_so(run, home, words):
    result = run("host", *words.split())
    assert result.exit_code == 2 and "No server is running" in result.stderr
    assert not home.data.exists()


def test_a_dead_servers_socket_is_no_server_and_is_replaced(serve, tmp_path, run, monkeypatch):
    (path := socket_path(Home.at(tmp_path / "hall"))).parent.mkdir(0o755, parents=True)
    monkeypatch.chdir(path.parent)
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(path.name)
    monkeypatch.setenv("CARDHALL_HOME", str(tmp_path / "hall"))
    assert "No server is running" in run("host", "who").stderr
    assert "Nobody is connected" in serve().host("who").stdout
    assert [place.stat().st_mode & 0o777 for place in (path.parent, path)] == [0o700, 0o600]


def test_bad_input_is_explained(private):
    private.run("ann", command="export", user=private.invite("Ann"))
    for words, answer in (
        (["ban", "bob"], 'No player is called "bob"'),
        (["say", "x" * 201], "1 to 200 characters"),
        (["invite", "x" * 17], "16 characters"),
        (["invite", "--returning"], "needs the player's name"),
        (["kick", "ann"], "is not connected"),
    ):
        result = private.host(*words)
        assert result.exit_code == 2 and answer in result.stderr


def test_the_host_speaks_mutes_and_kicks_in_mid_hand(serve):
    server = serve("T 8 9 K 7 9 K", clocks=Clocks(turn=600))
    with server.connect("ann") as ann, server.connect("bob") as bob:
        open_table(ann)
        assert server.rows("say", "[b]Pizza\x1b is here") == [
            {"text": "[b]Pizza is here", "told": 2}
        ]
        for terminal in (ann, bob):
            terminal.wait_for("The host says: [b]Pizza is here")
        assert {row["name"]: row["table"] for row in server.rows("who")} == {
            "ann": "Vegas Strip",
            "bob": None,
        }
        join_table(bob)
        server.rows("mute", "BOB")
        press(bob, "", "has muted you", "/", "\n Chat")
        press(bob, "first" + ENTER, "✗ The host has muted you")
        assert "muted" in server.host("who").stdout
        server.rows("unmute", "bob")
        # What was refused is still in the box.
        press(bob, "", "chat again")
        bob.send(" again" + ENTER)
        ann.wait_for("bob: first again")
        assert ann.text.count("bob: first") == 1
        ann.send(ENTER)
        press(bob, "", "bob: first again", "", "enter Deal", ENTER, "bob · hard")
        press(ann, "", "s Stand")
        server.rows("kick", "bob")
        assert bob.wait_for_exit() == 1
        assert bob.restored and b"The host has disconnected you" in bob.raw
        press(ann, "s", "Win +10")
    assert tomllib.loads(server.run("bob", command="export").stdout)["hand"][0]["net"] == [10, -10]
    assert audit(server.home / "cardhall.db") == 1


def test_a_ban_covers_every_device_and_survives_a_backup_and_a_restart(tmp_path, run, monkeypatch):
    first, second = tmp_path / "first", tmp_path / ("long" * 40)
    nobody = GuestList(list)
    with closing(Inside(first, guests=nobody)) as server:
        server.run("eve", user=server.invite("Eve"))
        server.run("laptop", user=server.add_device())
        login, password = password_in(server.run(None, user=server.add_device()).stderr)
        code = server.invite()
        with server.connect("laptop") as eve:
            eve.wait_for("☺ Eve")
            server.rows("ban", "eve")
            assert eve.wait_for_exit() == 1 and b"banned you" in eve.raw
    assert "No server is running" in server.host("who").stderr
    for folder, command in ((first, "backup"), (second, "restore")):
        monkeypatch.setenv("CARDHALL_HOME", str(folder / "hall"))
        assert run(command, tmp_path / "hall.zip").exit_code == 0

    def attempts():
        yield from (server.run(key, command="export") for key in ("eve", "laptop"))
        yield server.run(None, command="export", user=login, password=password)

    with closing(Inside(second, guests=nobody)) as restored:
        server.port = restored.port
        for done in (*attempts(), server.run("eve", command="export", user=code)):
            assert (done.returncode, done.stdout) == (255, "") and "banned you" in done.stderr
        assert "banned" in restored.host("players").stdout
        restored.rows("unban", restored.rows("players")[0]["id"])
        assert [done.returncode for done in attempts()] == [0, 0, 0]
        assert server.run("bob", command="export", user=code).returncode == 0
