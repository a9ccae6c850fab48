"""What every connection to one server shares."""

from dataclasses import dataclass, field
from pathlib import Path

from cardhall.core.budget import CpuBudget
from cardhall.hall.hall import Hall
from cardhall.protocol.accounts import ServerAddress
from cardhall.server.admission import Connections, Crowd
from cardhall.server.guesses import Guesses
from cardhall.server.keys import GuestList
from cardhall.server.limits import ConnectionLimits
from cardhall.server.visitors import Visitors
from cardhall.server.workers import Workers


@dataclass(frozen=True)
class ServerContext:
    hall: Hall
    players: Path
    """Holds a folder of settings and presets for each player."""
    guest_list: GuestList
    limits: ConnectionLimits
    server: ServerAddress
    visitors: Visitors
    workers: Workers
    crowd: Crowd
    exporting: CpuBudget = field(default_factory=lambda: CpuBudget(0.1, burst=1.0))
    """Shared by all exports, which run in the main process."""
    connections: Connections = field(default_factory=Connections)
    guesses: Guesses = field(default_factory=Guesses)
