"""A file of keys means what it means to sshd, however it was saved."""

import struct
from hashlib import sha256

import asyncssh
import pytest
from asyncssh.packet import String
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from cardhall.server.keys import GuestList
from tests.released import fixed_key
from tests.server.hosting import dial, eventually

KEY = fixed_key("ann").convert_to_public()
LINE = KEY.export_public_key().decode().strip()
OTHER = fixed_key("bob").export_public_key().decode().strip()


@pytest.fixture
def admits(tmp_path):
    def admits(content, address="192.0.2.7"):
        (tmp_path / "keys").write_bytes(content.encode() if isinstance(content, str) else content)
        return GuestList.in_file(tmp_path / "keys").lists(KEY.get_fingerprint(), address)

    return admits


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    "comment", ["小明@DESKTOP", "ann's \"laptop", "C:\\Users\\上\\", "a,b=c #"]
)
def test_a_comment_means_nothing(admits, caplog, encoding, comment):
    text = f"# {comment}\r\n{OTHER} {comment}\r\n\r\n  no-pty\t{LINE}\t{comment}\r\n"
    assert admits(text.encode(encoding)) and not caplog.text


def test_a_key_in_a_comment_is_not_listed(admits):
    for gap in (" ", "\u2028", "\x85", "\f"):
        assert not admits(f"{OTHER} was{gap}{LINE}")


def test_files_that_were_joined_are_read(admits):
    for encoding in ("utf-8-sig", "utf-16", "utf-16-le"):
        assert admits(f"{OTHER}\n".encode() + f"{LINE}\r\n".encode(encoding))


@pytest.mark.parametrize(
    "options",
    [
        "restrict,pty,agent-forwarding,port-forwarding,user-rc,X11-forwarding",
        "NO-PTY,no-agent-forwarding,no-port-forwarding,no-user-rc,no-x11-forwarding",
        "no-touch-required,verify-required",
        r'command="echo \"a, b\" 你好 C:\x",environment="A=b c",environment="B="',
        'permitopen="[::1]:22",permitopen="db:*",permitlisten="8080",tunnel="0"',
        'Expiry-Time="99991231"',
        'expiry-time="29990101120000z",expiry-time="299901011200UTC"',
        'FROM="192.0.2.?"',
        'from="*.example.org,192.0.2.0/24,!192.0.2.8"',
    ],
)
def test_every_option_of_sshd_is_known(admits, caplog, options):
    assert admits(f"{options} {LINE}") and not caplog.text


@pytest.mark.parametrize(
    ("options", "logged"),
    [
        ('Expiry-Time="20200101"', ""),
        ('expiry-time="29990101",expiry-time="202001011200Z"', ""),
        ('From="198.51.100.*"', ""),
        ('from="*,!192.0.2.0/28"', ""),
        ('from="!198.51.100.1"', ""),
        ('from="192.0.2.[0-9]"', ""),
        ("CERT-AUTHORITY", "certificates"),
        ('principals="ann"', "certificates"),
        ('form="192.0.2.7"', 'unknown option "form"'),
        ("no-ptty", "unknown option"),
        ("no-restrict", "unknown option"),
        ('pty="yes"', "takes no value"),
        ("from", "bad value"),
        ('from=""', "bad value"),
        ("from=192.0.2.7", 'option="value"'),
        ('from="*"no-pty', 'option="value"'),
        ('from="*', "not a public key"),
        ('from="*",from="*"', "twice"),
        ('from="*,!192.0.2.7/24"', "not a network"),
        ('expiry-time="2999"', "bad value"),
        ('expiry-time="29991301"', "not a date"),
        ('environment="A"', "bad value"),
        ('permitopen="db"', "bad value"),
        ('tunnel="x"', "bad value"),
    ],
)
def test_a_restriction_holds_and_a_bad_line_is_skipped(admits, caplog, options, logged):
    assert not admits(f"{options} {LINE}")
    assert ("line 1" in caplog.text) == bool(logged) and logged in caplog.text
    assert admits(f"{options} {LINE}\n{LINE}")


@pytest.mark.parametrize(
    ("source", "address"),
    [
        ("192.0.2.0/24", "::ffff:192.0.2.7"),
        ("2001:DB8::/32", "2001:db8::1"),
        ("2001:DB8:*", "2001:db8::1"),
        ("fe80:0::1", "fe80::1%eth0"),
    ],
)
def test_an_address_matches_in_any_spelling(admits, source, address):
    assert admits(f'from="{source}" {LINE}', address)
    assert not admits(f'from="*,!{source}" {LINE}', address)


def test_openssh_gets_in_with_a_chinese_comment_and_not_past_its_time(serve, tmp_path, caplog):
    (keys := tmp_path / "keys").touch()
    server = serve(guests=GuestList.in_file(keys))
    line = server.key("ann").export_public_key().decode().strip()
    keys.write_text(f"{line} 小明@DESKTOP\n", "utf-8")
    assert server.run("ann", command="export").returncode == 0
    keys.write_text(f'Expiry-Time="20200101" {line}\n')
    assert server.run("ann", command="export").returncode == 255
    eventually(lambda: "its expiry-time has passed" in caplog.text)


class SecurityKey(asyncssh.SSHKeyPair):
    """Signs as a FIDO token does (OpenSSH's PROTOCOL.u2f), with the given flags."""

    NAME = b"sk-ssh-ed25519@openssh.com"

    def __init__(self, flags):
        self._flags, self._secret = flags, Ed25519PrivateKey.from_private_bytes(bytes(32))
        public = b"".join(
            map(String, (self.NAME, self._secret.public_key().public_bytes_raw(), "ssh:"))
        )
        super().__init__(self.NAME, self.NAME, [self.NAME], [self.NAME], public, None)

    def sign(self, data):
        state = struct.pack(">BI", self._flags, 1)
        signed = sha256(b"ssh:").digest() + state + sha256(data).digest()
        return String(self.NAME) + String(self._secret.sign(signed)) + state


async def test_a_security_key_needs_the_touch_or_pin_that_its_line_asks_for(serve, tmp_path):
    (keys := tmp_path / "keys").touch()
    server = serve(guests=GuestList.in_file(keys))
    line = asyncssh.public_key.decode_ssh_public_key(SecurityKey(0).public_data).export_public_key()
    touched, verified = 1, 4

    async def gets_in(options, flags):
        keys.write_bytes(options + line)
        try:
            async with dial(server.port, "ann", SecurityKey(flags)):
                return True
        except asyncssh.PermissionDenied:
            return False

    assert await gets_in(b"", touched) and not await gets_in(b"", 0)
    assert await gets_in(b"No-Touch-Required ", 0)
    assert not await gets_in(b"verify-required ", touched)
    assert await gets_in(b"verify-required ", touched | verified)


@pytest.mark.parametrize("form", ["rfc4716", "pkcs8-pem"])
def test_a_key_saved_as_several_lines_is_read(admits, caplog, form):
    block = KEY.export_public_key(form).decode().replace("----\n", '----\nComment: "小明"\n', 1)
    assert admits(f"{OTHER}\n{block}rubbish".replace("\n", "\r\n"))
    assert len(caplog.records) == 1 and f"line {block.count(chr(10)) + 2}:" in caplog.text


@pytest.mark.parametrize(
    ("private", "advice"),
    [
        (fixed_key("bob").export_private_key().decode(), "ssh-keygen -y"),
        (
            "PuTTY-User-Key-File-3: ssh-ed25519\nPublic-Lines: 1\nAAAA\nPrivate-MAC: 00\n",
            "puttygen",
        ),
        ("---- BEGIN SSH2 PUBLIC KEY ----\n", "not a public key"),
    ],
    ids=["openssh", "putty", "cut short"],
)
def test_a_private_or_broken_key_is_named_once_and_hides_no_other(admits, caplog, private, advice):
    assert admits(private + LINE)
    assert len(caplog.records) == 1 and advice in caplog.text
