"""Clients other than a default OpenSSH get in, and the log says why one did not."""

import socket
import struct

import pytest
from asyncssh.packet import String
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from tests.server.hosting import eventually, sit_down
from tests.terminal import CTRL_C, Terminal, environment

CHACHA = "chacha20-poly1305@openssh.com"
KEXINIT, KEX_ECDH_INIT, KEX_ECDH_REPLY = 20, 30, 31


def test_dropbear_plays(serve, tmp_path):
    with Terminal(serve().dropbear("ann"), environment(tmp_path)) as ann:
        sit_down(ann)
        ann.send(CTRL_C)
        assert ann.wait_for_exit() == 0


def test_openssh_gets_in_with_any_one_usual_algorithm(serve):
    server = serve()
    for choice in (
        "KexAlgorithms=curve25519-sha256@libssh.org",
        "KexAlgorithms=ecdh-sha2-nistp256",
        "KexAlgorithms=diffie-hellman-group14-sha256",
        "KexAlgorithms=diffie-hellman-group16-sha512",
        f"Ciphers={CHACHA}",
        "Ciphers=aes256-gcm@openssh.com",
        "Ciphers=aes256-ctr",
        "MACs=hmac-sha2-512",
        "Compression=yes",
    ):
        assert server.run("ann", "-o", choice, command="export").returncode == 0, choice
    assert "cipher: aes" in server.run("ann", "-v", command="export").stderr


@pytest.mark.parametrize(
    ("choice", "why"),
    [
        ("KexAlgorithms=diffie-hellman-group1-sha1", "No matching key exchange"),
        ("Ciphers=3des-cbc", "received 3des-cbc"),
        ("HostKeyAlgorithms=rsa-sha2-512", "server host key"),
    ],
)
def test_the_log_says_why_a_handshake_failed(serve, caplog, choice, why):
    assert serve().run("ann", "-o", choice, command="export").returncode == 255
    eventually(lambda: "did not log in" in caplog.text)
    assert why in caplog.text and "OpenSSH" in caplog.text


def packet(kind, body):
    padding = 4 + -(len(body) + 10) % 8
    return struct.pack(">IBB", 2 + len(body) + padding, padding, kind) + body + bytes(padding)


def next_kind(stream):
    return stream.read(int.from_bytes(stream.read(4)))[1]


@pytest.mark.parametrize(
    ("exchanges", "host_keys", "right"),
    [
        ("curve25519-sha256", "ssh-ed25519", True),
        ("curve25519-sha256@libssh.org", "ssh-ed25519", False),
        ("unknown,curve25519-sha256", "ssh-ed25519", False),
        ("curve25519-sha256", "rsa-sha2-256,ssh-ed25519", False),
    ],
)
def test_a_guessed_first_packet_counts_only_if_the_guess_was_right(
    serve, exchanges, host_keys, right
):
    lists = [exchanges, host_keys, *["aes128-ctr"] * 2, *["hmac-sha2-256"] * 2, "none", "none"]
    offer = bytes(16) + b"".join(map(String, [*lists, "", ""])) + b"\1" + bytes(4)
    start = packet(
        KEX_ECDH_INIT, String(X25519PrivateKey.generate().public_key().public_bytes_raw())
    )
    wrong_guess = b"" if right else packet(KEX_ECDH_INIT, String("unusable"))
    with socket.create_connection(("127.0.0.1", serve().port), timeout=20) as client:
        client.sendall(b"SSH-2.0-guesser\r\n" + packet(KEXINIT, offer) + wrong_guess + start)
        stream = client.makefile("rb")
        stream.readline()
        assert [next_kind(stream), next_kind(stream)] == [KEXINIT, KEX_ECDH_REPLY]


def test_a_client_may_wait_for_the_server_to_list_its_algorithms(serve):
    with socket.create_connection(("127.0.0.1", serve().port), timeout=20) as client:
        client.sendall(b"SSH-2.0-patient\r\n")
        stream = client.makefile("rb")
        stream.readline()
        assert next_kind(stream) == KEXINIT
