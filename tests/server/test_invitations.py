"""Getting in by a code, with a key or without, and by a password afterwards."""

import asyncio
import shlex
import threading
from hashlib import scrypt

import asyncssh
import pytest

from cardhall.server import guesses
from cardhall.server.guesses import Guesses
from cardhall.store.invitations import Invitations
from tests.server.hosting import dial, eventually, gets_in, password_in, press
from tests.terminal import CTRL_C, ENTER

REFUSED = "wrong, has been used, or has expired"


def assert_kept_secret(server, caplog, *secrets):
    files = [file.read_bytes() for file in server.home.rglob("*") if file.is_file()]
    for secret in secrets:
        assert secret not in caplog.text
        assert not any(secret.encode() in content for content in files)


def test_a_friend_with_a_key_is_asked_a_name_and_needs_no_list(private, caplog, monkeypatch):
    assert gets_in(private, "bob", private.invite("Bob"))
    assert not gets_in(private, "ann")
    (invitation,) = private.rows("invite")
    code = invitation["code"]
    assert shlex.split(invitation["command"]) == [
        "ssh",
        "-p",
        f"{private.port}",
        f"{code}@127.0.0.1",
    ]
    with private.connect("ann", user=code) as ann:
        press(ann, "", "call you?", "ＢＯＢ" + ENTER, "Another player is called")
        press(ann, "\x7f" * 3 + "Annie" + ENTER, "☺ Annie")
        assert code.encode() not in ann.raw
    assert gets_in(private, "ann") and gets_in(private, "ann", code)
    assert [row["name"] for row in private.rows("players")] == ["Bob", "Annie"]
    assert_kept_secret(private, caplog, code)


def test_a_friend_with_no_key_gets_a_password(private, caplog, monkeypatch):
    threads = set()

    def watched(*values, **options):
        threads.add(threading.current_thread().name)
        return scrypt(*values, **options)

    monkeypatch.setattr("hashlib.scrypt", watched)
    code = private.invite("Dana")
    with private.connect(None, user=code) as dana:
        login, password = password_in(dana)
        dana.wait_for(f"the same command as today, with {login}@")
        press(dana, ENTER, "☺ Dana")
        dana.send(CTRL_C)
        assert dana.wait_for_exit() == 0
        assert password.encode() in dana.raw.partition(b"\x1b[?1049h")[0]
    with private.log_in(login, password) as dana:
        dana.wait_for("☺ Dana")
    assert not gets_in(private, None, login, password[:-1])
    assert not gets_in(private, None, "dana", password)
    assert gets_in(private, "a-key-made-since", login, password)
    assert not gets_in(private, "a-key-made-since")
    assert threads == {"scrypt_0"}
    assert_kept_secret(private, caplog, code, password[:-1])


@pytest.mark.parametrize("listed", [False, True], ids=["private", "open"])
def test_a_spent_expired_or_wrong_code_is_refused(listed, request, caplog):
    server = request.getfixturevalue("serve")() if listed else request.getfixturevalue("private")
    spent, good = server.invite(), server.invite()
    assert gets_in(server, "ann", spent)
    expired = Invitations(server.hall.database).issue(expires=1, by_host=True)
    for code in (spent, expired, good[:-1]):
        for key in ("eve", None):
            done = server.run(key, command="export", user=code)
            assert (done.returncode, done.stdout) == (255, "") and REFUSED in done.stderr
    assert len(server.rows("players")) == 1
    assert_kept_secret(server, caplog, spent, expired, good[:-1])


def test_a_key_that_does_not_sign_is_not_enrolled_and_spends_nothing(private, tmp_path):
    code = private.invite()
    private.key("ann").write_public_key(tmp_path / "only.pub")
    (tmp_path / "only.pub").chmod(0o600)
    done = private.run(None, "-v", "-oBatchMode=yes", "-i", tmp_path / "only.pub", user=code)
    assert done.returncode == 255 and "Server accepts key" in done.stderr
    assert not gets_in(private, "ann")
    assert gets_in(private, "bob", code)


async def test_a_wrong_signature_spends_nothing_and_one_of_a_race_gets_in(private):
    code = private.invite()

    async def attempt(key):
        try:
            async with dial(private.port, code, key):
                return True
        except asyncssh.DisconnectError:
            return False

    forged, other = asyncssh.load_keypairs([private.key("ann"), private.key("eve")])
    forged.sign = other.sign
    assert not await attempt(forged)
    assert sum(await asyncio.gather(*(attempt(private.key(name)) for name in "abcde"))) == 1
    assert len(private.rows("players")) == 1


def test_guesses_are_limited_for_a_while_and_known_keys_still_get_in(private, monkeypatch):
    monkeypatch.setattr(guesses, "MOST_WRONG", 2)
    assert gets_in(private, "ann", private.invite())
    login, password = password_in(private.run(None, user=private.invite()).stderr)
    code = private.invite()
    assert not gets_in(private, "eve", code[:-1]) and not gets_in(private, None, login, "wrong")
    for done in (private.run("bob", user=code), private.run(None, user=login, password=password)):
        assert done.returncode == 255 and "Wait a minute" in done.stderr
    assert gets_in(private, "ann")
    monkeypatch.setattr(guesses, "SECONDS", 0)
    assert gets_in(private, "bob", code) and gets_in(private, None, login, password)


def test_guesses_from_many_addresses_do_not_keep_a_player_out_of_their_own():
    limit = Guesses()
    limit.count("192.0.2.200", "ann-7")
    limit.was_right("192.0.2.200", "ann-7")
    for number in range(guesses.MOST_WRONG):
        assert limit.allowed(f"192.0.2.{number}", "ann-7")
        limit.count(f"192.0.2.{number}", "ann-7")
    assert not limit.allowed("192.0.2.100", "ann-7")
    assert limit.allowed("192.0.2.100", "bob-8") and limit.allowed("192.0.2.200", "ann-7")


def test_the_list_shows_out_only_those_who_came_by_it(monkeypatch, request, tmp_path):
    monkeypatch.setattr("cardhall.server.server.KEY_CHECK", 0.02)
    server = request.getfixturevalue("private")
    server.key("ann").write_public_key(tmp_path / "keys")
    assert gets_in(server, "ann")
    code = server.add_device()

    async def visit():
        async with (
            dial(server.port, server.invite(), server.key("bob")) as bob,
            dial(server.port, code, server.key("laptop")) as laptop,
        ):
            (tmp_path / "keys").write_text("")
            await asyncio.wait_for(laptop.wait_closed(), 20)
            assert (await bob.run("export")).exit_status == 0

    asyncio.run(visit())
    assert not gets_in(server, "laptop")
    eventually(lambda: not server.rows("who"))
