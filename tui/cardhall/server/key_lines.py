"""One line of an authorized_keys file, read as sshd(8) reads it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import asyncssh
from asyncssh import SSHKey

from cardhall.core.errors import quoted

_SWITCHES = ("agent-forwarding", "port-forwarding", "pty", "user-rc", "x11-forwarding")
_FLAGS = {
    "cert-authority",
    "restrict",
    *(
        no + name
        for name in (*_SWITCHES, "touch-required", "verify-required")
        for no in ("", "no-")
    ),
}
# The options that take a value, and its form.
_VALUES = {
    "command": r".*",
    "environment": r"\w+=.*",
    "expiry-time": r"(?i)\d{8}(\d{4}(\d\d)?)?(Z|UTC)?",
    "from": r"[^,]+(,[^,]+)*",
    "permitlisten": r"(.+[:/])?([\w-]+|\*)",
    "permitopen": r".+[:/]([\w-]+|\*)",
    "principals": r".*",
    "tunnel": r"(?i)\d+|any",
}
_ONLY_ONCE = ("command", "from", "principals")

_QUOTED = r'"((?:\\"|[^"])*+)"'
_OPTIONS = re.compile(rf'(?:[^\s"]|{_QUOTED})++')
_OPTION = re.compile(rf'([^=,"]*+)(?:={_QUOTED})?(?:,|\Z)')
# Whatever follows the key is a comment.
_KEY = re.compile(r"\s*+([a-z][a-z0-9@.-]*+)\s++(AAAA[A-Za-z0-9+/]*+=*+)")


class BadLine(ValueError):
    """The message is for the host's log."""


@dataclass(frozen=True)
class KeyLine:
    key: SSHKey
    sources: tuple[str, ...] = ("*",)
    expires: datetime | None = None
    needs_touch: bool = True
    needs_verification: bool = False
    """This and `needs_touch` apply to security keys only."""

    def refusal(self, address: str) -> str | None:
        """Why this line does not let its key in from there, now."""
        if self.expires and self.expires <= datetime.now(UTC):
            return "its expiry-time has passed"
        peer = _address(address)
        hits = [source for source in self.sources if _matches(source.removeprefix("!"), peer)]
        if not hits or any(source.startswith("!") for source in hits):
            return "its from= does not allow this address"
        return None


def read_line(line: str) -> KeyLine:
    """Raises `BadLine`."""
    if _KEY.match(line):
        return KeyLine(_key(line))
    if not (start := _OPTIONS.match(line)):
        raise BadLine("not a public key")
    key, options = _key(line[start.end() :]), list(_options(start[0]))
    names = [name for name, _ in options]
    if "cert-authority" in names or "principals" in names:
        raise BadLine("certificates are not accepted")
    if twice := [name for name in _ONLY_ONCE if names.count(name) > 1]:
        raise BadLine(f"the option {twice[0]} is there twice")

    def switch(name: str, default: bool) -> bool:
        return next((n == name for n in reversed(names) if n in (name, f"no-{name}")), default)

    return KeyLine(
        key,
        _sources(dict(options).get("from", "*")),
        min((_time(value) for name, value in options if name == "expiry-time"), default=None),
        switch("touch-required", True),
        switch("verify-required", False),
    )


def read_block(block: str) -> KeyLine:
    """A key that is saved as several lines. Raises `BadLine`."""
    if block.startswith("PuTTY"):
        raise BadLine("this is a private key (`puttygen -L FILE` prints the public one)")
    if "PRIVATE" in block.partition("\n")[0]:
        raise BadLine("this is a private key (`ssh-keygen -y -f FILE` prints the public one)")
    try:
        return KeyLine(asyncssh.import_public_key(block.encode() + b"\n"))
    except ValueError:
        raise BadLine("not a public key") from None


def _key(text: str) -> SSHKey:
    if found := _KEY.match(text):
        if "-cert-" in found[1]:
            raise BadLine("certificates are not accepted")
        with suppress(ValueError):
            return asyncssh.import_public_key(f"{found[1]} {found[2]}")
    raise BadLine("not a public key")


def _options(text: str) -> Iterator[tuple[str, str]]:
    """Each name in lower case, with its value. A flag's is empty."""
    while text:
        if not (found := _OPTION.match(text)):
            raise BadLine(f'{quoted(text)} is not written as option="value"')
        name, value, text = found[1].lower(), found[2], text[found.end() :]
        if name in _VALUES:
            if value is None or not re.fullmatch(_VALUES[name], value):
                raise BadLine(f"the option {name} has a bad value, or none")
        elif name in _FLAGS and value is not None:
            raise BadLine(f"the option {name} takes no value")
        elif name not in _FLAGS and found[0] != ",":
            raise BadLine(f"unknown option {quoted(name)}")
        yield name, value or ""


def _time(text: str) -> datetime:
    """YYYYMMDD[HHMM[SS]], by the local clock unless Z or UTC follows."""
    digits = text.upper().rstrip("ZUTC")
    try:
        moment = datetime.strptime(digits.ljust(14, "0"), "%Y%m%d%H%M%S")
        # Some systems cannot convert local times in far years.
        moment = min(max(moment, datetime(1971, 1, 1)), datetime(2999, 1, 1))
    except ValueError:
        raise BadLine(f"the expiry-time {quoted(text)} is not a date") from None
    return moment.astimezone() if digits == text else moment.replace(tzinfo=UTC)


def _sources(text: str) -> tuple[str, ...]:
    sources = tuple(source.strip().lower() for source in text.split(","))
    for source in sources:
        if "/" in source or source == "!":
            try:
                ip_network(source.removeprefix("!"))
            except ValueError:
                raise BadLine(f"{quoted(source)} in from= is not a network") from None
    return sources


def _address(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text.partition("%")[0])
    return getattr(address, "ipv4_mapped", None) or address


def _matches(source: str, peer: IPv4Address | IPv6Address) -> bool:
    """No name is looked up, as with sshd's `UseDNS no`. Only * and ? are wildcards."""
    try:
        return peer in ip_network(source)
    except ValueError:
        return fnmatchcase(str(peer), source.replace("[", "[[]"))
