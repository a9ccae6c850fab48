"""The endgame solver, its command, and the puzzles."""

import json
from collections import Counter
from functools import cache
from random import Random

import pytest

from cardhall.doudizhu.endgames.attempt import Attempt
from cardhall.doudizhu.endgames.generator import candidates, measure
from cardhall.doudizhu.endgames.puzzles import shipped
from cardhall.doudizhu.endgames.solver import Position, Solver
from cardhall.doudizhu.engine.plays import plays_in
from cardhall.doudizhu.engine.ranks import PACK, in_order
from tests.doudizhu.tables import DATA


@cache
def plain_search(position):
    """Whether the side to move wins, and after how many turns of both, by trying everything."""
    if position.over:
        return False, 0
    moves = [*plays_in(position.hand, position.to_beat), *[None] * bool(position.to_beat)]
    replies = [plain_search(position.after(move)) for move in moves]
    if wins := [turns for won, turns in replies if not won]:
        return True, 1 + min(wins)
    return False, 1 + max(turns for _, turns in replies)


def test_the_reference_endgames_give_their_winning_leads(run):
    endgames = list(map(json.loads, (DATA / "doudizhu-endgames.jsonl").read_text().splitlines()))
    assert len(endgames) == 40
    for endgame in endgames:
        result = run("solve", endgame["hand"], endgame["against"], "--json")
        assert json.loads(result.stdout) == {k: endgame[k] for k in ("hand", "against", "winning")}


@pytest.mark.parametrize("ranks", ["3456789", "JQKA2BR", "345", "3579JK2"])
def test_the_win_is_the_quickest_and_the_defence_the_longest(ranks):
    """Few ranks, so that hands hold chains, bombs and kickers."""
    rng, pack = Random(ranks), [rank for rank in PACK if rank in ranks]
    for _ in range(8):
        cards = rng.sample(pack, 11)
        solver = Solver(in_order(cards[:7]), in_order(cards[7:]))
        found = solver.wins(solver.start), len(list(solver.line(solver.start)))
        assert found == plain_search(Position(*solver.start))


@pytest.mark.parametrize(
    "hand",
    ["33445678tjka", "A K J 10 8 7 6 5 4 4 3 3", "3s 3h 4♠ 4♦ 5,6,7,8,T,J,K,A", "对3 对4 56780JKA"],
)
def test_cards_may_be_typed_as_anywhere(run, hand):
    assert json.loads(run("solve", hand, "３５７９QKA2小王", "--json").stdout)["winning"] == [
        "33",
        "45678",
    ]


@pytest.mark.parametrize(
    ("typed", "hand"),
    [
        ("RJ 5", "5R"),
        ("bj, rj, J", "JBR"),
        ("R J 5", "5JR"),
        ("大王J5", "5JR"),
        ("3-7 9", "345679"),
        ("3 – 7, A-10", "34567TJQKA"),
        ("33-55 9", "3344559"),
        ("3到7", "34567"),
        ("3 to 7", "34567"),
        ("3-7-9", "379"),
        ("333-55 9", "333559"),
        ("♠3 ♥3 小鬼", "33B"),
        ("黑桃10 红桃A big joker", "TAR"),
        ("3s3h10d", "33T"),
    ],
)
def test_a_hand_is_read_as_it_is_meant(run, typed, hand):
    assert json.loads(run("solve", typed, "2", "--json").stdout)["hand"] == hand


def test_without_json_a_winning_line_is_shown(run):
    read, *lines = run("solve", "TTTJQ", "45566KAA").stdout.splitlines()
    assert read == "10 10 10 J Q leads against 4 5 5 6 6 K A A"
    assert lines[0] == "2 leads win: 10 10 10 J; 10 10 10 Q"
    assert [line.split() for line in lines[2:]] == [["1.", *["10"] * 3, "J", "Pass"], ["2.", "Q"]]
    assert "No lead wins" in run("solve", "34", "5").stdout


@pytest.mark.parametrize(
    ("words", "status", "reason"),
    [
        (["333", "33"], 2, "hold 5 of 3, and a pack has only 4"),
        (["R", "R"], 2, "hold 2 of red joker"),
        (["3s", "3s"], 2, "hold 2 of 3s"),
        (["", "3"], 2, "a hand has 1 to 20 cards"),
        (["3456789TJQKA" * 2, "2"], 2, "a hand has 1 to 20 cards"),
        (["55RJ", "2"], 2, "as 5 5 red joker, or as 5 5 J red joker"),
        (["3-7", "2"], 2, "as 3 4 5 6 7, or as 3 7"),
        (["3-79", "2"], 2, "as 3 4 5 6 7 9, or as 3 7 9"),
        (["3x", "4"], 2, '"3x" is not a hand'),
        (["33445678TJKA", "3579QKA2B", "--limit", "100"], 1, "limit of 100 positions"),
    ],
)
def test_what_cannot_be_solved_is_refused_with_the_reason(run, words, status, reason):
    result = run("solve", *words, "--json")
    assert (result.exit_code, result.stdout, reason in result.stderr) == (status, "", True)


def test_the_puzzles_are_graded_and_are_those_that_the_seed_gives():
    puzzles = shipped()
    assert Counter(puzzle.grade for puzzle in puzzles) == dict(enumerate([72] * 5 + [24] * 2))
    assert puzzles == sorted(puzzles, key=lambda puzzle: (puzzle.grade, puzzle.difficulty))
    assert len({puzzle.name for puzzle in puzzles}) == len(puzzles)
    assert next(candidates(seed=1)) in puzzles
    for puzzle in puzzles[:360:60]:
        solver = Solver(puzzle.hand, puzzle.against)
        assert len(solver.winning(solver.start)) == 1
        assert measure(puzzle.hand, puzzle.against) == puzzle


def test_an_attempt_knows_the_turn_that_lost_and_undoes_to_a_real_choice():
    attempt, solver = Attempt.at("388KA", "69TAR"), Solver("388KA", "69TAR")
    for move in ("88", "pass"):
        attempt = attempt.after(move)
    assert attempt.mistake(solver) is None
    assert str(attempt.after("pass")) == "the leader may not pass"
    lost = attempt.after("A").after("R").after("pass").after("6")
    assert (lost.mistake(solver), lost.undone()) == (2, attempt)
