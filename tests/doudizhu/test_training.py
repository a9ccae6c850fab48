import numpy as np
import pytest

from cardhall.core.errors import CardhallError
from cardhall.doudizhu.bots import expert, network
from cardhall.doudizhu.bots.features import KITTY
from cardhall.doudizhu.bots.position import Position, packed_move
from cardhall.doudizhu.engine.plays import play_of
from cardhall.doudizhu.engine.ranks import RANKS
from cardhall.doudizhu.training import bidding, kernels, schedule, selfplay

LOOKUPS = kernels.build_lookups()


@pytest.fixture(autouse=True)
def small_and_mostly_uncompiled(monkeypatch):
    """Compiling the whole loop takes too long."""
    for name, kernel in list(vars(kernels).items()):
        if hasattr(kernel, "py_func"):
            monkeypatch.setattr(kernels, name, kernel.py_func)
    monkeypatch.setattr(kernels, "build_lookups", lambda: LOOKUPS)
    monkeypatch.setattr(selfplay, "BATCH", 2)
    monkeypatch.setattr(schedule, "BATCH", 2)
    monkeypatch.setattr(bidding, "DEALS", 2)
    monkeypatch.setattr(schedule, "GAMES_PER_BID_BATCH", 3)
    monkeypatch.setattr(schedule, "REPORT_GAMES", 4)


def spell(cards):
    return "".join(rank * (int(cards) >> 4 * n & 7) for n, rank in enumerate(RANKS))


def test_training_sees_the_moves_and_the_outputs_that_the_expert_does():
    networks, rng = network.shipped(), np.random.default_rng(1)
    player = selfplay.Trainer(1).player
    player.layers = networks.player.layers
    for _ in range(4):
        games, plays = selfplay.Games(LOOKUPS, selfplay.shuffled_packs(1, rng)), []
        hands, kitty = list(map(spell, games.hands[0])), spell(games.records[0, KITTY])
        for choices in games.decisions():
            # The compiled loop has made the forced moves by itself.
            while len((position := Position(hands[len(plays) % 3], kitty, (*plays,))).options) < 2:
                plays.append(position.options[0])
                hands[position.role] = spell(games.hands[0, position.role])
            options = [packed_move(play) for play in position.options]
            places = [options.index(tuple(move)) for move in LOOKUPS.moves[choices.found]]
            trained = player.forward(choices.moves, (choices.tables, choices.owners))[-1]
            assert expert.outputs(position, networks)[places] == pytest.approx(trained, abs=1e-3)
            row = trained[:, 0].argmax(keepdims=True)
            games.move(choices, row)
            plays.append(play_of(spell(LOOKUPS.moves[choices.found[row[0]], 0])))
            hands[position.role] = spell(games.hands[0, position.role])


def test_a_resumed_run_gives_the_weights_of_an_unbroken_one(tmp_path):
    assert next(schedule.run(tmp_path / "broken", 6, 5, 0.8)).startswith("4 games")
    assert next(schedule.run(tmp_path / "broken", 6, 5, 0.8)).startswith("6 games")
    for name in ("broken", "whole"):
        list(schedule.run(tmp_path / name, 6, 5, 0.8))
    resumed, whole = (network.load(tmp_path / name / "expert.npz") for name in ("broken", "whole"))
    assert all(map(np.array_equal, resumed.player.layers, whole.player.layers))
    assert all(map(np.array_equal, resumed.bidder.layers, whole.bidder.layers))
    assert not any(map(np.array_equal, selfplay.Trainer(5).player.export(), whole.player.layers))
    with pytest.raises(CardhallError, match="has seed 5"):
        next(schedule.run(tmp_path / "whole", 6, 6, 0.8))


def test_a_run_goes_on_from_the_weights_that_it_is_given(tmp_path):
    """So short a run trains only the critic and the bidder."""
    list(schedule.run(tmp_path, 2, 5, 0.8, start=network.WEIGHTS))
    trained, start = network.load(tmp_path / "expert.npz").player, network.shipped().player
    assert all(map(np.array_equal, trained.layers[1:], start.layers[1:]))


def test_a_run_cannot_start_from_a_file_that_holds_no_expert(tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    with pytest.raises(CardhallError, match="holds no expert"):
        next(schedule.run(tmp_path, 6, 5, 0.8, start=tmp_path / "notes.txt"))
