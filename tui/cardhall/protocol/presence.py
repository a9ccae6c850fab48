"""Who is where, as those who are elsewhere see it."""

from collections.abc import Iterable

from msgspec import Struct

from cardhall.core.language import Phrase, Words, messages
from cardhall.protocol.options import TableOptions
from cardhall.protocol.people import Person
from cardhall.settings.presets import Preset


class TableListing(Struct, frozen=True, tag=True):
    """A shared table."""

    number: int
    preset: Preset
    seated: tuple[int, ...]
    """The people who have a seat."""
    names: tuple[str, ...]
    size: int
    watchers: tuple[str, ...]
    options: TableOptions
    played: int | None
    """How many hands its match has got through, if one is being played."""
    hands: int = 0
    """Of its match. People who rotate may play more than were asked for."""
    opener: Person = Person(0)
    paused: bool = False
    over: bool = False
    """Its match has ended."""

    @property
    def state(self) -> Phrase:
        """How far its match has got, or else how full it is."""
        if self.played is not None:
            said = Phrase(
                "match.progress", number=min(self.played + 1, self.hands), count=self.hands
            )
        elif self.hands:
            said = Phrase("club.over" if self.over else "match.listed", count=self.hands)
        else:
            said = Phrase("shared.seats", taken=len(self.names), count=self.size)
        return Phrase("club.paused", state=said) if self.paused else said

    @property
    def has_room(self) -> bool:
        return self.played is None and len(self.names) < self.size


class Whereabouts(Struct, frozen=True, array_like=True):
    """Of one connection."""

    person: int
    name: str
    title: str | None = None
    """That of their table's preset; `None` in the lobby."""
    built_in: str = ""
    """The key of that preset, if its title has translations."""
    table: int | None = None
    """A number for the table, if it is shared."""


def who_is_where(people: Iterable[Whereabouts], words: Words) -> list[str]:
    """A line for each place that has people in it, the shared tables first."""
    titles = messages(words.language, "presets")
    places: dict[tuple[int | None, str | None, str], dict[int, str]] = {}
    for one in people:
        places.setdefault((one.table, one.title, one.built_in), {})[one.person] = one.name
    lines = []
    for (table, title, key), names in sorted(places.items(), key=lambda p: p[0][0] is None):
        kind = "in_lobby" if title is None else "alone" if table is None else "together"
        label = words(f"shared.{kind}", table=titles.get(f"{key}.name") or title)
        lines.append(f"{label}: {', '.join(names.values())}")
    return lines
