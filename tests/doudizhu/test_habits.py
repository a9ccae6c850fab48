import pytest

from cardhall.doudizhu.bots.levels import ranked
from cardhall.doudizhu.bots.position import pack
from cardhall.doudizhu.bots.split import best_split
from cardhall.doudizhu.game import GAME
from tests.doudizhu.tables import played, position, stacked

both_levels = pytest.mark.parametrize("level", ["easy", "normal"])


def best(level, *args, **keys):
    return ranked(position(*args, **keys), level)[0].move


@pytest.mark.parametrize(
    ("hand", "plays"),
    [
        ("3456789", 1),
        ("345567789", 3),
        ("34556789", 2),
        ("345667789T", 2),
        ("33344479", 1),
        ("5BR", 2),
    ],
)
def test_the_search_finds_the_fewest_plays(hand, plays):
    assert best_split(pack(hand)).plays == plays


@both_levels
def test_bids_follow_the_strength_of_the_cards(level):
    assert GAME.bot_move(played(stacked("3456789TJKKAA22BR")).view(0), level) == "bid 3"
    assert GAME.bot_move(played(stacked("3344568899TJJQQKA")).view(0), level) == "bid 0"


@both_levels
@pytest.mark.parametrize(
    ("hand", "to_beat", "move"),
    [
        pytest.param("456789JJK", "3", "K", id="keeps a straight whole"),
        pytest.param("4556677QQ", "33", "QQ", id="keeps a chain of pairs whole"),
        pytest.param("468888TTJK", "55", "TT", id="keeps a bomb whole"),
        pytest.param("3457999TJQ2B", "6668", "3999", id="carries a low kicker"),
        pytest.param("34679TQBR", "2", "pass", id="keeps the rocket for later"),
        pytest.param("8888", "A", "8888", id="goes out"),
    ],
)
def test_following_the_landlord(level, hand, to_beat, move):
    assert best(level, 1, hand, to_beat) == move


@both_levels
def test_a_2_or_a_joker_is_not_thrown_away_as_a_kicker(level):
    assert best(level, 0, "333556677882B") in ("333", "55667788")


@both_levels
def test_a_partners_high_play_is_left_alone(level):
    assert best(level, 2, "3468TT2R", "K") == "pass"
    assert best(level, 2, "34689999", "QQ") == "pass"


@both_levels
def test_a_partner_who_is_about_to_go_out_is_fed(level):
    assert best(level, 1, "33556677KK", counts={2: 1}) == "3"
    assert best(level, 1, "3779TQQK", counts={2: 2}) == "77"


@both_levels
def test_an_opponent_with_one_card_is_denied(level):
    assert best(level, 0, "3599K", counts={1: 1}) == "99"
    assert best(level, 0, "359K", counts={1: 1}) == "K"
    assert best(level, 2, "368TA", "5", counts={0: 1}) == "A"


@both_levels
def test_an_opponent_with_two_cards_is_denied(level):
    assert len(best(level, 2, "33559J", counts={0: 2})) == 1
    assert best(level, 1, "34567JJ22", "K", counts={0: 2}) == "2"


def test_normal_cashes_its_winners_before_its_last_weak_card():
    assert best("normal", 0, "322R") != "3"
