"""Every kind of message goes through bytes and back."""

from pathlib import Path
from typing import get_args

import pytest

from cardhall.core.cards import parse_cards
from cardhall.core.game import Deal, Spot
from cardhall.core.language import Phrase, Words
from cardhall.core.record import HandRecord
from cardhall.protocol import commands as c
from cardhall.protocol import messages as to
from cardhall.protocol.accounts import Devices, Invite, NewPassword, ServerAddress
from cardhall.protocol.options import Clocks, TableOptions
from cardhall.protocol.people import BotChoice, Habits, Person
from cardhall.protocol.presence import TableListing, Whereabouts
from cardhall.protocol.progress import HandReview, Mark, Progress
from cardhall.protocol.snapshots import ChatLine, Notice, Status
from cardhall.protocol.wire import decode_asked, decode_event, encode
from tests.hall.test_shared import both_bet, gather
from tests.support import preset

DOWNTOWN, LANDLORD = preset("downtown").without_files(), preset("doudizhu").without_files()
ME, OPTIONS = Person(2, "小梅", "♠"), TableOptions(coded=True, hands=5)
PHRASE = Phrase("hall.then", some=Phrase("files.reason", reason="[b]"), move=2**70)
LISTING = TableListing(1, LANDLORD, (2,), ("小梅",), 3, ("Cy",), OPTIONS, None)
PRESENCE = to.PresenceChanged({1: Whereabouts(2, "小梅", "Duel", "duel", 7), 2: None}, {1: LISTING})
FILES = to.HostFilesChanged({"friday@host": DOWNTOWN}, {"plum": {"felt": "#3d1a47"}})
RECORD = HandRecord(
    "x", Deal(DOWNTOWN.rules, parse_cards("As 9"), [10], None, [], [], [], []), ["hit"], ["Ann"]
)

COMMANDS = [
    c.PlaceWager(c.NoChips()),
    c.PlaceWager((Spot(10, {"pair": 5}), Spot(25))),
    c.MakeMove("hit"),
    c.Autoplay(True),
    c.StartAgain(),
    c.Say("你好"),
    c.TakeSeat(),
    c.ChangeSeat(-1),
    c.StartMatch(),
    c.Pause(True),
    c.SetClocks(Clocks(turn=0)),
    c.HandToBot(2),
    c.ShowHand(5),
    c.Refresh(),
    c.ChangeRules(DOWNTOWN),
    c.Leave(),
]
REQUESTS = [
    *(to.AtTable(1, command) for command in COMMANDS),
    to.Sit(DOWNTOWN),
    to.OpenTable(LANDLORD, OPTIONS),
    to.Join(3, True, "ABCDE"),
    to.PlayMatch(DOWNTOWN, OPTIONS),
    to.ResumeMatch(),
    to.PlayDaily("doudizhu"),
    to.Practise(RECORD, 1),
    to.Return(),
    to.LeaveTable(),
    to.FindTable("abcde"),
    to.SayInLobby("hello"),
    to.SetHabits(Habits("Mei", "♠", BotChoice(2, "easy", 1), True, 0.5)),
    to.Rename("Mei"),
    to.ResetBankroll(DOWNTOWN),
    to.RenamePreset("friday", "Late night"),
    to.DeletePreset("friday"),
    to.PresetSaved(),
    to.SaveEdge(DOWNTOWN.rules, -0.004),
    to.SaveReviews("chart", [HandReview(1, -0.1, 2, 1, 0.0, [(0, PHRASE, "a.leak", 1.5)])]),
    to.SaveNote(1, "Friday", True),
    to.AddHand(RECORD),
    to.DeleteHands([1, 2]),
    to.SaveDrill("european", "hard 16", Progress(3, 1, 2, 700_000)),
    to.SaveMark("european", "hard", Mark(11, True)),
    to.AddDevice(),
    to.RemoveDevice("password"),
    to.ProposePassword(),
    to.UsePassword(),
    to.OpenShownHand(),
    to.InviteFriend("Mei"),
    to.Moderate(2, "ban"),
    to.OfferPreset(DOWNTOWN),
]
EVENTS = [
    PRESENCE,
    FILES,
    to.SaidInLobby(ChatLine(1, "Cy", "hi", 3)),
    to.ChatRemoved(3),
    to.HostChanged(True),
    to.PersonChanged(ME),
    to.ChipsChanged(),
    to.PresetsChanged(),
    to.Announced(PHRASE),
    to.Welcome(ME, Clocks(), PRESENCE, (), FILES, Devices("key", ServerAddress("h", 22)), True),
    *(to.Answered(1, value) for value in (None, 4, "key", LISTING, NewPassword("mei-1", "x"))),
    to.Answered(1, to.ShownHand(RECORD)),
    to.Answered(1, Notice.of("refusal", PHRASE)),
    to.Answered(1, Invite("join-abcd", ServerAddress("h", 22, web="https://h/"))),
    to.Answered(1, error=Notice.of("fault", Phrase("store.full", path=Path("/a/b.db"), why="x"))),
]


def test_no_kind_of_message_is_left_out():
    assert set(map(type, COMMANDS)) == set(get_args(c.Command))
    assert set(map(type, REQUESTS)) == set(to.Request.__subclasses__())
    assert {*map(type, EVENTS), to.TableChanged} == set(to.Event.__subclasses__())


@pytest.mark.parametrize("asking", REQUESTS, ids=lambda each: type(each).__name__)
def test_a_request(asking):
    assert decode_asked(encode(to.Asked(7, asking))) == (7, asking)


@pytest.mark.parametrize("event", EVENTS, ids=lambda each: type(each).__name__)
def test_an_event(event):
    assert decode_event(encode(event)) == event


@pytest.mark.parametrize(
    ("table", "bet"), [("double-deck", 25), ("classic", 0), ("doudizhu", 0), ("doudizhu-wild", 0)]
)
async def test_every_snapshot_of_a_hand(home, table, bet):
    _, ann, bo = await gather(home, table, "")
    game = preset(table).game
    await ann.send(c.Say("hello"))
    await both_bet(ann, bo, bet)
    while movers := [who for who in (ann, bo) if who.now.status is Status.MOVING]:
        await movers[0].move(game.bot_move(movers[0].now.view, game.bot_levels[0]))
    assert ann.now.tally.rounds >= 1
    event = to.TableChanged(1, game.name, ann.snapshots)
    assert decode_event(encode(event)) == event


def test_a_guest_is_not_shown_the_folders_of_a_path_that_came_through_bytes():
    fault = Phrase(
        "store.full", path=Path("/srv/secret/c.db"), why=OSError(28, "No room", "/srv/x")
    )
    said = Words(guest=True)(decode_event(encode(to.Announced(fault))).message)
    assert ("c.db (No room)" in said, "/srv" in said) == (True, False)
