"""Who can sit at a table."""

from collections.abc import Callable

from msgspec import Struct, field

from cardhall.core.language import Phrase, Words

# Model-written names, from the deck.
BOTS = (("Jack", "♞"), ("Queenie", "♛"), ("Rex", "♚"), ("Deuce", "♜"), ("Trey", "♝"), ("Pip", "♟"))


class Person(Struct, frozen=True, tag=True):
    id: int
    name: str = ""
    avatar: str = ""

    def shown(self, words: Words) -> str:
        return self.name


class Bot(Struct, frozen=True, tag=True):
    name: str
    avatar: str
    level: str

    @classmethod
    def numbered(cls, number: int, level: str) -> "Bot":
        again, place = divmod(number, len(BOTS))
        name, avatar = BOTS[place]
        return cls(f"{name} {again + 1}" if again else name, avatar, level)

    @classmethod
    def named(cls, name: str, level: str) -> "Bot":
        """From a stored hand, which keeps no avatars."""
        return cls(name, dict(BOTS).get(name.partition(" ")[0], ""), level)

    def shown(self, words: Words) -> str:
        """Its name in the reader's language. The store and files have the English one."""
        name, gap, number = self.name.partition(" ")
        return words(f"hall.bot.{name}") + gap + number if name in dict(BOTS) else self.name


Occupant = Person | Bot


class BotChoice(Struct, frozen=True):
    """The bots that a person likes to play with. A game may need more, or lack the level."""

    seats: int = 0
    level: str | None = None
    before: int = 0
    """How many of them play before the person, where seats are chosen."""


class Guest(Struct, eq=False):
    """One connection to the hall."""

    person: Person
    bots: BotChoice = BotChoice()
    skips_forced_moves: bool = False
    """Their tables make any move for them that they have no choice about."""
    bot_pause: float = 0
    """The seconds that their screen takes over a bot's move."""
    listeners: list[Callable[[], object]] = field(default_factory=list)
    """Called when people come, go or change tables, and when this person's chips change."""
    muted: bool = False
    """By the host. Every chat refuses what they say."""
    announcements: list[Phrase] = field(default_factory=list)
    """From the host, and not yet shown."""

    def announce(self, message: Phrase) -> None:
        self.announcements.append(message)
        self.tell()

    def tell(self) -> None:
        for listener in list(self.listeners):
            listener()
