"""Where a server listens, and what each connection is held to."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from cardhall.core.budget import CpuBudget
from cardhall.core.language import Phrase

EVERYWHERE = ("", "0.0.0.0", "::")
# A connection with more than this many bytes unsent misses frames.
CONGESTED = 64 * 1024
# What each byte of input may cost a worker, which has to split it into keys.
BYTE_SECONDS = 1e-6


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

    async def until_idle(self, last_input: Callable[[], float]) -> Phrase:
        """By the loop's clock. Gives what to tell the player."""
        while (left := last_input() + self.idle - asyncio.get_running_loop().time()) > 0:
            await asyncio.sleep(left)
        return Phrase("ssh.idle", count=max(round(self.idle / 60), 1))


def input_budget() -> CpuBudget:
    """For reading one connection, at either door."""
    return CpuBudget(0.05, burst=0.1, longest_wait=2)
