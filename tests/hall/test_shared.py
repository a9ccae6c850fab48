import pytest

from cardhall.core.errors import CardhallError
from cardhall.core.game import Spot
from cardhall.core.language import Words
from cardhall.core.money import chips
from cardhall.hall.hall import Sharing
from cardhall.protocol.commands import ChangeSeat, Leave, MakeMove, Say
from cardhall.protocol.options import Clocks, TableOptions
from cardhall.protocol.people import Bot
from cardhall.protocol.presence import who_is_where
from cardhall.protocol.snapshots import Status
from cardhall.store.leaderboard import leaderboard
from tests.support import Player, audit, enter, open_hall, preset, sit, until

TWO_SEATS = "Ts 9h 7d Kc 7s Tc"
NEVER = 3600


async def host(hall, name, table="vegas-strip", **options):
    guest = enter(hall, name, level="easy")
    return Player(hall, guest, await hall.open_table(guest, preset(table), **options))


async def join(hall, name, number=1, **options):
    guest = enter(hall, name)
    return Player(hall, guest, await hall.join(guest, number, **options))


async def gather(home, table="vegas-strip", cards=TWO_SEATS, **clocks):
    slow = dict.fromkeys(("betting", "turn", "seat"), NEVER)
    sharing = Sharing(tables=3, tables_each=2, clocks=Clocks(**slow | clocks))
    hall = open_hall(home, cards, sharing=sharing)
    return hall, await host(hall, "Ann", table), await join(hall, "Bo")


async def both_bet(ann, bo, bet=10):
    await ann.bet(bet)
    assert ann.now.status is Status.READY
    await bo.bet(bet)


async def test_two_people_play_in_turn_from_one_shoe(home):
    hall, ann, bo = await gather(home)
    await both_bet(ann, bo)
    assert "not your turn" in await bo.refusal(MakeMove("stand"))
    await ann.move("stand")
    await bo.move("stand")
    standings = leaderboard(hall.database, preset(), shared=True)
    assert leaderboard(hall.database, preset()) == []
    assert [(s.name, s.net) for s in standings] == [("Ann", chips(10)), ("Bo", chips(-10))]
    await until(lambda: hall.presence.told.people)
    assert who_is_where(hall.presence.told.people.values(), Words()) == [
        "Vegas Strip, shared: Ann, Bo"
    ]


async def test_the_betting_window_deals_without_the_slow_and_the_clock_stands_for_them(home):
    _, ann, _ = await gather(home, cards="T 7 K T", betting=0.01, turn=0.01)
    await ann.bet(10)
    await until(lambda: ann.now.tally.rounds)
    assert (ann.moves, len(ann.now.hand.occupants), ann.now.company.deadline) == (
        ["stand"],
        1,
        None,
    )
    assert ann.archive.record(1).automatic == {0}


@pytest.mark.parametrize(
    ("cards", "moves"),
    [
        ("6 5 4 T T 9", ["hit", "stand"]),
        ("8 6 8 T 9", ["stand"]),
        ("T T 6 7 5", ["hit"]),
        ("T A 9 7", ["decline", "stand"]),
    ],
)
async def test_the_clock_plays_by_the_chart_and_stakes_no_more_chips(home, cards, moves):
    _, ann, _ = await gather(home, cards=cards, betting=0.001, turn=0.001)
    await ann.bet(10)
    await until(lambda: ann.now.tally.rounds)
    assert ann.moves == moves


async def test_face_down_cards_and_watchers(home):
    hall, ann, bo = await gather(home, "double-deck")
    cy = await join(hall, "Cy", watch=True)
    await both_bet(ann, bo)
    showing = [" ".join(map(str, who.now.view.showing)) for who in (ann, bo, cy)]
    assert showing == ["7d Ts Kc", "7d 9h 7s", "7d"]
    assert (cy.now.status, ann.now.company.watchers) == (Status.WATCHING, ("Cy",))
    assert "you are watching" in await cy.refusal(MakeMove("stand"))


async def test_a_dropped_player_gets_their_seat_and_cards_back(home):
    hall, ann, bo = await gather(home)
    await both_bet(ann, bo)
    before = ann.now
    hall.exit(ann.guest, dropped=True)
    assert bo.now.company.members[0].state == "away"
    assert bo.now.company.deadline == before.company.deadline, "dropping costs no time"
    again = await join(hall, "Ann", hall.kept_seat(ann.guest))
    assert again.now.view == before.view
    assert again.now.company.deadline == before.company.deadline, "dropping buys no time"
    await again.move("stand")


async def test_leaving_never_dodges_a_loss_and_the_empty_table_closes(home):
    hall, ann, bo = await gather(home, cards=f"{TWO_SEATS} K", seat=0.02)
    await both_bet(ann, bo)
    hall.exit(ann.guest, dropped=True)
    await bo.send(Leave())
    await until(lambda: not hall.listings())
    await hall.at_rest()
    assert bo.archive.balances() == {("vegas-strip", True): chips(990)}
    assert bo.archive.record(2).proof.shoe is not None


async def test_a_restart_refunds_an_unfinished_shared_hand(home):
    _, ann, bo = await gather(home)
    await both_bet(ann, bo, 500)
    ann = await sit(open_hall(home, "T 9 9 8", sharing=Sharing()), name="Ann")
    assert (ann.now.purse.balance, ann.now.purse.last_wager) == (chips(1000), (Spot(500),))
    await ann.bet(500)
    assert audit(home.database) == 0


async def test_the_same_chips_cannot_be_staked_at_two_tables(home):
    hall, ann, bo = await gather(home)
    await ann.bet(500)
    twin = await sit(hall, name="Ann")
    while not twin.now.in_play:
        await twin.bet(10)
    await bo.bet(10)
    assert (ann.now.hand.own_seats, bo.now.hand.own_seats) == ((), (0,))
    assert "staked on a hand at another table" in ann.notices


async def test_each_player_knows_the_cards_shown_since_they_sat_down(home):
    hall, ann, bo = await gather(home)
    await both_bet(ann, bo)
    for who in (ann, bo):
        await who.move("stand")
    cy = await join(hall, "Cy")
    assert (cy.now.tally.rounds, cy.now.status) == (0, Status.BETTING)
    for who in (ann, bo, cy):
        await who.bet(10)
    assert [len(who.now.view.earlier) for who in (ann, bo, cy)] == [6, 6, 0]


async def test_a_coded_table_needs_its_code_and_guesses_run_out(home):
    hall, _, _ = await gather(home)
    code = (await host(hall, "Ann", options=TableOptions(coded=True))).now.company.code
    await join(hall, "Bo", 2, code=f" {code.lower()}")
    for _ in range(10):
        with pytest.raises(CardhallError, match="No table has that code"):
            await join(hall, "Cy", 2, watch=True)
    with pytest.raises(CardhallError, match="Too many wrong codes"):
        await join(hall, "Cy", 2, code=code)


async def test_seats_and_tables_are_limited(home):
    hall, _, _ = await gather(home, "doudizhu", "")
    *_, ivy = [await join(hall, name) for name in ("Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy")]
    assert (ivy.now.status, "Every seat" in ivy.notices) == (Status.WATCHING, True)
    await host(hall, "Ann")
    with pytest.raises(CardhallError, match="You have opened 2 tables"):
        await host(hall, "Ann")
    await host(hall, "Ed")
    with pytest.raises(CardhallError, match="all the 3 shared tables"):
        await host(hall, "Flo")


async def test_bots_fill_dou_dizhu_and_stand_in_for_the_absent(home):
    hall, ann, bo = await gather(home, "doudizhu", "", turn=0.001)
    cy = await join(hall, "Cy", watch=True)
    await both_bet(ann, bo, 0)
    assert [who.level for who in ann.now.hand.occupants if isinstance(who, Bot)] == ["easy"]
    assert "no hints" in str(ann.now.no_advice)
    await until(lambda: ann.now.tally.rounds and cy.now)
    assert {s.view.hands for s in cy.snapshots if s.in_play} == {(None, None, None)}
    assert (sum(ann.now.view.net), audit(home.database)) == (0, 1)


async def test_chat_is_plain_short_and_slow(home):
    _, ann, bo = await gather(home)
    await ann.send(Say("a\x1b[2J\u202eb\nc"))
    assert bo.now.company.chat == ((1, "Ann", "a[2Jb c", ann.guest.person.id),)
    assert "200 characters" in await ann.refusal(Say("x" * 201))
    for _ in range(4):
        await ann.send(Say("hello"))
    assert "too quickly" in await ann.refusal(Say("hello"))
    await bo.send(Say("hello"))


async def test_people_change_seats_between_hands_and_play_in_that_order(home):
    _, ann, bo = await gather(home)
    await bo.send(ChangeSeat(-1))
    assert [who.name for who in ann.now.seating] == ["Bo", "Ann"]
    assert await bo.refusal(ChangeSeat(-1))
    await both_bet(ann, bo)
    assert (bo.now.status, ann.now.hand.own_seats) == (Status.MOVING, (1,))
    assert await ann.refusal(ChangeSeat(-1))
