"""What a typed play means with 7s wild."""

import pytest

from cardhall.doudizhu.plain_input import moves_meant
from tests.doudizhu.tables import played, with_sevens_wild


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("345(6)7", "345(6)7"),
        ("3 4 5 (six) 7", ""),
        ("king, (king)", "K(K)"),
        ("10 j q k (a)", "TJQK(A)"),
        ("34577", "345(6)7"),
        ("34567", "345(6)7"),
        ("3-7", "345(6)7"),
        ("对k", "K(K)"),
        ("77", "77"),
        ("33", "33"),
        ("3333", "333(3)"),
        ("3337", "333(3) 3337"),
        ("tjqk7", "TJQK(A) (9)TJQK"),
        ("66", "66"),
        ("brk", "KBR"),
        ("3k7", "37K"),
        ("3(", ""),
    ],
)
def test_a_lead(typed, meant):
    view = played(with_sevens_wild("333457789TJQK2222"), "bid 3").view(0)
    assert moves_meant(typed, view) == meant.split()


def test_only_readings_that_beat_the_play_are_offered():
    deal = with_sevens_wild("9TJQK" + "333344445555" + "7TJQK")
    assert moves_meant("7tjqk", played(deal, "bid 3", "9TJQK").view(1)) == ["TJQK(A)"]


def test_a_play_that_is_too_low_does_not_become_a_bomb_unasked():
    deal = with_sevens_wild("KKK" + "44445555666688" + "3337")
    assert moves_meant("3337", played(deal, "bid 3", "KKK4").view(1)) == ["333(3)", "3337"]
