"""The one family of errors that a person can act on, and the taming of text from outside."""

from cardhall.core.language import Phrase, Words

# Persian spelling and emoji need these, and they move nothing.
JOINERS = "\u200c\u200d"


class CardhallError(Exception):
    """Something is wrong that the user can put right. Each reason is one line of the message."""

    def __init__(self, *reasons: Phrase | str) -> None:
        super().__init__(*reasons)
        self.reasons = reasons

    def say(self, words: Words) -> str:
        return "\n".join(plain(words(r) if isinstance(r, Phrase) else r) for r in self.reasons)

    def __str__(self) -> str:
        return self.say(Words())


class IllegalMove(CardhallError):
    """The rules do not allow a bet or a move. Nothing has changed."""


class OutOfCards(CardhallError):
    """A round needs another card and has none. Nothing has changed."""

    def __init__(self) -> None:
        super().__init__(Phrase("cards.too_few"))


def plain(text: str) -> str:
    """One line that a terminal can only print: no escapes, line breaks or direction overrides."""
    if text.isprintable():
        return text
    kept = (c for c in text if c.isprintable() or c.isspace() or c in JOINERS)
    return "".join(" " if c.isspace() else c for c in kept)


def quoted(value: object, limit: int = 40) -> str:
    """A piece of the user's input, made safe and short for an error message."""
    text = plain(str(value))
    return f'"{text[:limit]}…"' if len(text) > limit else f'"{text}"'
