import asyncio

import pytest

from cardhall.errors import CardhallError, IllegalMove
from cardhall.hall.hall import Sharing, whereabouts
from cardhall.hall.shared import Clocks
from cardhall.history.notes import leaderboard
from cardhall.language import Words
from cardhall.money import chips
from tests.support import audit, open_hall, preset

TWO_SEATS = "Ts 9h 7d Kc 7s Tc"
NEVER = 3600


def gather(home, table="vegas-strip", cards=TWO_SEATS, **clocks):
    slow = dict.fromkeys(("betting", "turn", "dropped_turn", "seat"), NEVER)
    hall = open_hall(
        home, cards, sharing=Sharing(tables=3, tables_each=2, clocks=Clocks(**slow | clocks))
    )
    ann, bo = hall.enter("ann", "Ann"), hall.enter("bo", "Bo")
    table = hall.open_table(ann, preset(table), level="easy")
    hall.join(bo, table)
    return hall, table, ann, bo


def both_bet(table, ann, bo, bet=10):
    table.ready(ann.player, bet)
    assert not table.in_play
    table.ready(bo.player, bet)


async def until(test):
    async with asyncio.timeout(20):
        while not test():
            await asyncio.sleep(0.005)


async def test_two_people_play_in_turn_from_one_shoe(home):
    hall, table, ann, bo = gather(home)
    both_bet(table, ann, bo)
    with pytest.raises(IllegalMove, match="not your turn"):
        table.move(bo.player, "stand")
    table.move(ann.player, "stand")
    table.move(bo.player, "stand")
    standings = leaderboard(hall.database, "vegas-strip")
    assert [(s.name, s.net) for s in standings] == [("Ann", chips(10)), ("Bo", chips(-10))]
    assert whereabouts(hall, Words()) == ["Vegas Strip, shared: Ann, Bo"]


async def test_the_betting_window_deals_without_the_slow_and_the_clock_stands_for_them(home):
    _, table, ann, _ = gather(home, cards="T 7 K T", betting=0.01, turn=0.01)
    table.ready(ann.player, 10)
    await until(lambda: table.play and table.play.over)
    assert (table.play.round.moves, table.play.round.seats, table.deadline) == (["stand"], 1, None)


async def test_face_down_cards_and_watchers(home):
    hall, table, ann, bo = gather(home, "double-deck")
    cy = hall.enter("cy", "Cy")
    hall.join(cy, table, watch=True)
    both_bet(table, ann, bo)
    showing = [" ".join(map(str, table.play.view(guest.player).showing)) for guest in (ann, bo, cy)]
    assert showing == ["7d Ts Kc", "7d 9h 7s", "7d"]
    with pytest.raises(IllegalMove, match="you are watching"):
        table.move(cy.player, "stand")


async def test_a_dropped_player_gets_their_seat_and_cards_back(home):
    hall, table, ann, bo = gather(home)
    both_bet(table, ann, bo)
    before, deadline = table.play.view(ann.player), table.deadline
    hall.exit(ann, dropped=True)
    again = hall.enter("ann", "Ann")
    hall.join(again, hall.kept_seat(again))
    assert table.play.view(again.player) == before
    assert table.deadline == pytest.approx(deadline, abs=0.01), "dropping buys no time"
    table.move(again.player, "stand")


async def test_leaving_never_dodges_a_loss_and_the_empty_table_closes(home):
    hall, table, ann, bo = gather(home, dropped_turn=0.01, seat=0.02)
    both_bet(table, ann, bo)
    hall.exit(ann, dropped=True)
    hall.leave_table(bo)
    await until(lambda: not hall.tables)
    assert hall.archive(bo).balances() == {("vegas-strip", True): chips(990)}
    assert hall.archive(bo).record(2).proof.shoe is not None


async def test_a_restart_refunds_an_unfinished_shared_hand(home):
    _, table, ann, bo = gather(home)
    both_bet(table, ann, bo, 500)
    hall = open_hall(home, sharing=Sharing())
    guest = hall.enter("ann", "Ann")
    assert hall.sit_alone(guest, preset()).purse(guest.player) == (chips(1000), 500, False)
    assert audit(home.database) == 0


async def test_the_same_chips_cannot_be_staked_at_two_tables(home):
    hall, table, ann, bo = gather(home)
    table.ready(ann.player, 500)
    twin = hall.enter("ann", "Ann")
    alone = hall.sit_alone(twin, preset(payout__blackjack="none"))
    while not alone.in_play:
        alone.ready(twin.player, 10)
    table.ready(bo.player, 10)
    assert table.play.seat_of(ann.player) is None
    assert table.play.seat_of(bo.player) == 0
    assert "staked on a hand at another table" in str(table.take_fault(ann.player))


async def test_each_player_knows_the_cards_shown_since_they_sat_down(home):
    hall, table, ann, bo = gather(home)
    both_bet(table, ann, bo)
    for guest in (ann, bo):
        table.move(guest.player, "stand")
    cy = hall.enter("cy", "Cy")
    hall.join(cy, table)
    for guest in (ann, bo, cy):
        table.ready(guest.player, 10)
    assert [len(table.play.view(guest.player).earlier) for guest in (ann, bo, cy)] == [6, 6, 0]


async def test_a_coded_table_needs_its_code_and_guesses_run_out(home):
    hall, _, ann, bo = gather(home)
    table = hall.open_table(ann, preset(), with_code=True)
    hall.join(bo, table, code=f" {table.code.lower()}")
    cy = hall.enter("cy", "Cy")
    for _ in range(10):
        with pytest.raises(CardhallError, match="No table has that code"):
            hall.join(cy, table, watch=True, code="")
    with pytest.raises(CardhallError, match="Too many wrong codes"):
        hall.join(cy, table, code=table.code)


async def test_seats_and_tables_are_limited(home):
    hall, table, ann, _ = gather(home, "doudizhu", "")
    hall.join(hall.enter("cy", "Cy"), table)
    with pytest.raises(CardhallError, match="Every seat"):
        hall.join(hall.enter("di", "Di"), table)
    hall.open_table(hall.enter("ann", "Ann"), preset())
    with pytest.raises(CardhallError, match="You have opened 2 tables"):
        hall.open_table(ann, preset())
    hall.open_table(hall.enter("ed", "Ed"), preset())
    with pytest.raises(CardhallError, match="all the 3 shared tables"):
        hall.open_table(hall.enter("flo", "Flo"), preset())


async def test_bots_fill_dou_dizhu_and_stand_in_for_the_absent(home):
    hall, table, ann, bo = gather(home, "doudizhu", "", turn=0.001)
    both_bet(table, ann, bo, 0)
    assert [seat.level for seat in table.play.seats] == ["", "", "easy"]
    assert table.play.view(hall.enter("cy", "Cy").player).hands == (None, None, None)
    await until(lambda: table.play.over)
    assert (sum(table.play.round.net), audit(home.database)) == (0, 1)


async def test_chat_is_plain_short_and_slow(home):
    _, table, ann, bo = gather(home)
    table.say(ann.player, "a\x1b[2J\u202eb\nc")
    assert table.chat.lines[0] == ("Ann", "a[2Jb c")
    with pytest.raises(CardhallError, match="200 characters"):
        table.say(ann.player, "x" * 201)
    for _ in range(4):
        table.say(ann.player, "hello")
    with pytest.raises(CardhallError, match="too quickly"):
        table.say(ann.player, "hello")
    table.say(bo.player, "hello")
