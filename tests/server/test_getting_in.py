"""Who gets in, and what they cannot do once they are."""

import asyncssh
import pytest

from cardhall.core.errors import CardhallError
from cardhall.server.keys import GuestList, host_key
from tests.server.hosting import eventually


def public_key():
    return asyncssh.generate_private_key("ssh-ed25519").convert_to_public()


def line_of(key, options=""):
    return f"{options} {key.export_public_key().decode()}".lstrip()


def test_only_listed_keys_get_in_and_the_list_can_be_edited(serve, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("cardhall.server.server.KEY_CHECK", 0.05)
    (keys := tmp_path / "keys").touch()
    server = serve(guests=GuestList.in_file(keys))
    refused = server.run("ann", command="export")
    assert (refused.returncode, refused.stdout) == (255, "")
    assert "not on this hall's list" in refused.stderr
    eventually(lambda: f"keys refused: {server.key('ann').get_fingerprint()}" in caplog.text)
    keys.write_text("# friends\nrubbish\n" + line_of(server.key("ann")))
    with server.connect("ann") as ann:
        ann.wait_for("enter play")
        assert "line 2: not a public key" in caplog.text
        keys.write_text("")
        assert ann.wait_for_exit() == 1
        assert ann.restored and b"taken off this hall's list" in ann.raw


def test_a_client_with_no_key_is_told_how_to_make_one(serve):
    refused = serve().run(None)
    assert refused.returncode == 255
    assert "ssh-keygen -t ed25519" in refused.stderr


def test_offering_a_public_key_does_not_make_a_player_its_owner(serve, tmp_path, caplog):
    server = serve()
    server.key("ann").write_public_key(tmp_path / "only.pub")
    (tmp_path / "only.pub").chmod(0o600)
    unsigned = "-i", tmp_path / "only.pub"
    assert server.run(None, *unsigned, command="export").returncode == 255
    signed = server.run("bob", "-v", *unsigned, command="export")
    assert signed.stderr.count("Server accepts key") == 2
    assert server.key("bob").get_fingerprint() in caplog.text
    assert server.key("ann").get_fingerprint() not in caplog.text


@pytest.mark.parametrize(
    ("options", "admitted"),
    [
        ("", True),
        ('from="127.0.0.0/8",no-pty', True),
        ('from="192.0.2.1"', False),
        ("cert-authority", False),
        ('expiry-time="29990101"', True),
        ('expiry-time="200001011200Z"', False),
        ("expiry-time", False),
        ("#", False),
    ],
)
def test_a_line_keeps_its_restrictions(tmp_path, options, admitted):
    key = public_key()
    (tmp_path / "keys").write_text(line_of(key, options))
    assert (
        GuestList.in_file(tmp_path / "keys").lists(key.get_fingerprint(), "127.0.0.1") == admitted
    )


def test_the_owners_keys_are_the_default(tmp_path):
    listed, own, stranger = (public_key() for _ in range(3))
    (tmp_path / "authorized_keys").write_text(line_of(listed))
    (tmp_path / "known_hosts").write_text(line_of(stranger))
    guests = GuestList.of_owner(tmp_path)
    (tmp_path / "id_ed25519.pub").write_text(line_of(own))
    guests.reread()
    assert [guests.lists(key.get_fingerprint(), "::1") for key in (listed, own, stranger)] == [
        True,
        True,
        False,
    ]


def test_the_host_key_is_private_and_is_never_replaced(tmp_path):
    path = tmp_path / "key"
    first = host_key(path)
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o644)
    assert host_key(path).public_data == first.public_data
    assert path.stat().st_mode & 0o777 == 0o600
    path.write_text("damaged")
    with pytest.raises(CardhallError, match="not a private key"):
        host_key(path)
    assert path.read_text() == "damaged"


def test_other_commands_get_the_usage_and_play_needs_a_terminal(serve):
    server = serve()
    for command, answer in (("id", "no shell"), ("export ../x", "no shell"), ("", "ssh -t")):
        done = server.run("ann", command=command)
        assert (done.returncode, done.stdout) == (2, "")
        assert answer in done.stderr


def test_openssh_is_refused_forwards_and_sftp(serve):
    server = serve()
    for options, command, answer in (
        (["-W", f"127.0.0.1:{server.port}"], "", "stdio forwarding failed"),
        (["-R", "0:127.0.0.1:" + str(server.port), "-oExitOnForwardFailure=yes"], "export", "forw"),
        (["-s"], "sftp", "subsystem request failed"),
    ):
        done = server.run("ann", *options, command=command)
        assert done.returncode == 255 and answer in done.stderr
        assert "SSH-2.0" not in done.stdout


async def test_sockets_agents_x11_and_a_second_session_are_refused(serve, tmp_path):
    server, socket = serve(), str(tmp_path / "socket")
    async with server.dial("ann") as connection:
        with pytest.raises(asyncssh.ChannelListenError):
            await connection.start_unix_server(print, socket)
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.open_unix_connection(socket)
        process = await connection.create_process(term_type="xterm", encoding=None)
        ask, text = process.channel._make_request, asyncssh.packet.String
        x11 = b"\0", text("MIT-MAGIC-COOKIE-1"), text("00" * 16), bytes(4)
        assert not await ask(b"auth-agent-req@openssh.com")
        assert not await ask(b"x11-req", *x11)
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.create_process("export")
