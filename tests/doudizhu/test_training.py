from random import Random

import numpy as np
import pytest

from cardhall.core.errors import CardhallError
from cardhall.doudizhu.bots import expert, network
from cardhall.doudizhu.bots.features import BEFORE_SIZE
from cardhall.doudizhu.bots.position import Position, packed_move
from cardhall.doudizhu.engine.plays import move_of
from cardhall.doudizhu.engine.ranks import RANKS, ranks_of, without
from cardhall.doudizhu.training import games, kernels, moves, schedule, selfplay
from tests.doudizhu.tables import ONLINE, played, shuffled

LOOKUPS = moves.build_lookups()


@pytest.fixture(autouse=True)
def small_and_mostly_uncompiled(monkeypatch):
    """Compiling the whole loop takes too long."""
    for module in (kernels, moves):
        for name, kernel in list(vars(module).items()):
            if hasattr(kernel, "py_func"):
                monkeypatch.setattr(module, name, kernel.py_func)
    monkeypatch.setattr(selfplay, "build_lookups", lambda: LOOKUPS)
    monkeypatch.setattr(schedule, "BATCH", 2)
    monkeypatch.setattr(schedule, "BATCHES", 1)
    monkeypatch.setattr(schedule, "SETTLING_ROUNDS", 1)
    monkeypatch.setattr(schedule, "REPORT_ROUNDS", 1)


def first_lead(seed, rules):
    """A round after random answers, and the same game as training holds it."""
    round, rng = played(shuffled(seed, **rules)), Random(seed)
    while round.view(None).phase != "playing":
        round.apply(rng.choice(round.legal_moves()[not round.moves :]))
    view = round.view(round.turn, reveal=True)
    hands = [ranks_of(view.hands[(view.landlord + role) % 3]) for role in range(3)]
    pack = without(hands[0], kitty := ranks_of(view.kitty)) + hands[1] + hands[2] + kitty
    before = Position.of(round.view(round.turn)).record()[:BEFORE_SIZE]
    deals = games.Deals(np.array([[*map(RANKS.index, pack)]]), np.array([before]))
    return round, games.Games.start(LOOKUPS, deals)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"bidding": ONLINE, "plays": {"wild": True}},
        {"bidding": ONLINE, "deal": {"shuffle": "none"}},
    ],
    ids=["usual", "wild", "no shuffle"],
)
def test_training_sees_the_moves_and_the_outputs_that_the_expert_does(rules, seed):
    networks, rng = network.shipped(), np.random.default_rng(seed)
    player = selfplay.Trainer(rng).player
    player.layers = networks.player.layers
    round, game = first_lead(seed, rules)
    for choices in game.decisions():
        # The compiled loop has made the forced moves by itself.
        while len((position := Position.of(round.view(round.turn))).options) < 2:
            round.apply(move_of(position.options[0]))
        hand, wild = game.hands[0, position.role], game.records[0, moves.WILD]
        options = [packed_move(play) for play in position.options]
        places = [options.index(moves.move_at(LOOKUPS.moves, n, hand, wild)) for n in choices.found]
        trained = player.forward(choices.moves, (choices.tables, choices.owners))
        assert expert.outputs(position, networks)[places] == pytest.approx(trained, abs=1e-3)
        row = trained[:, 0].argmax(keepdims=True)
        game.move(choices, row)
        round.apply(move_of(position.options[places[row[0]]]))
    assert game.over.all()


def test_a_resumed_run_gives_the_weights_of_an_unbroken_one(tmp_path):
    assert next(schedule.run(tmp_path / "broken", 4, 5)).startswith("2 games")
    for name in ("broken", "whole"):
        list(schedule.run(tmp_path / name, 4, 5))
    resumed, whole = (network.load(tmp_path / name / "expert.npz") for name in ("broken", "whole"))
    assert all(map(np.array_equal, resumed.player.layers, whole.player.layers))
    assert all(map(np.array_equal, resumed.bidder.layers, whole.bidder.layers))
    untrained = selfplay.Trainer(np.random.default_rng(5)).player.export()
    assert not any(map(np.array_equal, untrained, whole.player.layers))
    with pytest.raises(CardhallError, match="has seed 5"):
        next(schedule.run(tmp_path / "whole", 4, 6))
