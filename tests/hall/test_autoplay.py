"""Moves that a person leaves to the table: forced passes, and a seat handed to a bot."""

import pytest

from cardhall.hall import clock
from cardhall.protocol.commands import Autoplay
from cardhall.protocol.snapshots import Status
from cardhall.store.archive import EVERYTHING
from cardhall.store.statistics import statistics
from tests.hall.test_shared import both_bet, gather
from tests.support import audit, open_hall, preset, sit, until
from tests.ui.deals import BOMB_GAME

# The second seat bids 3, and has plays that the first cannot beat.
LOSING_GAME = " ".join(BOMB_GAME.split()[17:34] + BOMB_GAME.split()[:17] + BOMB_GAME.split()[34:])


async def alone(home, cards):
    me = await sit(open_hall(home, cards), "doudizhu", level="easy")
    await me.bet()
    return me


async def rocket_led_against_bo(home):
    _, ann, bo = await gather(home, "doudizhu", BOMB_GAME)
    bo.guest.skips_forced_moves = True
    await both_bet(ann, bo, 0)
    await ann.move("bid 3")
    await ann.move("BR")
    return ann, bo


@pytest.mark.parametrize("by_itself", [True, False])
async def test_alone_a_forced_pass_is_made_at_once_and_never_asked_for(home, by_itself):
    me = await alone(home, LOSING_GAME)
    me.guest.skips_forced_moves = by_itself
    await me.move("bid 0")
    asked = []
    while me.now.status is Status.MOVING:
        asked.append(me.now.view.must_pass)
        await me.move("pass")
    assert (any(asked), me.now.tally.rounds) == (not by_itself, 1)


async def test_among_people_a_forced_pass_looks_like_a_turn_that_was_thought_about(
    home, monkeypatch
):
    monkeypatch.setattr(clock, "THINKING", (0.1, 0.1))
    ann, bo = await rocket_led_against_bo(home)
    company = ann.now.company
    assert (ann.moves[-1], company.members[1].state) == ("BR", "thinking")
    assert company.deadline is not None and bo.now.status is Status.MOVING
    await until(lambda: ann.now.status is Status.MOVING)
    await ann.move("2222")
    await until(lambda: ann.now.status is Status.MOVING)
    assert (ann.moves[-2:], bo.now.away, bo.notices) == (["pass", "pass"], False, "")


async def test_among_people_a_forced_pass_can_be_made_sooner(home, monkeypatch):
    monkeypatch.setattr(clock, "THINKING", (3600, 3600))
    ann, bo = await rocket_led_against_bo(home)
    await bo.move("pass")
    assert ann.moves == ["bid 3", "BR", "pass", "pass"]


async def test_a_bot_finishes_the_game_and_gives_the_seat_back(home):
    me = await alone(home, BOMB_GAME)
    await me.send(Autoplay(True))
    assert (me.now.status, me.now.autoplay, audit(home.database)) == (Status.BETTING, False, 1)
    assert "no hand in play" in await me.refusal(Autoplay(True))
    assert statistics(me.archive, EVERYTHING).roles == {"doudizhu.wins_as.landlord": (1, 1)}


async def test_a_bot_keeps_to_the_screens_pace_so_that_the_seat_can_be_taken_back(home):
    me = await alone(home, BOMB_GAME)
    me.guest.bot_pause = 3600
    await me.send(Autoplay(True))
    assert (me.moves, me.now.status, me.now.autoplay) == (["bid 3"], Status.WAITING, True)
    await me.send(Autoplay(False))
    await me.move("BR")
    assert (me.now.status, me.now.autoplay) == (Status.MOVING, False)


async def test_the_others_see_a_bot_take_over_and_nobody_is_away(home, monkeypatch):
    monkeypatch.setattr(clock, "THINKING", (0, 0))
    monkeypatch.setattr(clock, "READING_A_BOT", 0)
    ann, bo = await rocket_led_against_bo(home)
    await bo.send(Autoplay(True))
    assert ann.now.company.members[1].state == "autoplay"
    await ann.send(Autoplay(True))
    assert [member.state for member in bo.now.company.members] == ["here", "here", "bot"]
    assert (bo.now.tally.rounds, ann.notices) == (1, "")


async def test_the_moves_of_autoplay_are_stored_as_not_the_players_own(home):
    me = await alone(home, BOMB_GAME)
    me.guest.bot_pause = 3600
    await me.send(Autoplay(True))
    await me.send(Autoplay(False))
    me = await sit(open_hall(home), "doudizhu", level="easy")
    while me.now.status is Status.MOVING:
        await me.move(preset("doudizhu").game.stand_in_move(me.now.view))
    assert me.archive.record(1).automatic == {0}


async def test_a_hand_at_blackjack_can_be_handed_over_too(home):
    me = await sit(open_hall(home, "Ts 9d 6h 8c 5s"), preset())
    await me.bet(10)
    await me.send(Autoplay(True))
    assert me.now.tally.rounds == 1


async def test_among_people_a_bot_in_someones_seat_does_not_pretend_to_think(home, monkeypatch):
    monkeypatch.setattr(clock, "THINKING", (0, 3600))
    monkeypatch.setattr(clock, "READING_A_BOT", 3600)
    ann, bo = await rocket_led_against_bo(home)
    await bo.send(Autoplay(True))
    await ann.send(Autoplay(True))
    assert bo.now.tally.rounds == 1


async def test_autoplay_is_not_seen_to_stop_before_the_last_card(home):
    me = await alone(home, BOMB_GAME)
    await me.move("bid 3")
    assert me.now and await me.client.send(Autoplay(True)) is None
    assert me.now.autoplay
    first = len(me.snapshots)
    await until(lambda: me.now.tally.rounds)
    assert {s.autoplay for s in me.snapshots[first:] if s.in_play} == {True}
    assert not me.now.autoplay
