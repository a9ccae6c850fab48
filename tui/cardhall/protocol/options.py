"""What the person who opens a table chooses, besides its rules."""

from msgspec import Struct

from cardhall.protocol.people import BotChoice

NO_CLOCK, LONGEST_CLOCK = 0, 3600


class Clocks(Struct, frozen=True):
    """Seconds."""

    betting: float = 15
    """From the first bet until the deal."""
    turn: float = 30
    """With `NO_CLOCK`, neither turns nor bets are timed."""
    seat: float = 120
    """How long a dropped player's seat is kept, after any hand in play."""


class TableOptions(Struct, frozen=True):
    coded: bool = False
    """Only those who have its code may join or watch."""
    clocks: Clocks = Clocks()
    bots: BotChoice = BotChoice()
    """They fill seats that people leave free. Where people rotate, any means nobody sits out."""
    hands: int = 0
    """How many a match has. With 0 there is no match, and people play from their bankrolls."""
    aids: bool = False
    """Whether a match's players have the coach, hints, the chart and the count."""
