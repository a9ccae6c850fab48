"""What people do to a whole shared table: set its pace, and show it a hand."""

from msgspec.structs import replace

from cardhall.core.errors import CardhallError, IllegalMove
from cardhall.core.language import Phrase
from cardhall.core.record import HandRecord
from cardhall.hall.guest import Guest
from cardhall.hall.hand import TableHand
from cardhall.hall.table import Table
from cardhall.protocol.commands import HandToBot, Pause, SetClocks
from cardhall.protocol.people import Person
from cardhall.protocol.snapshots import Showing
from cardhall.store.archive import Archive, Filter


def set_pace(table: Table, guest: Guest, command: Pause | SetClocks | HandToBot) -> None:
    room, name = table.room, guest.person.name
    if not room.shared or room.closed:
        raise CardhallError(Phrase("hall.not_allowed"))
    in_charge = room.in_charge or room.host
    if not (guest.host or guest.person.id in (room.host.id, in_charge.id)):
        raise IllegalMove(Phrase("pace.not_in_charge", name=in_charge.name))
    match command:
        case Pause(on):
            room.pause(on)
            room.announce(
                guest.person, Phrase("pace.paused_by" if on else "pace.resumed_by", name=name)
            )
        case SetClocks(clocks):
            room.set_clocks(clocks)
            news = "pace.clocks_set" if clocks.turn else "pace.clocks_off"
            room.announce(guest.person, Phrase(news, name=name, seconds=f"{clocks.turn:g}"))
        case HandToBot(person):
            if (seat := room.seat_of(Person(person))) is None:
                raise IllegalMove(Phrase("pace.no_seat"))
            seat.with_bot = True
            room.announce(
                guest.person, Phrase("pace.handed_over", name=name, absent=seat.person.name)
            )


def show_hand(table: Table, guest: Guest, hand: TableHand | int | None) -> None:
    """A finished hand, or a line of their history.

    It has the cards that the hand used, and nothing else of its shoe.
    """
    room, person = table.room, guest.person
    if not room.shared:
        raise IllegalMove(Phrase("hall.no_chat"))
    if guest.muted:
        raise CardhallError(Phrase("accounts.muted"))
    record = _stored(table, person, hand) if isinstance(hand, int) else _seen(table, person, hand)
    if record is None:
        raise IllegalMove(Phrase("pace.nothing_to_show"))
    deal = record.deal
    bare = replace(deal, cards=deal.cards[: record.play().drawn], seen=(), seen_from=())
    latest = max((t.dealer.hand.number for t in room.tables if t.dealer.hand), default=0)
    room.shown = (
        Showing(room.chat.take_turn(person), person, latest),
        replace(record, deal=bare, proof=None),
    )
    room.refresh()


def _seen(table: Table, person: Person, hand: TableHand | None) -> HandRecord | None:
    if hand is None:
        return None
    names, moves = [who.name for who in hand.occupants], list(map(str, hand.round.moves))
    seat = next(iter(hand.seats_of(person)), 0)
    return HandRecord(
        table.dealer.preset.key, hand.deal, moves, names, seat, automatic=hand.automatic
    )


def _stored(table: Table, person: Person, result: int) -> HandRecord | None:
    if (ledger := table.dealer.ledger) is None or not 0 < result < 2**62:
        return None
    archive = Archive(ledger.database, person.id)
    # A note is for its writer alone.
    found = archive.page(Filter(id=result))
    return replace(archive.record(result), note="", star=False) if found else None
