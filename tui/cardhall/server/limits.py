"""Where a server listens, and what each connection is held to."""

from dataclasses import dataclass

EVERYWHERE = ("", "0.0.0.0", "::")


@dataclass(frozen=True)
class Doors:
    """Port 0 is any free one."""

    host: str
    port: int
    public_name: str = ""
    public_port: int | None = None
    web_port: int | None = None
    web_url: str | None = None

    @property
    def only_here(self) -> bool:
        behind = self.public_name or self.web_url
        return self.host in ("127.0.0.1", "::1", "localhost") and not behind


@dataclass(frozen=True)
class ConnectionLimits:
    """Times are in seconds."""

    connections: int = 150
    """By default, this many for each worker."""
    per_address: int = 20
    login: float = 180
    """From connecting until a game or a command has started. A first visit includes reading
    about the host key."""
    upload: float = 30
    """For the whole of a file to arrive."""
    idle: float = 30 * 60
    keepalive: float = 10
    """A client that has been silent so long is sent a keepalive, up to three times."""
    columns: int = 300
    rows: int = 100
