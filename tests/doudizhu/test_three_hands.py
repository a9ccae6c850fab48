"""Endgames of three hands: the solver, the command and the puzzles."""

import json
from functools import cache
from pathlib import Path
from random import Random

import pytest

from cardhall.doudizhu.endgames.attempt import PLAYER, Attempt
from cardhall.doudizhu.endgames.generator import measure_three
from cardhall.doudizhu.endgames.puzzles import shipped
from cardhall.doudizhu.endgames.three import ThreePosition, ThreeSolver
from cardhall.doudizhu.engine.plays import move_of, plays_in
from cardhall.doudizhu.engine.ranks import PACK, RANKS, in_order

REFERENCE = Path(__file__).parents[1] / "data" / "three-handed.jsonl"


def test_the_command_agrees_with_the_reference(run):
    for case in map(json.loads, REFERENCE.read_text().splitlines()):
        options = ["--turn", str(case["turn"]), *["--passed"] * case["passed"]]
        options += ["--beat", case["beat"]] if case["beat"] else []
        result = run("solve", *case["hands"], *options, "--json")
        assert json.loads(result.stdout) == {"winning": sorted(case["winning"])}, case


def test_the_short_cuts_agree_with_a_plain_search():
    def moves(position):
        return [*plays_in(position.hand, position.to_beat), *[None] * bool(position.to_beat)]

    @cache
    def landlord_wins(position):
        if position.over:
            return not position.hands[0]
        outcomes = (landlord_wins(position.after(play)) for play in moves(position))
        return all(outcomes) if position.turn else any(outcomes)

    rng = Random(1)
    for _ in range(120):
        absent = rng.sample(RANKS, rng.randrange(10))
        cards = rng.sample([rank for rank in PACK if rank not in absent], 14)
        position = ThreePosition(tuple(map(in_order, (cards[:6], cards[6:10], cards[10:]))))
        solver = ThreeSolver(position)
        while not position.over:
            assert solver.wins(position) == (landlord_wins(position) != bool(position.turn)), (
                position
            )
            position = position.after(rng.choice(moves(position)))


def test_a_play_to_beat_works_with_two_hands_and_is_told_in_words(run):
    assert json.loads(run("solve", "4A", "K", "--beat", "Q", "--json").stdout)["winning"] == ["A"]
    said = run("solve", "6JJJK2B", "5566TT22", "35567799TTJQQQ", "--turn", "2", "--beat", "Q")
    assert "Only one move wins: 2" in said.stdout.splitlines()


@pytest.mark.parametrize(
    "words", ["3", "3 4 5 6", "3 4 --turn 3", "3 4 5 --passed", "3 4 5 --beat 34", "33 33 3"]
)
def test_a_position_that_cannot_be_is_refused(run, words):
    result = run("solve", *words.split())
    assert (result.exit_code, result.stdout) == (2, "")


def test_the_puzzles_have_one_winning_lead_and_the_hints_win_them():
    for puzzle in [puzzle for puzzle in shipped() if puzzle.third][::8]:
        assert measure_three(puzzle.hand, puzzle.against, puzzle.third, puzzle.landlord) == puzzle
        solver = (attempt := Attempt.of(puzzle)).solver()
        assert len(solver.winning(attempt.position)) == 1
        while attempt.winner is None:
            attempt = attempt.after(move_of(solver.best(attempt.position)))
        assert (attempt.winner, attempt.mistake(solver)) == (PLAYER, None)
