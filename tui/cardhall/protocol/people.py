"""Who can sit at a table."""

from msgspec import Struct

from cardhall.core.language import Words

# Model-written names, from the deck.
BOTS = (("Jack", "♞"), ("Queenie", "♛"), ("Rex", "♚"), ("Deuce", "♜"), ("Trey", "♝"), ("Pip", "♟"))


class Person(Struct, frozen=True, tag=True, array_like=True):
    id: int
    name: str = ""
    avatar: str = ""

    def shown(self, words: Words) -> str:
        return self.name


class Bot(Struct, frozen=True, tag=True, array_like=True):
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


class Habits(Struct, frozen=True):
    """Those of a person's settings that their tables go by."""

    name: str = ""
    """Only in a hall of one. A shared hall keeps its players' names itself."""
    avatar: str = ""
    bots: BotChoice = BotChoice()
    skips_forced_moves: bool = False
    bot_pause: float = 0
