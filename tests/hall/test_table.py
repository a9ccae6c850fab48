"""One person's own table, through its client."""

from collections import Counter
from random import Random

import pytest

from cardhall.core.cards import Seeded
from cardhall.core.game import Spot
from cardhall.core.money import chips
from cardhall.formats.hand_file import check_proof
from cardhall.hall.hall import Hall
from cardhall.protocol.commands import MakeMove, PlaceWager, StartAgain
from cardhall.protocol.people import Bot
from cardhall.protocol.snapshots import Status
from cardhall.settings.presets import Preset
from cardhall.store.database import Database
from tests.support import Player, audit, open_hall, preset, sit, wager


def seeded(home, seed):
    return Hall(Database(home.database), rng=Random(seed))


async def test_the_shoe_is_shuffled_once_the_cut_is_passed(home):
    me = await sit(open_hall(home, ""), "single-deck")
    first, dealt = me.now.shoe.commitment, 0
    while me.now.shoe.commitment == first:
        assert dealt == me.now.shoe.dealt == len(me.now.seen) < 26
        await me.play_out(10)
        dealt += me.now.view.cards_out
    assert (dealt >= 26, me.now.shoe.dealt, me.now.seen) == (True, 0, ())


async def test_a_seed_repeats_the_game_whatever_was_played_before(home):
    async def cards():
        me = await sit(seeded(home, 4))
        await me.play_out(10)
        return me.now.view.showing

    assert await cards() == await cards()


async def test_an_empty_shoe_goes_on_with_the_discards_and_still_verifies(home):
    me = await sit(open_hall(home, ""), preset(shoe__decks=1, shoe__penetration=0.9), seats=3)
    for _ in range(12):
        await me.play_out(10)
    records = [record for _, record in me.archive.stream()]
    assert any(record.proof.offset + len(record.deal.cards) > 52 for record in records)
    for record in records:
        assert max(Counter(record.deal.cards).values()) == 1
        check_proof(record, record.play())
    assert audit(home.database) == 12


async def test_a_round_that_uses_up_the_whole_pack_is_called_off(home, monkeypatch):
    game = preset().game
    whole = game.shuffle
    monkeypatch.setattr(game, "shuffle", lambda rules, rng: whole(rules, rng)[:4])
    me = await sit(open_hall(home, "2 9 3 7"))
    await me.bet(10)
    await me.move("hit")
    assert "called off" in me.notices
    assert (me.now.status, me.now.hand, me.now.purse.balance) == (Status.BETTING, None, chips(1000))
    assert audit(home.database) == 0


@pytest.mark.parametrize(
    ("table", "command", "reason"),
    [
        ("five-card", wager(5), "10"),
        ("five-card", wager(15), "10"),
        ("five-card", wager(110), "110"),
        ("five-card", wager(), "10"),
        ("five-card", PlaceWager(()), "1 to 3 spots"),
        ("five-card", PlaceWager((Spot(10),) * 4), "1 to 3 spots"),
        ("five-card", PlaceWager((Spot(60), Spot(50))), "cannot cover a bet of 110"),
        ("downtown", PlaceWager((Spot(10, {"pair": 5}),)), "it has pairs, poker"),
        ("downtown", PlaceWager((Spot(10, {"pairs": 101}),)), "Perfect Pairs takes 1 to 100"),
        ("downtown", PlaceWager((Spot(10, {"pairs": -1}),)), "Perfect Pairs takes 1 to 100"),
        ("doudizhu", PlaceWager((Spot(0), Spot(0))), "bet"),
        ("five-card", PlaceWager((Spot(10, {"pair": 5}),)), "no side bets"),
        ("classic", wager(10), "bet"),
        ("doudizhu", wager(10), "bet"),
    ],
)
async def test_a_wager_that_the_table_does_not_take_is_refused(home, table, command, reason):
    me = await sit(open_hall(home), table)
    assert reason in await me.refusal(command)
    assert (me.now.hand, me.now.status) == (None, Status.BETTING)


async def test_the_purse_offers_only_bets_that_it_covers(home):
    me = await sit(open_hall(home, "T 9 7 T"), preset(stakes__bankroll=62, stakes__step=15))
    assert (me.now.purse.limits.within(62).max, me.now.purse.last_wager) == (55, (Spot(10),))
    await me.play_out(40)
    assert me.now.purse.last_wager == (Spot(10),)


async def test_dou_dizhu_resumes_with_the_same_bots_and_is_stored(home, run):
    before = await sit(seeded(home, 2), "doudizhu", level="easy")
    await before.bet()
    me = await sit(open_hall(home), "doudizhu", level="normal")
    assert me.now.view == before.now.view
    assert [who.level for who in me.now.hand.occupants if isinstance(who, Bot)] == ["easy"] * 2
    while me.now.in_play:
        await me.move(preset("doudizhu").game.bot_move(me.now.view, "easy"))
    assert me.now.purse.total == me.archive.page()[0].net != 0
    assert "1 hands verified" in run("replay", "--check").stdout


async def test_when_all_pass_the_cards_are_dealt_again(home, monkeypatch):
    monkeypatch.setattr(preset("doudizhu").game, "bot_move", lambda view, level: "bid 0")
    me = await sit(open_hall(home, ""), "doudizhu")
    await me.bet()
    await me.move("bid 0")
    assert (me.now.hand.number, me.now.status, audit(home.database)) == (2, Status.MOVING, 1)


async def test_practice_has_the_same_cards_but_not_the_secret_rest_of_the_shoe(home):
    hall = open_hall(home, "T 6 2 T 2  2 2 2 2 2")
    me = await sit(hall)
    await me.play_out(10)
    record, drawn = me.archive.record(me.now.tally.latest[0].history_id), set()
    for _ in range(5):
        practice = Player(hall, me.guest, hall.practise(me.guest, record, 0))
        await practice.move("hit")
        assert practice.now.view.seats[0].hands[0].total.points == 14
        await practice.move("stand")
        assert practice.now.status is Status.FINISHED
        drawn.add(practice.now.view.dealer.cards[2].rank)
    assert drawn != {"2"}
    assert (audit(home.database), me.now.purse.balance) == (1, chips(990))


async def test_a_seeded_shoe_is_not_left_for_ordinary_play(home):
    known = await sit(Hall(Database(home.database), rng=Seeded(1)))
    await known.play_out(10)
    shoes = [known.now.shoe] + [(await sit(open_hall(home))).now.shoe for _ in range(2)]
    assert shoes[0].commitment != shoes[1].commitment == shoes[2].commitment


@pytest.mark.parametrize("seeds", [(1, None), (None, 1), (1, 2)])
async def test_a_hand_resumed_across_a_seed_is_the_last_of_its_shoe(home, seeds):
    first, second = (Hall(Database(home.database), rng=seed and Seeded(seed)) for seed in seeds)
    me = await sit(first)
    while not me.now.in_play:
        await me.bet(10)
    me = await sit(second)
    known = me.now.shoe.commitment
    while me.now.in_play:
        await me.move("stand" if "stand" in me.now.view.legal_moves else "decline")
    assert (me.now.shoe.commitment != known, me.now.shoe.dealt) == (True, 0)


async def test_an_unfinished_hand_is_finished_even_if_its_preset_became_another_game(home):
    await (await sit(open_hall(home, "T 9 9 8"), Preset("mine", preset().rules))).bet(10)
    me = await sit(open_hall(home), Preset("mine", preset("doudizhu").rules))
    assert "another game" in me.notices
    await me.move("stand")
    assert (me.now.rules.game, me.now.purse.balance) == ("blackjack", chips(1010))


async def test_two_windows_show_the_same_chips(home):
    hall = open_hall(home, "", "T K 7 Q")
    first, second = await sit(hall, "five-card", "Ann"), await sit(hall, "five-card", "Ann")
    assert first.now.purse.balance == chips(100)
    await second.play_out(100)
    assert (first.now.status, first.now.purse.balance) == (Status.BROKE, 0)
    await second.send(StartAgain())
    assert (first.now.status, first.now.purse.balance) == (Status.BETTING, chips(100))


async def test_a_bot_that_fails_is_announced_once_and_a_simpler_one_moves(
    home, monkeypatch, caplog
):
    game, asked = preset("doudizhu").game, []
    usual = game.bot_move

    def bot_move(view, level):
        asked.append(level)
        return {"expert": lambda: 1 / 0, "normal": lambda: "99999"}.get(
            level, lambda: usual(view, level)
        )()

    monkeypatch.setattr(game, "bot_move", bot_move)
    me = await sit(seeded(home, 2), "doudizhu", level="expert")
    await me.bet()
    while me.now.in_play:
        await me.move(usual(me.now.view, "easy"))
    assert (asked[:3], me.notices.count("a simpler one")) == (["expert", "normal", "easy"], 1)
    assert "ZeroDivisionError" in caplog.text and "99999" in caplog.text
    assert await me.refusal(MakeMove("pass"))
