"""One hand as a line of letters and digits, short enough for a chat message.

After `MARK` comes a number in base 62. Its bytes are a zlib stream of `_Packed` in MessagePack.
The line has no names, and no card that its player had not seen by the end of the hand.

Its rules are differences from one of those in `line_presets.json`. Lines that people keep rely on
that file, so it never changes, whatever becomes of the built-in presets.
"""

import re
import string
import zlib
from collections import Counter
from functools import cache
from importlib.resources import files
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from cardhall.core.cards import DECK, JOKERS, RANKS, UNKNOWN, Card, parse_remembered
from cardhall.core.errors import CardhallError
from cardhall.core.game import Deal, GameRound, Rules
from cardhall.core.games import GAMES, game_named, game_of
from cardhall.core.language import Phrase
from cardhall.core.record import HandRecord
from cardhall.settings.check import at_keys, check_table
from cardhall.settings.keys import as_written, build, values_of
from cardhall.settings.presets import LATER_SIDE_BETS

MARK = "hand1"
LONGEST = 8000

_DIGITS = string.digits + string.ascii_letters
_CARDS = (*DECK, *map(Card, RANKS + JOKERS), UNKNOWN)
_SEEN = (*map(Card, RANKS), *DECK)
_MOST_BYTES = 100_000
_Index = Annotated[int, Meta(ge=0)]


class _Packed(Struct, array_like=True, omit_defaults=True):
    preset: str
    """A key of `_bases`."""
    cards: bytes
    moves: bytes
    """A number. Each digit, from the lowest, is a move's place among the sorted legal moves."""
    bets: list[int] = []
    bankrolls: list[int] | None = None
    seat: _Index = 0
    changes: dict[str, Any] = {}
    """Each dotted key in which the rules differ from the preset's."""
    side_bets: list[dict[str, int]] = []
    owners: list[_Index] = []
    seen: bytes = b""
    """How many of each of `_SEEN` the player had seen in earlier rounds."""
    automatic: list[_Index] = []
    remembered: bool = False


def is_line(text: str) -> bool:
    return re.search(rf"\bhand\d[{_DIGITS}]{{8}}", text) is not None


def write_line(record: HandRecord) -> str:
    deal, game = record.deal, record.game
    hand, moves, unit = game.start(deal), 0, 1
    for move in record.moves:
        choices = _choices(hand)
        moves += unit * choices.index(game.bare_move(move))
        unit *= len(choices)
        hand.apply(move)
    preset, changes = _nearest_base(deal.rules)
    if not any(deal.side_bets) and [*changes.get("side_bets", ())] == [LATER_SIDE_BETS.get(preset)]:
        # The file lacks this table's paytable, which would be most of the line.
        del changes["side_bets"]
    seen = Counter(record.seen)
    packed = _Packed(
        preset,
        bytes(_CARDS.index(card) for card in deal.cards[: hand.drawn]),
        _as_bytes(moves),
        list(deal.bets),
        list(deal.bankrolls) if deal.bankrolls else None,
        record.seat,
        changes,
        list(map(dict, deal.side_bets)),
        list(deal.owners),
        bytes(min(seen[card], 255) for card in _SEEN).rstrip(b"\0"),
        sorted(record.automatic),
        deal.remembered,
    )
    number, line = int.from_bytes(zlib.compress(msgspec.msgpack.encode(packed), 9)), ""
    while number:
        number, digit = divmod(number, len(_DIGITS))
        line = _DIGITS[digit] + line
    return MARK + line


def read_line(text: str) -> HandRecord:
    """Words before the line are passed over, and so are gaps and marks that wrapping left in it."""
    if len(text) > 2 * LONGEST:
        raise CardhallError(Phrase("hands.line_too_long", most=f"{LONGEST:,}"))
    if (found := re.search(rf"(?s)\b(hand\d)([{_DIGITS}]{{8}}.*)", text)) is None:
        raise CardhallError(Phrase("hands.not_a_line", mark=MARK))
    if found[1] != MARK:
        raise CardhallError(Phrase("hands.newer_line"))
    try:
        packed = _unpack(re.findall(f"[{_DIGITS}]+", found[2]))
        rules, cards = _rules(packed), [_CARDS[number] for number in packed.cards]
        (game := game_of(rules)).check_cards(rules, cards)
        counts = zip(_SEEN, packed.seen, strict=False)
        seen = [card for card, count in counts for _ in range(count)]
        game.check_cards(rules, seen)
        deal = Deal(
            rules, cards, packed.bets, packed.bankrolls, seen, (), packed.side_bets, packed.owners
        )
        deal = replace(deal, remembered=packed.remembered)
        hand, moves = game.start(deal), int.from_bytes(packed.moves)
        while choices := _choices(hand):
            moves, place = divmod(moves, len(choices))
            hand.apply(choices[place])
        made, automatic = list(map(str, hand.moves)), frozenset(packed.automatic)
        if moves or packed.seat >= hand.seats or any(at >= len(made) for at in automatic):
            raise ValueError(text)
        if UNKNOWN in cards or deal.remembered:
            _check_remembered(deal, made, packed.seat)
    except (ValueError, LookupError, msgspec.MsgspecError):
        raise CardhallError(Phrase("hands.damaged_line")) from None
    return HandRecord(packed.preset, deal, made, seat=packed.seat, automatic=automatic)


def _check_remembered(deal: Deal[Any], moves: list[str], seat: int) -> None:
    """Its unknown cards are held to what a file's are."""
    game = game_of(deal.rules)
    if not (deal.remembered and game.held_keys):
        raise ValueError(deal.cards)
    told = game.held(deal, moves, seat)
    held = {key: parse_remembered(told.get(key, "")) for key in (*game.held_keys, *game.drawn_keys)}
    if game.remember(deal, held, moves, seat) != (deal.cards, moves):
        raise ValueError(deal.cards)


def _unpack(pieces: list[str]) -> _Packed:
    """The line ends with the first piece that makes it whole."""
    number = 0
    for piece in pieces:
        for digit in piece:
            number = number * len(_DIGITS) + _DIGITS.index(digit)
        stream = zlib.decompressobj()
        try:
            data = stream.decompress(_as_bytes(number), _MOST_BYTES)
        except zlib.error:
            continue
        if stream.eof:
            return msgspec.msgpack.decode(data, type=_Packed)
    raise ValueError(number)


def _as_bytes(number: int) -> bytes:
    return number.to_bytes((number.bit_length() + 7) // 8)


def _choices(hand: GameRound[Any]) -> list[str]:
    return sorted(map(str, hand.legal_moves()))


def _nearest_base(rules: Rules) -> tuple[str, dict[str, Any]]:
    wanted = as_written(values_of(rules))
    del wanted["description"]
    changes = {
        key: {k: value for k, value in wanted.items() if value != as_written(usual[k])}
        for key, base in _bases().items()
        if base.game == rules.game and (usual := values_of(base))
    }
    return min(changes.items(), key=lambda each: len(str(each[1])))


def _rules(packed: _Packed) -> Rules:
    """They are checked as those of a file are."""
    if (base := _bases().get(packed.preset)) is None:
        raise CardhallError(Phrase("hands.newer_line"))
    values, problems = check_table(packed.changes, type(base))
    rules = build(type(base), values_of(base) | values | {"game": base.game})
    if problems := problems or list(game_of(base).contradictions(rules)):
        raise at_keys(problems)
    return rules


@cache
def _bases() -> dict[str, Rules]:
    """A game that has no preset in the file starts from its default rules."""
    found = msgspec.json.decode((files(__package__) / "line_presets.json").read_bytes())
    listed = {rules["game"] for rules in found.values()}
    found |= {game: {"game": game} for game in GAMES if game not in listed}
    return {k: msgspec.convert(v, game_named(v["game"]).rules_type) for k, v in found.items()}
