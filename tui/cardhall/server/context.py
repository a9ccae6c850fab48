"""What every connection to one server shares."""

from dataclasses import dataclass, field
from pathlib import Path

from cardhall.hall.devices import ServerAddress
from cardhall.hall.hall import Hall
from cardhall.server.admission import Connections
from cardhall.server.guesses import Guesses
from cardhall.server.keys import GuestList
from cardhall.server.limits import ConnectionLimits
from cardhall.server.visitors import Visitors
from cardhall.server.worker.scheduler import Scheduler


@dataclass(frozen=True)
class ServerContext:
    hall: Hall
    players: Path
    """Holds a folder of settings and presets for each player."""
    guest_list: GuestList
    limits: ConnectionLimits
    server: ServerAddress
    visitors: Visitors
    scheduler: Scheduler = field(default_factory=Scheduler)
    connections: Connections = field(default_factory=Connections)
    guesses: Guesses = field(default_factory=Guesses)
