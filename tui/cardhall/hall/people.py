"""Who sits at a table."""

from msgspec import Struct

from cardhall.history.rows import Sitter

# Model-written names, from the deck.
BOTS = (("Jack", "♞"), ("Queenie", "♛"), ("Rex", "♚"), ("Deuce", "♜"), ("Trey", "♝"), ("Pip", "♟"))


class Player(Struct):
    id: int
    name: str = ""
    avatar: str = ""

    @classmethod
    def named(cls, name: str) -> "Player":
        """Someone from a stored hand, which keeps only the name. A bot gets its avatar back."""
        return cls(0, name, dict(BOTS).get(name, ""))


class Seat(Struct, eq=False):
    """A person's seat, or a bot's if it has a `level`."""

    player: Player
    level: str = ""
    bet: int | None = None
    """Set once the seat is ready for the next hand; 0 in a game without bets."""
    seen_from: int = 0
    gone: bool = False
    """The person has left, and the seat is freed when the hand ends."""
    dropped: bool = False
    """The connection was lost, and the seat is being kept."""

    @classmethod
    def bot(cls, number: int, level: str) -> "Seat":
        return cls(Player(0, *BOTS[number % len(BOTS)]), level)

    @classmethod
    def resumed(cls, sitter: Sitter) -> "Seat":
        return cls(Player.named(sitter.name), sitter.level)

    @property
    def present(self) -> bool:
        return not (self.gone or self.dropped)

    @property
    def sitter(self) -> Sitter:
        person = None if self.level else self.player.id
        return Sitter(self.player.name, person, self.level, self.seen_from)
