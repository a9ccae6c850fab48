"""The daily deal."""

from datetime import date, timedelta
from random import Random

import pytest

from cardhall.blackjack.coach.standards import chart_move
from cardhall.core.errors import CardhallError
from cardhall.hall.hall import Sharing
from cardhall.protocol.commands import Autoplay, MakeMove
from cardhall.protocol.snapshots import Status
from cardhall.session.daily import DailyDeals
from cardhall.store.archive import Archive
from cardhall.store.daily import Daily, DailyPlay
from tests.support import Player, enter, open_hall, preset

TODAY = date(2026, 3, 1)


async def sit(hall, name, game="blackjack", day=TODAY):
    guest = enter(hall, name)
    client = await hall.play_daily(guest, game, day)
    await client.at_rest()
    return Player(hall, guest, client)


async def finish(player, choose):
    while player.now.status is not Status.FINISHED:
        await (player.move(choose(player.now.view)) if player.now.in_play else player.bet())


def always_stand(view):
    return "stand" if "stand" in view.legal_moves else "decline"


async def test_everyone_gets_the_same_hands_and_is_ranked_by_their_moves_alone(home):
    hall = open_hall(home, sharing=Sharing())
    ann, bo = await sit(hall, "Ann"), await sit(hall, "Bo")
    assert ann.now.view.showing == bo.now.view.showing and ann.now.no_advice
    await finish(ann, always_stand)
    await finish(bo, chart_move)
    deals = DailyDeals(ann.archive, TODAY)
    (best, second) = deals.listings()[0].ranking
    assert (best.name, best.net, second.name) == ("Bo", 0, "Ann")
    assert second.net == sum(ann.now.daily.scores) < 0 and len(ann.now.daily.scores) == 10
    # No bankroll moves, and there is nothing to export or to share.
    assert (ann.archive.page(), ann.archive.balances()) == ([], {})
    assert deals.played("blackjack").secret
    with pytest.raises(CardhallError, match="new one tomorrow"):
        await sit(hall, "Ann")
    tomorrow = await sit(hall, "Ann", day=TODAY + timedelta(1))
    assert tomorrow.now.daily.scores == ()


async def test_a_move_is_not_taken_back_by_leaving_or_by_a_second_window(home):
    hall = open_hall(home)
    first, second = await sit(hall, "Ann"), await sit(hall, "Ann")
    await first.move(always_stand(first.now.view))
    assert await second.refusal(MakeMove(second.now.view.legal_moves[0]))
    assert second.now.status is Status.CLOSED
    again = await sit(open_hall(home), "Ann")
    assert again.now.daily == first.now.daily
    assert again.now.hand.number == len(first.now.daily.scores) + 1


async def test_dou_dizhu_scores_0_for_the_experts_own_moves(home):
    hall, game = open_hall(home), preset("doudizhu").game
    ann = await sit(hall, "Ann", "doudizhu")
    assert ann.now.view.landlord == ann.now.hand.own_seats[0]
    assert "without aids" in await ann.refusal(Autoplay(True))
    await finish(ann, lambda view: game.bot_move(view, "expert"))
    assert ann.now.view.landlord != ann.now.hand.own_seats[0]
    assert ann.now.daily.scores == (0, 0)


@pytest.mark.parametrize(
    ("days_ago", "streak"), [([0, 1, 3], 2), ([1, 2, 3], 3), ([2], 0), ([], 0)]
)
def test_a_streak_counts_finished_days_up_to_today_or_yesterday(home, days_ago, streak):
    hall = open_hall(home)
    guest, table = enter(hall), preset()
    hands = table.game.daily_hands(table.rules, Random(1))[:2]
    for ago in {*days_ago, 4}:
        daily = Daily(hall.database, TODAY - timedelta(ago), "blackjack")
        daily.offer(hall.database, hands)
        daily.save(hall.database, guest.person.id, 0, DailyPlay(["stand"], 0))
        daily.save(hall.database, guest.person.id, 1, DailyPlay(["hit"], None if ago == 4 else 0))
    assert DailyDeals(Archive(hall.database, guest.person.id), TODAY).streak == streak
