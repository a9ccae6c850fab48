"""The engines for other programs. Only strings, numbers, lists and dicts come out.

Programs that follow docs/reference/python.md keep working, so nothing here hands out an object
of the engines'. A name changes only where users gain, and docs/changelog.md then gives the
upgrade step.
"""

import operator
from collections.abc import Mapping
from pathlib import Path
from random import Random, SystemRandom
from typing import Any

from msgspec.structs import replace

from cardhall.core import game
from cardhall.core.cards import parse_cards
from cardhall.core.errors import IllegalMove
from cardhall.core.games import AnyGame
from cardhall.core.language import Phrase
from cardhall.core.money import as_number
from cardhall.settings import presets
from cardhall.settings.check import at_keys, check_table
from cardhall.settings.keys import S, as_written, build, merged, values_of


class Preset:
    """A table's rules, from `load_preset`."""

    def __init__(self, found: presets.Preset) -> None:
        self._found = found

    def __repr__(self) -> str:
        return f"<Preset {self.name!r}>"

    @property
    def name(self) -> str:
        return self._found.rules.name

    @property
    def game(self) -> str:
        """The game's name, such as "blackjack"."""
        return self._found.rules.game

    @property
    def rules(self) -> dict[str, Any]:
        """A copy of every key of the preset, by dotted name."""
        return dict(as_written(values_of(self._found.rules)))


class Round:
    """One round of any game, from `deal`. Seats count from 0."""

    def __init__(self, played: AnyGame, engine: game.GameRound[Any]) -> None:
        self._game = played
        self._engine = engine

    @property
    def turn(self) -> int | None:
        """The seat that must move; `None` once the round is over."""
        return self._engine.turn

    @property
    def over(self) -> bool:
        return self.turn is None

    @property
    def moves(self) -> list[str]:
        """Those made so far."""
        return [str(move) for move in self._engine.moves]

    @property
    def net(self) -> list[float]:
        """Each seat's result in chips or points; empty until the round is over."""
        return [as_number(amount) for amount in self._engine.net]

    def legal_moves(self) -> list[str]:
        return [str(move) for move in self._engine.legal_moves()]

    def apply(self, move: str) -> None:
        """Make the move, or raise `IllegalMove` or `OutOfCards` and change nothing."""
        self._engine.apply(move)

    def best_move(self) -> str:
        """The coach's or the expert bot's move, from what the seat to move can see."""
        if self.over:
            raise IllegalMove(Phrase("hands.over"))
        return str(self._game.bot_move(self._engine.view(self.turn), self._game.bot_levels[-1]))

    def view(self, seat: int = 0) -> dict[str, Any]:
        """What a seat can see."""
        if seat not in range(self._engine.seats):
            raise IndexError(f"there is no seat {seat!r}")
        return self._game.public_view(self._engine.view(seat))


def load_preset(preset: str | Path | Preset, changes: Mapping[str, object] | None = None) -> Preset:
    """A built-in preset by name, or a TOML file by path, with any dotted keys changed."""
    return Preset(resolve(preset, changes))


def deal(
    preset: str | Path | Preset,
    *,
    bet: int | None = None,
    cards: str | None = None,
    seed: int | None = None,
) -> Round:
    """Start a round from `cards`, in the order drawn, or else from a fresh shuffle.

    The `bet` is the table's smallest unless given, and the bankroll has no limit.
    """
    found = resolve(preset)
    played, rules = found.game, found.rules
    if cards is None:
        pack = played.shuffle(rules, SystemRandom() if seed is None else Random(seed))
    else:
        played.check_cards(rules, pack := parse_cards(cards))
    if bet is None:
        limits = played.limits(rules)
        bet = limits.min if limits else 0
    return Round(played, played.start(game.Deal(rules, pack, [operator.index(bet)])))


def resolve(
    preset: str | Path | Preset, changes: Mapping[str, object] | None = None
) -> presets.Preset:
    """The player's own folders are never searched: a program means the same on every machine."""
    found = preset._found if isinstance(preset, Preset) else presets.Presets().load(str(preset))
    if not changes:
        return found
    rules = changed(found.rules, changes)
    if rules.game != found.rules.game:
        raise at_keys([("game", Phrase("files.other_game", game=found.rules.game))])
    if problems := list(found.game.contradictions(rules)):
        raise at_keys(problems)
    # A built-in preset's name is looked up in the catalogue, which would hide a new one.
    return replace(found, rules=rules, built_in=found.built_in and rules.name == found.rules.name)


def changed(struct: S, changes: Mapping[str, object]) -> S:
    """A copy with some dotted keys changed, each checked as it would be in a file."""
    values, problems = check_table(changes, type(struct))
    if problems:
        raise at_keys(problems)
    return build(type(struct), merged(values_of(struct), values))
