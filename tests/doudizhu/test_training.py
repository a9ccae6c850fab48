import numpy as np
import pytest

pytest.importorskip("numba")

from cardhall.doudizhu.bots import expert, network
from cardhall.doudizhu.bots.features import KITTY
from cardhall.doudizhu.bots.position import Position, move_of
from cardhall.doudizhu.plays import play_of
from cardhall.doudizhu.ranks import RANKS
from cardhall.doudizhu.training import auction, course, kernels, selfplay
from cardhall.doudizhu.training.learner import Learner
from cardhall.errors import CardhallError

BOOK = kernels.write_book()


@pytest.fixture(autouse=True)
def small_and_mostly_uncompiled(monkeypatch):
    """Compiling the whole loop takes too long."""
    for name, kernel in list(vars(kernels).items()):
        if hasattr(kernel, "py_func"):
            monkeypatch.setattr(kernels, name, kernel.py_func)
    monkeypatch.setattr(kernels, "write_book", lambda: BOOK)
    monkeypatch.setattr(selfplay, "BATCH", 2)
    monkeypatch.setattr(course, "BATCH", 2)
    monkeypatch.setattr(auction, "DEALS", 2)
    monkeypatch.setattr(course, "GAMES_PER_BID_BATCH", 3)
    monkeypatch.setattr(course, "REPORT_GAMES", 4)


def spell(cards):
    return "".join(rank * (int(cards) >> 4 * n & 7) for n, rank in enumerate(RANKS))


def test_training_sees_the_moves_and_the_outputs_that_the_expert_does():
    networks, rng = network.shipped(), np.random.default_rng(1)
    player = selfplay.Trainer(1).player
    player.layers = networks.player.layers
    for _ in range(4):
        games, plays = selfplay.Games(BOOK, selfplay.shuffled_packs(1, rng)), []
        hands, kitty = list(map(spell, games.hands[0])), spell(games.records[0, KITTY])
        for choices in games.decisions():
            # The compiled loop has made the forced moves by itself.
            while len((position := Position(hands[len(plays) % 3], kitty, (*plays,))).options) < 2:
                plays.append(position.options[0])
                hands[position.role] = spell(games.hands[0, position.role])
            options = [move_of(play) for play in position.options]
            places = [options.index(tuple(move)) for move in BOOK.moves[choices.found]]
            trained = player.forward(choices.moves, (choices.tables, choices.owners))[-1]
            assert expert.outputs(position, networks)[places] == pytest.approx(trained, abs=1e-3)
            row = trained[:, 0].argmax(keepdims=True)
            games.move(choices, row)
            plays.append(play_of(spell(BOOK.moves[choices.found[row[0]], 0])))
            hands[position.role] = spell(games.hands[0, position.role])


def test_a_resumed_run_gives_the_weights_of_an_unbroken_one(tmp_path):
    assert next(course.run(tmp_path / "broken", 6, 5, 0.8)).startswith("4 games")
    assert next(course.run(tmp_path / "broken", 6, 5, 0.8)).startswith("6 games")
    for name in ("broken", "whole"):
        list(course.run(tmp_path / name, 6, 5, 0.8))
    resumed, whole = (network.load(tmp_path / name / "expert.npz") for name in ("broken", "whole"))
    assert all(map(np.array_equal, resumed.player.layers, whole.player.layers))
    assert all(map(np.array_equal, resumed.bidder.layers, whole.bidder.layers))
    assert not any(map(np.array_equal, selfplay.Trainer(5).player.export(), whole.player.layers))
    with pytest.raises(CardhallError, match="has seed 5"):
        next(course.run(tmp_path / "whole", 6, 6, 0.8))


def test_a_wider_network_starts_with_the_outputs_of_the_one_that_it_adopts():
    rng = np.random.default_rng(1)
    narrow, wide = Learner(3, (64, 64, 2), rng), Learner(3, (64, 128, 3), rng)
    wide.adopt(narrow.layers)
    rows = rng.integers(1, 97, (5, 3), np.uint8)
    assert wide.forward(rows)[-1][:, :2] == pytest.approx(narrow.forward(rows)[-1], abs=1e-6)


def test_a_run_cannot_start_from_a_file_that_holds_no_expert(tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    with pytest.raises(CardhallError, match="holds no expert"):
        next(course.run(tmp_path, 6, 5, 0.8, start=tmp_path / "notes.txt"))
