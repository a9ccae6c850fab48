"""How a guest of a server gets in, as their screen knows it."""

from typing import Literal

from msgspec import Struct

from cardhall.core.language import Phrase

Moderation = Literal["mute", "unmute", "kick", "ban", "unban", "promote", "demote"]

INVITE_HOURS = 24
CODE_MINUTES = 15
"""For which the code for another device is good."""


class ServerAddress(Struct, frozen=True):
    host: str
    port: int
    fingerprint: str = ""
    """Of the host key."""
    public: bool = False
    """The host has said that friends reach it there. Otherwise a forwarded port may lie between."""
    web: str | None = None
    """The page's address, if it has a web door."""

    def link(self, code: str) -> str | None:
        """A browser sends no fragment, so a preview of the link shows the server no code."""
        return self.web and f"{self.web}#{code}"

    def command(self, user: str = "") -> str:
        return f"ssh -p {self.port} {user}{'@' * bool(user)}{self.host}"

    def how_to_connect(self, user: str) -> Phrase | str:
        return self.command(user) if self.public else Phrase("accounts.same_command", user=user)


class NewPassword(Struct, frozen=True, tag=True):
    """One that is shown first, and stored only once its player has it."""

    login: str
    password: str

    def __repr__(self) -> str:
        return f"NewPassword({self.login!r})"

    def notice(self, server: ServerAddress) -> Phrase:
        how = server.how_to_connect(self.login)
        return Phrase("accounts.password", login=self.login, password=self.password, command=how)


class Invite(Struct, frozen=True, tag=True):
    """One code, for either door."""

    code: str
    server: ServerAddress

    def __repr__(self) -> str:
        return "Invite()"


class Devices(Struct, frozen=True):
    current: str
    """The id of the device that is in use."""
    server: ServerAddress
