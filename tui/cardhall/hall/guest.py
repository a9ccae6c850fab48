"""One connection to the hall, as its tables see it."""

from collections.abc import Callable
from itertools import count

from msgspec import Struct, field

from cardhall.protocol.messages import Event
from cardhall.protocol.people import BotChoice, Person


class Guest(Struct, eq=False):
    person: Person
    bots: BotChoice = BotChoice()
    skips_forced_moves: bool = False
    """Their tables make any move for them that they have no choice about."""
    bot_pause: float = 0
    """The seconds that their screen takes over a bot's move."""
    muted: bool = False
    """By the host. Every chat refuses what they say."""
    owner: bool = False
    """The hall's folder is theirs."""
    host: bool = False
    """The owner, or someone whom the owner has promoted."""
    number: int = field(default_factory=count(1).__next__)
    tell: Callable[[Event], object] = lambda event: None
