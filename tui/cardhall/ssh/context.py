"""What every connection to one server shares."""

from dataclasses import dataclass, field
from pathlib import Path

from cardhall.hall.hall import Hall
from cardhall.ssh.keys import GuestList
from cardhall.ssh.limits import ConnectionLimits
from cardhall.ssh.scheduler import Scheduler


@dataclass(frozen=True)
class ServerContext:
    hall: Hall
    players: Path
    """Holds a folder of settings and presets for each key."""
    guest_list: GuestList
    limits: ConnectionLimits
    scheduler: Scheduler = field(default_factory=Scheduler)
