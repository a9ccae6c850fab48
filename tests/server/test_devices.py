"""One player on several devices."""

import re

import pytest

from tests.server.hosting import gets_in, password_in, press, sit_down
from tests.terminal import DOWN, ENTER, ESCAPE, UP

WIN = "T 9 K 8"


def test_a_device_is_added_is_the_same_player_and_is_removed(serve):
    server = serve(WIN)
    with server.connect("ann") as ann:
        sit_down(ann)
        press(ann, ENTER, "s Stand", "s", "1,010", "\x10", "Search for")
        press(ann, "devices" + ENTER, "this device", ENTER, "Host key")
        code = re.search(r"(join-\S+)@", ann.text)[1]
        server.key("laptop", 'name = "Stranger"')
        with server.connect("laptop", user=code) as laptop:
            press(laptop, "", "☺ ann", "", "1,010", "s", "tab devices", "\t", "this device")
            assert "[[hand]]" in server.run("laptop", command="export").stdout
            press(ann, ESCAPE, "from 127.0.0.1", DOWN * 2 + ENTER, "You are using this one")
            press(ann, DOWN + ENTER, "no longer gets in")
            ann.send(ENTER)
            assert laptop.wait_for_exit() == 1 and b"has been removed" in laptop.raw
        refused = server.run("laptop", command="export")
        assert refused.returncode == 255 and "has been removed" in refused.stderr
        ann.wait_until(lambda: "from 127.0.0.1" not in ann.text)
        ann.send(UP + ENTER)
        login, first = password_in(ann)
        press(ann, ENTER, f"Password for {login}")
        with server.log_in(login, first) as phone:
            phone.wait_for("☺ ann")
            ann.send(ENTER)
            second = password_in(ann)[1]
            assert gets_in(server, None, login, first), "it is shown, and not yet accepted"
            ann.send(ENTER)
            assert phone.wait_for_exit() == 1
    tries = [server.run(None, command="export", user=login, password=p) for p in (first, second)]
    assert [done.returncode for done in tries] == [255, 0]

    # A key that has played keeps its own player, and the code is not spent on it.
    assert server.run("bob", command="export").returncode == 0
    bob = server.rows("players")[-1]["id"]
    code = server.add_device(bob)
    assert "belongs to another player" in server.run("ann", user=code).stderr
    assert server.run("laptop", command="export", user=code).returncode == 0
    assert [len(row["keys"]) for row in server.rows("players")] == [1, 2]


def test_the_host_lets_a_player_back_in_who_has_lost_their_password(private):
    login, lost = password_in(private.run(None, user=private.invite("Dana")).stderr)
    assert "--returning" in private.host("invite", "dana").stderr
    again = password_in(private.run(None, user=private.invite("dana", "--returning")).stderr)
    assert again[0] == login and len(private.rows("players")) == 1
    tries = [private.run(None, command="export", user=login, password=p) for p in (lost, again[1])]
    assert [done.returncode for done in tries] == [255, 0]


@pytest.mark.parametrize("new_key", ["new", None])
def test_letting_a_player_back_in_puts_their_old_devices_out(private, new_key):
    assert gets_in(private, "lost", private.invite("Dana"))
    login, password = password_in(private.run(None, user=private.add_device()).stderr)
    code = private.invite("Dana", "--returning")
    with private.connect("lost") as finder:
        # Whoever has the lost key can neither cancel the host's code nor outlast it.
        press(finder, "", "☺ Dana")
        finders_code = private.add_device()
        assert gets_in(private, new_key, code)
        assert finder.wait_for_exit() == 1 and b"has been removed" in finder.raw
    assert not gets_in(private, "lost") and not gets_in(private, None, login, password)
    assert not gets_in(private, "another", finders_code)
    (dana,) = private.rows("players")
    assert dana["keys"] == ([private.key("new").get_fingerprint()] if new_key else [])
