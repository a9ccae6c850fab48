"""A friend is never left without a way in, and a stranger learns nothing and leaves nothing."""

import sqlite3
from contextlib import closing

import asyncssh
import pytest

from cardhall.settings.folders import Home
from cardhall.store.archive import player_id
from cardhall.store.database import Database
from tests.server.hosting import (
    eventually,
    folder_of,
    gets_in,
    open_table,
    password_in,
    press,
    sit_down,
)
from tests.terminal import CTRL_C, ENTER, LEFT

CLIENTS = ["ssh", "dbclient", "plink"]


def names(server):
    return [row["name"] for row in server.rows("players")]


def test_a_code_is_not_spent_until_the_password_has_been_seen(private, caplog):
    code = private.invite("Dana")
    assert "subsystem request failed" in private.run(None, "-s", command="sftp", user=code).stderr
    with private.connect(None, user=code) as dropped:
        unseen = password_in(dropped)
    with private.connect(None, user=code) as dana:
        press(dana, "", "Press Enter", CTRL_C, "your code still works")
    assert not names(private) and not gets_in(private, None, *unseen)
    old = password_in(private.run(None, user=code).stderr)
    with private.connect(None, user=private.invite("Dana", "--returning")) as dropped:
        password_in(dropped)
    assert gets_in(private, None, *old)


def test_of_two_who_are_shown_a_password_for_one_code_only_one_gets_in(private):
    code = private.invite("Dana")
    with private.connect(None, user=code) as dana, private.connect(None, user=code) as eve:
        password_in(dana)
        late = password_in(eve)
        press(dana, ENTER, "☺ Dana")
        press(eve, ENTER, "has been used")
    assert names(private) == ["Dana"] and not gets_in(private, None, *late)


@pytest.mark.parametrize("client", CLIENTS)
def test_each_client_joins_is_advised_and_comes_back(private, client):
    code = private.invite("Dana")
    with private.keyless(client, code) as dana:
        login, password = password_in(dana)
        press(dana, ENTER, "☺ Dana")
    with private.keyless(client, code) as dana:
        dana.wait_for("with the login name")
        assert dana.wait_for_exit() != 0
    with private.keyless(client, login) as dana:
        press(dana, "", "assword:", f"ab{LEFT}c{ENTER}", "the password is wrong")
        dana.wait_until(lambda: dana.text.count("assword:") == 2)
        press(dana, password + ENTER, "☺ Dana")
    private.rows("ban", "Dana")
    with private.keyless(client, login) as dana:
        press(dana, "", "assword:", password + ENTER, "banned you")
        assert dana.wait_for_exit() != 0


@pytest.mark.parametrize("listed", [False, True], ids=["private", "open"])
def test_a_login_name_that_exists_is_answered_like_one_that_does_not(listed, request, monkeypatch):
    server = request.getfixturevalue("serve")() if listed else request.getfixturevalue("private")
    login, _ = password_in(server.run(None, user=server.invite("Dana")).stderr)
    hashes = []
    monkeypatch.setattr("hashlib.scrypt", lambda *_, n, **__: hashes.append(n) or b"")
    for key in (None, "eve"):
        real, unreal = (
            server.run(key, user=user, password="wrong").stderr.replace(user, "")
            for user in (login, "dana-1")
        )
        assert real == unreal and "password is wrong" in real
    assert hashes == [hashes[0]] * 4


def test_the_twentieth_key_gets_in_and_more_do_not_hide_a_password(private, tmp_path):
    private.key("ann").write_public_key(tmp_path / "keys")
    others = [f"-i{tmp_path / name}" for name in map(str, range(20)) if private.key(name)]
    assert private.run("ann", *others[:19], command="export").returncode == 0
    assert "Too many keys" in private.run("ann", *others, command="export").stderr
    login, password = password_in(private.run(None, user=private.invite()).stderr)
    done = private.run("ann", *others, command="export", user=login, password=password)
    assert done.returncode == 0


def test_another_user_name_does_not_rename_a_player(serve):
    server = serve()
    for user in ("dad", "root"):
        with server.connect("key", user=user) as dad:
            dad.wait_for("☺ dad")
    assert names(server) == ["dad"]


def test_a_number_stays_when_the_name_comes_free(serve):
    server = serve()
    for key in ("first", "second"):
        server.key(key, 'name = "Ann"')
        with server.connect(key) as ann:
            ann.wait_for("☺ Ann")
    (folder_of(server.home, server.key("first")) / "settings.toml").write_text('name = "Bea"')
    for key, name in (("first", "☺ Bea"), ("second", "☺ Ann 2")):
        with server.connect(key) as player:
            player.wait_for(name)


def test_an_open_server_keeps_nothing_of_those_who_never_play(serve, tmp_path):
    def rows():
        with closing(sqlite3.connect(server.home / "cardhall.db")) as store:
            count = "SELECT count(*) FROM {}".format
            return [store.execute(count(t)).fetchone()[0] for t in ("players", "tables", "shoes")]

    with closing(Database(Home.at(tmp_path / "hall").database)) as database:
        left_by_a_crash = asyncssh.generate_private_key("ssh-ed25519").get_fingerprint()
        player_id(database, left_by_a_crash)
    server = serve("T 9 K 9", "T 9 K 9", "T 9 K 9")
    assert rows() == [0, 0, 0]
    for name in ("ann", "bob", "cy"):
        (folder_of(server.home, server.key(name)) / "settings.toml").unlink()
    with server.connect("ann") as ann:
        sit_down(ann)
        with server.connect("bob") as bob:
            open_table(bob)
    server.skip_until(lambda: names(server) == ["bob"], step=1)
    server.skip_until(lambda: rows()[:2] == [0, 0])
    assert gets_in(server, "cy")
    server.skip_until(lambda: rows() == [0, 0, 0])
    assert not any((server.home / "players").iterdir())
    with server.connect("ann", user="root") as ann:
        sit_down(ann)
        press(ann, "10" + ENTER, "s Stand")
    assert gets_in(server, "has-settings")
    eventually(lambda: not server.rows("who"))
    server.close()
    assert rows()[0] == 2
    assert names(serve()) == ["ann", ""]
