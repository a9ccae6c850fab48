"""Moves that autoplay made are no part of a player's statistics."""

from cardhall.protocol.commands import Autoplay
from cardhall.store.archive import EVERYTHING
from cardhall.store.reviews import review_some
from cardhall.store.statistics import statistics
from tests.support import keep_reviews, open_hall, sit, until


async def test_only_the_players_own_moves_are_counted(home):
    me = await sit(open_hall(home, "2 T 3 T 4 T"))
    await me.bet(10)
    await me.move("hit")
    await me.send(Autoplay(True))
    await until(lambda: me.now.tally.rounds == 1)
    keep_reviews(me.archive, review_some(me.archive, EVERYTHING, 60))
    assert me.archive.record(1).moves == ["hit", "hit", "stand"]
    judged = statistics(me.archive, EVERYTHING).judged
    assert (judged.decisions, judged.wrong, judged.habits) == (1, 0, [])
