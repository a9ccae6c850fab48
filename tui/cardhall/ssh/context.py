"""What every connection to one server shares."""

from dataclasses import dataclass, field
from pathlib import Path

from cardhall.hall.devices import ServerAddress
from cardhall.hall.hall import Hall
from cardhall.ssh.admission import Connections
from cardhall.ssh.guesses import Guesses
from cardhall.ssh.keys import GuestList
from cardhall.ssh.limits import ConnectionLimits
from cardhall.ssh.scheduler import Scheduler
from cardhall.ssh.visitors import Visitors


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
