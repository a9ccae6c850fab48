from collections import Counter
from random import Random

import pytest

from cardhall.errors import IllegalMove
from cardhall.hall.hall import Hall
from cardhall.hall.practice import PracticeTable
from cardhall.history.database import Database
from cardhall.history.hand_file import check_proof
from cardhall.money import chips
from cardhall.settings.presets import Preset
from tests.support import audit, open_hall, play_out, preset


def sit(hall, table, **options):
    guest = hall.enter()
    return hall.sit_alone(guest, table, **options), guest.player, hall.archive(guest)


def test_the_shoe_is_shuffled_once_the_cut_is_passed(home):
    table, player, _ = sit(open_hall(home, ""), preset("single-deck"))
    first, dealt = table.commitment, 0
    while table.commitment == first:
        assert dealt < 26
        play_out(table, player, 10)
        dealt += table.play.round.drawn
    assert (dealt >= 26, table.shoe_left) == (True, 1)


def test_a_seed_repeats_the_game_whatever_was_played_before(home):
    def cards():
        table, player, _ = sit(Hall(Database(home.database), rng=Random(4)), preset())
        play_out(table, player, 10)
        return table.play.deal.cards

    assert cards() == cards()


async def test_an_empty_shoe_goes_on_with_the_discards_and_still_verifies(home):
    table, player, archive = sit(
        open_hall(home, ""), preset(shoe__decks=1, shoe__penetration=0.9), bots=3
    )
    for _ in range(12):
        table.ready(player, 10)
        while table.in_play:
            await table.bots_done()
            if table.in_play:
                table.move(player, table.play.round.legal_moves()[1])
    records = [record for _, record in archive.stream()]
    assert any(record.proof.offset + len(record.deal.cards) > 52 for record in records)
    for record in records:
        assert max(Counter(record.deal.cards).values()) == 1
        check_proof(record, record.play())
    assert audit(home.database) == 12


def test_a_round_that_uses_up_the_whole_pack_is_called_off(home, monkeypatch):
    game = preset().game
    whole = game.shuffle
    monkeypatch.setattr(game, "shuffle", lambda rules, rng: whole(rules, rng)[:4])
    table, player, _ = sit(open_hall(home, "2 9 3 7"), preset())
    table.ready(player, 10)
    table.move(player, "hit")
    assert "called off" in str(table.take_fault(player))
    assert (table.in_play, table.purse(player), audit(home.database)) == (
        False,
        (chips(1000), 10, False),
        0,
    )


@pytest.mark.parametrize("bet", [5, 15, 110])
def test_a_bet_outside_the_limits_or_the_bankroll_is_refused(home, bet):
    table, player, _ = sit(open_hall(home), preset("five-card"))
    with pytest.raises(IllegalMove):
        table.ready(player, bet)
    assert table.play is None


async def test_dou_dizhu_resumes_with_the_same_bots_and_is_stored(home, run):
    table, player, _ = sit(
        Hall(Database(home.database), rng=Random(2)), preset("doudizhu"), level="easy"
    )
    table.ready(player)
    await table.bots_done()
    again, player, archive = sit(open_hall(home), preset("doudizhu"), level="normal")
    assert again.play.view(player) == table.play.view(player)
    assert sorted(seat.level for seat in again.play.seats) == ["", "easy", "easy"]
    while again.in_play:
        again.move(player, again.preset.game.bot_move(again.play.view(player), "easy"))
        await again.bots_done()
    assert again.purse(player).balance == archive.page()[0].net != 0
    assert "1 hands verified" in run("replay", "--check").stdout


def test_practice_has_the_same_cards_but_not_the_secret_rest_of_the_shoe(home):
    table, player, archive = sit(open_hall(home, "T 6 2 T 9  A 2 3 4 5 6 7 8"), preset())
    play_out(table, player, 10)
    practice = PracticeTable(archive.record(table.play.results[0]), 0, 0, player)
    practice.move(player, "hit")
    assert practice.play.view(player).seats[0].hands[0].total.points == 21
    assert practice.play.deal.cards[5:13] != table.play.deal.cards[5:13]
    assert (practice.in_play, audit(home.database), table.purse(player).balance) == (
        False,
        1,
        chips(1010),
    )


def test_a_seeded_shoe_is_not_left_for_ordinary_play(home):
    seeded, player, _ = sit(open_hall(home, ""), preset())
    play_out(seeded, player, 10)
    first, _, _ = sit(open_hall(home), preset())
    second, _, _ = sit(open_hall(home), preset())
    assert seeded.commitment != first.commitment == second.commitment


def test_an_unfinished_hand_is_finished_even_if_its_preset_became_another_game(home):
    table, player, _ = sit(open_hall(home, "T 9 9 8"), preset())
    table.ready(player, 10)
    again, player, _ = sit(open_hall(home), Preset("vegas-strip", preset("doudizhu").rules))
    assert "another game" in str(again.take_fault(player))
    again.move(player, "stand")
    assert (again.preset.rules.game, again.purse(player).balance) == ("blackjack", chips(1010))
