import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from click.testing import CliRunner

from cardhall.cli import cardhall
from cardhall.doudizhu.advice import expert_trouble, hints
from cardhall.doudizhu.bots import expert, network
from cardhall.doudizhu.bots.position import Position
from cardhall.doudizhu.engine.plays import move_of
from cardhall.doudizhu.game import GAME
from tests.doudizhu.tables import ONLINE, played, played_at_random, shuffled, stacked


def turns(seed):
    """The view of the seat to move, at each turn of a game played at random."""
    round = played_at_random(seed)
    for at in range(54, 54 + len(round.moves)):
        yield round.view(round.events[at].seat, at)


@pytest.mark.parametrize("level", GAME.bot_levels)
@pytest.mark.parametrize("fours", [True, False])
def test_bots_play_only_legal_moves(level, fours):
    for seed in range(3):
        round = GAME.start(shuffled(seed, plays={"four_with_two": fours}))
        while round.turn is not None:
            view = round.view(round.turn)
            moves = [hint.move for hint in hints(view, level)]
            assert sorted(moves) == sorted(round.legal_moves())
            round.apply(moves[0])
        assert sum(round.net) == 0


@pytest.mark.parametrize("level", GAME.bot_levels)
def test_a_view_gets_the_same_move_in_any_thread(level):
    views = list(turns(3))
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(GAME.bot_move, views, [level] * len(views)))
    assert together == [GAME.bot_move(view, level) for view in views]


def test_there_are_no_hints_out_of_turn():
    round = played(shuffled(1), "bid 3")
    assert hints(round.view(1)) == hints(round.view(None)) == []


def test_hints_show_the_chances_as_the_network_estimates_them():
    view = played(shuffled(2), "bid 3").view(0)
    position = Position.of(view)
    odds = expert.outputs(position, network.shipped())[:, 1]
    estimates = dict(zip(map(move_of, position.options), network.sigmoid(odds), strict=True))
    assert dict(hints(view)) == pytest.approx(estimates)


@pytest.mark.parametrize(
    "other",
    [
        ("no call", "no call", "call", "no double", "no double", "no double", "no open"),
        ("call", "no grab", "grab", "no grab", "double", "no double", "no double", "no open"),
        ("call", "no grab", "grab", "no grab", "no double", "no double", "no double", "open"),
    ],
    ids=["bids", "doubles", "open hand"],
)
def test_the_expert_heeds_what_was_said_before_the_play(other):
    said = ("call", "no grab", "grab", "no grab", "no double", "no double", "no double", "no open")
    deal = shuffled(6, bidding=ONLINE)
    lead = hints(played(deal, *said).view(2), "normal")[0].move
    first, second = (hints(played(deal, *moves, lead).view(0)) for moves in (said, other))
    assert dict(first)["pass"] != pytest.approx(dict(second)["pass"], abs=0.002)


def test_the_expert_knows_a_strong_hand_from_a_weak_one():
    strong, weak = stacked("3456789TJKKAAA222"), stacked("3344568899TJJQQKA")
    assert [GAME.bot_move(played(deal).view(0), "expert") for deal in (strong, weak)] == [
        *("bid 3", "bid 0")
    ]
    assert hints(played(strong, "bid 3").view(0))[0].chance > 0.9


def test_the_review_marks_a_blunder_and_names_the_better_play():
    deal = stacked("3456789TJKKAAA222")
    moves = ["bid 3", "34567"]
    bid, verdict = GAME.review(deal, moves, 0).verdicts
    assert (bid.kind, len(bid.values), bid.cost < bid.noise) == ("points", 4, True)
    (shy,) = GAME.review(deal, ["bid 0"], 0).mistakes
    assert str(shy.habit) == "You bid too little"
    advice = dict(hints(played(deal, "bid 3").view(0)))
    assert (verdict.index, verdict.chance) == (1, advice[verdict.best])
    assert verdict.cost == verdict.chance - advice["34567"] > 0


def test_the_review_covers_each_of_the_seats_plays_and_finds_no_fault_in_the_experts():
    round, choices = played(shuffled(4), "bid 3"), []
    while round.turn is not None:
        if round.turn == 1 and round.legal_moves() != ["pass"]:
            choices.append(len(round.moves))
        round.apply(GAME.bot_move(round.view(round.turn), "expert"))
    verdicts = GAME.review(shuffled(4), round.moves, 1).verdicts
    assert [verdict.index for verdict in verdicts] == choices
    assert all((v.best, v.cost) == (round.moves[v.index], 0) for v in verdicts)


def test_the_shipped_weights_are_sound_and_small():
    assert expert_trouble() is None
    assert network.WEIGHTS.stat().st_size < 5_000_000


def cut_short(path):
    path.write_bytes(network.WEIGHTS.read_bytes()[:100_000])


def with_a_flipped_bit(path):
    content = bytearray(network.WEIGHTS.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("spoil", "word"),
    [
        (lambda path: None, "missing"),
        (lambda path: path.touch(), "damaged"),
        (cut_short, "damaged"),
        (with_a_flipped_bit, "damaged"),
        (lambda path: np.savez(path, player0=np.array([{}])), "damaged"),
        (lambda path: np.savez(path, player0=np.ones((4, 2)), bidder0=np.ones((4, 3))), "damaged"),
    ],
)
def test_without_sound_weights_normal_plays_and_says_so(spoil, word, tmp_path, monkeypatch):
    spoil(tmp_path / "expert.npz")
    monkeypatch.setattr(network, "WEIGHTS", tmp_path / "expert.npz")
    assert f"weights are {word}" in str(expert_trouble())
    assert all(hints(view) == hints(view, "normal") for view in list(turns(1))[:8])
    assert not GAME.review(shuffled(1), played_at_random(1).moves, 0).verdicts
    request = '{"seat": 1, "hand": "334556789TJQKAA2B", "kitty": "5K2", "plays": ["44"]}'
    result = CliRunner().invoke(cardhall, ["bot"], input=request, env={"LC_ALL": "C"})
    assert (result.exit_code, result.stdout) == (0, '{"play": "55"}\n')
    assert word in result.stderr


def test_the_engine_and_the_rule_bots_do_not_import_numpy():
    code = "import sys, cardhall.doudizhu.game, cardhall.doudizhu.advice; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "textual"} & set(modules)
