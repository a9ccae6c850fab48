"""Deals with wild cards in hand files, lines, the history and the API."""

import json
import tomllib

import pytest

import cardhall
from cardhall.core.errors import CardhallError
from cardhall.doudizhu.engine.ranks import PACK, without
from cardhall.formats.hand_file import HandFile
from cardhall.formats.hand_line import read_line
from tests.formats.test_remembered import hand_file
from tests.support import DATA, audit, save

FIRST = "34577789TJQKAAA22"
REST = without(PACK, FIRST + "2BR")
PLAYS = ["2 2 2 (2)", "pass", "pass", "345(6)789TJQKA", "pass", "pass", "AA", "pass", "pass", "BR"]
MOVES = {"preset": "doudizhu-wild", "bids": ["call", "pass", "pass"], "moves": PLAYS}
HAND = MOVES | {"cards": f"{FIRST}{REST}2BR", "wild": "7"}
REMEMBERED = MOVES | {"player": FIRST, "kitty": "2BR", "wild": "7"}


def test_the_reference_files_agree(run):
    assert run("replay", DATA / "wild-hands.toml", "--check").exit_code == 0
    results = run("replay", DATA / "wild-illegal.toml", "--json").stdout.splitlines()
    assert len(results) == len(HandFile(DATA / "wild-illegal.toml"))
    assert all("error" in json.loads(result) for result in results)


@pytest.mark.parametrize(
    "hand", [HAND, REMEMBERED, HAND | {"wild": 7}, MOVES | {"cards": HAND["cards"] + "7"}]
)
def test_a_hand_is_imported_exported_and_shared(run, home, tmp_path, hand):
    assert run("import", hand_file(tmp_path, hand)).exit_code == 0
    exported = run("export").stdout
    (kept,) = tomllib.loads(exported)["hand"]
    assert (kept["wild"], kept["moves"][0], kept["net"]) == ("7", "222(2)", [16, -8, -8])
    for again in (save(tmp_path / "out.toml", exported), run("export", "--format", "line").stdout):
        assert json.loads(run("import", str(again).strip(), "--json").stdout)["skipped"] == 1
    audit(home.database)


def without_key(hand, key):
    return {name: value for name, value in hand.items() if name != key}


@pytest.mark.parametrize(
    ("hand", "reason"),
    [
        (without_key(HAND, "wild"), "the wild rank is missing"),
        (without_key(REMEMBERED, "wild"), "give the rank that was drawn"),
        (HAND | {"wild": "B"}, "cannot be wild"),
        (HAND | {"wild": "7 8"}, "cannot be wild"),
        (HAND | {"wild": "?"}, "cannot be wild"),
        (HAND | {"wild": True}, "wild: found"),
        (HAND | {"cards": HAND["cards"][1:]}, "too few cards"),
        (HAND | {"cards": HAND["cards"] + "3"}, "5"),
        (HAND | {"preset": "doudizhu-grab"}, "has no wild cards"),
        (REMEMBERED | {"preset": "doudizhu-grab"}, "has no wild cards"),
        (HAND | {"moves": ["34577"]}, r"as in 345\(6\)7"),
        (REMEMBERED | {"moves": ["22", "3(3)(3)(3)"]}, "cannot have held 7 7"),
    ],
)
def test_a_bad_hand_is_told_why(tmp_path, hand, reason):
    with pytest.raises(CardhallError, match=reason):
        HandFile(hand_file(tmp_path, hand)).check(1)


def test_a_line_that_was_shared_keeps_its_meaning(tmp_path):
    """A move is kept as its place among the legal ones, so their list may never change."""
    line = (
        "hand1nGUBfj5SIUgEjdw7qRng2svpy5zaJPtCUgqadlINiDO1k57qtkH9j72yMW33ZKPtdqfrtnWBrgNjJHWAhdB"
        "7wvNkbt7Ggdk3qZbdHKPXcAslCuNHzE7mzJrdUATbHTchI2bUDOHHxlPjv9RmBDfzIeqknate9l1TQlCtA3xh"
    )
    _, hand = HandFile(hand_file(tmp_path, HAND)).play(1)
    assert (read_line(line).moves, read_line(line).play().net) == (hand.moves, hand.net)


def test_a_play_is_tried_another_way_with_the_same_wild_rank(tmp_path):
    record, _ = HandFile(hand_file(tmp_path, HAND)).play(1)
    assert record.with_more_cards().cards == record.deal.cards


def test_the_solver_waits_for_the_wild_cards_to_go(tmp_path):
    record, hand = HandFile(hand_file(tmp_path, HAND)).play(1)
    with pytest.raises(CardhallError, match="does not play wild cards"):
        record.game.solve(hand.view(0, len(hand.events) - 2, reveal=True))
    file = HandFile(DATA / "wild-hands.toml")
    record, hand = file.play(1)
    assert "peasants win" in str(record.game.solve(hand.view(0, len(hand.events) - 2, reveal=True)))


def test_the_api_shows_the_wild_rank_once_it_is_drawn():
    round = cardhall.deal("doudizhu-wild", cards=HAND["cards"] + " 7")
    assert round.view(0)["wild"] is None
    for move in ("call", "no grab", "no grab", *["no double"] * 3, "no open"):
        round.apply(move)
    assert "345(6)7" in round.legal_moves()
    round.apply("345(6)7")
    assert (round.view(1)["wild"], round.view(1)["to_beat"]) == ("7", "345(6)7")
    while not round.over:
        round.apply(round.best_move())
    assert sum(round.net) == 0
    with pytest.raises(cardhall.CardhallError, match="after the 54 cards"):
        cardhall.deal("doudizhu-wild", cards=HAND["cards"])
