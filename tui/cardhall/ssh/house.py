"""What every connection to one server shares."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path

from cardhall.hall.hall import Hall
from cardhall.ssh.fairness import Rota
from cardhall.ssh.keys import GuestList
from cardhall.ssh.limits import Limits
from cardhall.ssh.memory import Sweeper


@dataclass(frozen=True)
class House:
    hall: Hall
    players: Path
    """Holds a folder of settings and presets for each key."""
    guest_list: GuestList
    limits: Limits
    sweeper: Sweeper
    rota: Rota = field(default_factory=Rota)
    turnstile: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Frames that answer no key pass it one at a time, so a busy server draws fewer of them."""
