"""The expert's choice where its network sees no difference, or prefers the scolded move."""

import numpy as np
import pytest

from cardhall.doudizhu.bots import expert
from cardhall.doudizhu.bots.levels import ranked
from cardhall.doudizhu.engine.plays import move_of
from cardhall.doudizhu.engine.rules import DouDizhuRules, Scoring
from tests.doudizhu.tables import position


def choice(monkeypatch, position, favourite, odds=(-2, -2)):
    """`odds` are the log-odds of the network's favourite, and of every other move."""
    rows = [
        (1, odds[0], 0) if move_of(p) == favourite else (0, odds[1], 0) for p in position.options
    ]
    monkeypatch.setattr(expert, "outputs", lambda position, networks: np.array(rows, float))
    return ranked(position, "expert")[0].move


@pytest.mark.parametrize("odds", [-6, -2], ids=["lost", "behind"])
@pytest.mark.parametrize(
    ("table", "scolded", "better"),
    [
        pytest.param((2, "3599K", None, {0: 1}), "9", "99", id="splits a pair for one card"),
        pytest.param((2, "359K", None, {0: 1}), "3", "K", id="leads low to one card"),
        pytest.param((2, "3368A", "5", {0: 1}), "6", "A", id="blocks too low"),
        pytest.param((1, "357AA", "99", {0: 2}), "pass", "AA", id="lets two cards run"),
        pytest.param((2, "3355", None, {0: 2}), "33", "3 5", id="leads a pair to two cards"),
        pytest.param((2, "34682", "A", {}), "2", "pass", id="beats a partner's ace"),
        pytest.param((1, "369992", "4445", {0: 2}), "9992", "3999 6999", id="throws a 2 away"),
    ],
)
def test_of_equal_moves_it_avoids_what_a_partner_would_scold(
    monkeypatch, table, scolded, better, odds
):
    assert choice(monkeypatch, position(*table), scolded, (odds, odds)) in better.split()


def test_a_move_that_is_clearly_better_stands(monkeypatch):
    assert choice(monkeypatch, position(2, "3599K", counts={0: 1}), "9", (0, -2)) == "9"


def test_a_lost_game_is_not_doubled_out_of_habit(monkeypatch):
    table = position(2, "3579999", "KK", counts={0: 2, 1: 2})
    assert choice(monkeypatch, table, "pass", (-6, -6)) == "pass"


def test_a_partner_who_plays_next_may_be_fed(monkeypatch):
    assert choice(monkeypatch, position(1, "4599K", counts={0: 1, 2: 1}), "4") == "4"


@pytest.mark.parametrize(
    ("odds", "bonus", "move"), [(4, 0.9, "3"), (4, 0.05, "344448"), (1, 0.9, "344448")]
)
def test_a_certain_win_gives_way_only_to_a_bomb_that_is_likely(monkeypatch, odds, bonus, move):
    table = position(0, "344448")
    rows = [(1, odds, bonus) if move_of(p) == "3" else (0, 4, 0) for p in table.options]
    monkeypatch.setattr(expert, "outputs", lambda position, networks: np.array(rows, float))
    vars(table)["rules"] = DouDizhuRules(scoring=Scoring(spring_doubles=False))
    assert ranked(table, "expert")[0].move == move
