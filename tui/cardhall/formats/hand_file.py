"""Reads a hand file. A fault in one hand never keeps the others from being read."""

import re
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from cardhall.core.cards import known
from cardhall.core.errors import CardhallError
from cardhall.core.game import Deal, GameRound
from cardhall.core.language import Phrase
from cardhall.core.money import as_number
from cardhall.core.record import HandRecord, Proof
from cardhall.core.shoe import Shoe
from cardhall.formats.hand_tables import FileTable, HandTable, hand_table
from cardhall.settings.check import at_keys, check_table, folded
from cardhall.settings.document import read_document
from cardhall.settings.folders import canonical
from cardhall.settings.keys import build, describe, keys_of
from cardhall.settings.numbers import read_whole
from cardhall.settings.presets import Preset, PresetLoader, Presets

FORMAT = 1
MEGABYTES = 100

_FORMAT_LINE = re.compile(r"""(?im)^[ \t]*format[ \t]*=[ \t"']*(\d{1,9})\b""")


class HandFile:
    """Hands are numbered from 1, in the file's order."""

    def __init__(
        self, path: Path, user_presets: Path | Presets | None = None, content: bytes | None = None
    ) -> None:
        self.path = path
        document = read_document(path, MEGABYTES, self._check_first_lines, content=content)
        top = folded(document.data)
        if "format" not in top and "hand" not in top:
            raise CardhallError(Phrase("hands.not_a_hand_file", path=path))
        self._check_format(top.get("format", FORMAT))
        values, problems = check_table(document.data, FileTable, also=["format"])
        if problems:
            raise document.error(problems)
        file = build(FileTable, values)
        self._hands = file.hand
        self._shoes = {shoe.commitment: Shoe(tuple(shoe.cards), shoe.salt) for shoe in file.shoe}
        presets = user_presets if isinstance(user_presets, Presets) else Presets(user_presets)
        self._presets = PresetLoader(presets, document)
        used = {canonical(str(_preset_of(hand))) for hand in self._hands}
        for name in file.presets.keys() - used:
            self._presets.load(name)

    def __len__(self) -> int:
        return len(self._hands)

    def play(self, number: int) -> tuple[HandRecord, GameRound[Any]]:
        """The hand's own `net` is not read."""
        table = {k: v for k, v in self._hands[number - 1].items() if canonical(k) != "net"}
        return self._play(*self._read(table))

    def check(self, number: int) -> tuple[HandRecord, GameRound[Any]]:
        """Raise unless the hand is legal, gives its `net` and came from its revealed shoe."""
        preset, written = self._read(self._hands[number - 1])
        record, hand = self._play(preset, written)
        # As a file writes them: its floats cannot hold the hundredths of a huge win.
        found, given = ([as_number(n) for n in net] for net in (written.net or (), hand.net))
        if written.net is not None and list(map(float, found)) != list(map(float, given)):
            raise CardhallError(Phrase("hands.wrong_net", found=found, given=given))
        check_proof(record, hand)
        return record, hand

    def fault(self, number: int, error: CardhallError) -> CardhallError:
        """The error, with the file and the hand in front of each line."""
        return CardhallError(
            *(
                Phrase("hands.at_hand", path=self.path, number=number, reason=r)
                for r in error.reasons
            )
        )

    def _check_format(self, found: object) -> None:
        try:
            version = read_whole(found)
        except ValueError:
            version = 0
        if version != FORMAT:
            key = "hands.newer" if version > FORMAT else "hands.bad_format"
            raise CardhallError(Phrase(key, path=self.path, found=describe(version or found)))

    def _check_first_lines(self, text: str) -> None:
        """A newer file may be long, or not even parse."""
        if line := _FORMAT_LINE.search(text, 0, 4096):
            self._check_format(line[1])

    def _read(self, table: dict[str, Any]) -> tuple[Preset, HandTable]:
        """The preset comes first, since its game says which other keys the hand has."""
        name = _preset_of(table)
        if not isinstance(name, str):
            found = {} if name is None else {"preset": name}
            _, problems = check_table(found, HandTable, complete=True)
            raise at_keys(problems[:1])
        preset = self._presets.load(name)
        game = preset.game
        struct = hand_table(tuple(game.file_keys.items()), (*game.held_keys, *game.drawn_keys))
        values, problems = check_table(table, struct, complete=True)
        if problems:
            raise at_keys(problems[:9])
        return preset, build(struct, values)

    def _play(self, preset: Preset, written: HandTable) -> tuple[HandRecord, GameRound[Any]]:
        game, rules = preset.game, preset.rules
        held = {key: getattr(written, key) for key in game.held_keys}
        given = [key for key, cards in held.items() if cards is not None]
        if given and written.cards is not None:
            raise at_keys([(given[0], Phrase("hands.two_forms"))])
        if not given and written.cards is None:
            allowed = keys_of(HandTable)["cards"].allowed
            raise at_keys([("cards", Phrase("files.missing_key", allowed=allowed))])
        held = {key: cards or [] for key, cards in held.items()}
        drawn = {key: getattr(written, key) or [] for key in game.drawn_keys}
        cards = [] if given else game.read_cards(rules, written.cards, drawn)
        game.check_cards(rules, cards or known(chain(*held.values())))
        try:
            # Not together with `cards`: a shoe that runs out deals its discards a second time.
            game.check_cards(rules, written.seen)
        except CardhallError as error:
            raise at_keys([("seen", Phrase("files.reason", reason=error.reasons[0]))]) from None
        for key in ("bankrolls", "side_bets", "owners"):
            if any(getattr(written, key) or ()) and not game.limits(rules):
                raise at_keys([(key, Phrase("hands.no_chips"))])
        owners = [owner - 1 for owner in written.owners]
        deal = Deal(rules, cards, written.bets, written.bankrolls, written.seen)
        deal = replace(deal, side_bets=written.side_bets, owners=owners, remembered=bool(given))
        moves = game.read_moves(rules, {key: getattr(written, key) for key in game.file_keys})
        if given:
            cards, moves = game.remember(deal, held | drawn, moves, written.seat - 1)
            deal = replace(deal, cards=cards)
        record = HandRecord(
            preset.key,
            deal,
            moves,
            written.names,
            written.seat - 1,
            written.time,
            self._proof(written),
            frozenset(number - 1 for number in written.automatic),
            written.note,
            written.star,
        )
        if (last := max(written.automatic, default=0)) > len(record.moves):
            reason = Phrase("hands.no_move", found=last, most=len(record.moves))
            raise at_keys([("automatic", reason)])
        hand = record.play()
        _check_seats(written, hand.seats)
        # A file may spell a move in many ways, and all that follows needs the game's own.
        return replace(record, moves=list(map(str, hand.moves))), hand

    def _proof(self, written: HandTable) -> Proof | None:
        if not written.commitment:
            return None
        if written.offset is None:
            allowed = keys_of(HandTable)["offset"].allowed
            raise at_keys([("offset", Phrase("files.missing_key", allowed=allowed))])
        return Proof(written.commitment, written.offset, self._shoes.get(written.commitment))


def check_proof(record: HandRecord, hand: GameRound[Any]) -> None:
    """Raise if the hand's shoe is revealed and is not the one promised, or dealt other cards."""
    proof = record.proof
    if proof is None or proof.shoe is None:
        return
    if proof.shoe.commitment != proof.commitment:
        raise CardhallError(Phrase("hands.wrong_commitment"))
    if not proof.shoe.gives(proof.offset, list(record.deal.cards[: hand.drawn])):
        raise CardhallError(Phrase("hands.wrong_cards", offset=proof.offset))


def _preset_of(hand: dict[str, Any]) -> object:
    return hand.get("preset") or folded(hand).get("preset")


def _check_seats(written: HandTable, seats: int) -> None:
    if written.seat > seats:
        raise CardhallError(Phrase("hands.no_seat", seat=written.seat, count=seats))
    # Seats after the last name go without one.
    for key, found in {"bets": len(written.bets), "names": max(len(written.names), seats)}.items():
        if found not in (0, seats):
            raise at_keys([(key, Phrase("hands.not_each_seat", found=found, seats=seats))])
