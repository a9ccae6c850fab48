"""Deals endgames from a seed, keeps those that make a puzzle, and measures how hard each is."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from math import log2
from random import Random

from cardhall.doudizhu.endgames.attempt import Attempt
from cardhall.doudizhu.endgames.puzzles import GRADES, Puzzle
from cardhall.doudizhu.endgames.solver import Position, Solver, TooMuchWork
from cardhall.doudizhu.endgames.three import ThreeSolver
from cardhall.doudizhu.engine.ranks import PACK, RANKS, in_order, without

HAND_SIZES, AGAINST_SIZES = range(5, 15), range(3, 11)
LEAST_LEADS, LEAST_TURNS = 4, 3
TURNS_SEEN = 3
MOST_CHANGES = 12
MOST_WORK = 20_000
"""So that the opponent answers at once, on a busy server too."""


def generate(seed: int, each: int) -> list[Puzzle]:
    """So many of each grade of two hands, the easiest first; and a third as many of three."""
    two, three = candidates(seed), candidates_of_three(seed)
    return [*_kept(two, each, GRADES[:-2]), *_kept(three, each // 3, GRADES[-2:])]


def _kept(puzzles: Iterator[Puzzle], each: int, wanted: Sequence[str]) -> list[Puzzle]:
    kept: dict[str, Puzzle] = {}
    grades: Counter[int] = Counter()
    for puzzle in puzzles:
        if grades[puzzle.grade] < each and puzzle.name not in kept:
            kept[puzzle.name] = puzzle
            grades[puzzle.grade] += 1
        if len(kept) == each * len(wanted):
            break
    return sorted(kept.values(), key=lambda puzzle: (puzzle.grade, puzzle.difficulty))


def candidates_of_three(seed: int) -> Iterator[Puzzle]:
    rng = Random(seed)
    while True:
        sizes = rng.choice(range(4, 9)), rng.choice(range(2, 7)), rng.choice(range(2, 7))
        absent = rng.sample(RANKS, rng.randrange(7))
        cards = iter(rng.sample([rank for rank in PACK if rank not in absent], sum(sizes)))
        hand, against, third = (in_order(islice(cards, size)) for size in sizes)
        with suppress(TooMuchWork):
            if puzzle := measure_three(hand, against, third, rng.choice((0, 1, 2, 1, 2))):
                yield puzzle


def measure_three(hand: str, against: str, third: str, landlord: int) -> Puzzle | None:
    """As `measure`, along the solver's line, for a player who tends to natural moves."""
    attempt = Attempt.at(hand, against, third, landlord=landlord)
    solver = ThreeSolver(position := attempt.position, MOST_WORK // 10)
    options = solver.options(position)
    wins = (play for play in options if solver.keeps_win(position, play))
    if len(options) < LEAST_LEADS or len(list(islice(wins, 2))) != 1:
        return None
    turns, chance = 0, 1.0
    for play in solver.line(position):
        if position.turn == solver.start.turn and (options := solver.options(position))[1:]:
            weights = {each: 1 / n**2 for n, each in enumerate(options, 1)}
            chance *= sum(weights[each] for each in solver.winning(position)) / sum(
                weights.values()
            )
            turns += 1
        position = position.after(play)
    if turns < LEAST_TURNS:
        return None
    return Puzzle(hand, against, turns, round(-log2(chance), 2), third, landlord)


def candidates(seed: int) -> Iterator[Puzzle]:
    rng = Random(seed)
    while True:
        with suppress(TooMuchWork):
            if (hands := _balanced(*_deal(rng), rng)) and (puzzle := measure(*hands)):
                yield puzzle


def measure(hand: str, against: str) -> Puzzle | None:
    """`None` unless just one of several leads wins, and the win takes a few turns."""
    solver = Solver(hand, against, MOST_WORK)
    start = solver.start
    if len(solver.options(start)) < LEAST_LEADS or _winning_leads(solver) != 1:
        return None
    if (turns := solver.turns(start)) < LEAST_TURNS:
        return None

    @cache
    def chance(position: Position) -> float:
        """That of a player who sees a quick loss coming, and otherwise tends to natural moves."""
        afters = {play: position.after(play) for play in solver.options(position)}
        safe = (p for p, after in afters.items() if not solver.wins_within(after, TURNS_SEEN))
        weights = {play: 1 / n**2 for n, play in enumerate(safe, 1)}
        found = 0.0
        for play in solver.winning(position):
            after = afters[play]
            found += weights[play] * (1 if after.over else chance(after.after(solver.best(after))))
        return found / sum(weights.values())

    return Puzzle(hand, against, turns, round(-log2(chance(start)), 2))


def _winning_leads(solver: Solver) -> int:
    """Counted up to two."""
    start = solver.start
    leads = (lead for lead in solver.options(start) if not solver.wins(start.after(lead)))
    return len(list(islice(leads, 2)))


def _balanced(hand: str, against: str, rng: Random) -> tuple[str, str] | None:
    """Few deals have one winning lead, so cards are changed to help whichever side is behind."""
    for _ in range(MOST_CHANGES):
        if (leads := _winning_leads(Solver(hand, against, MOST_WORK // 4))) == 1:
            return hand, against
        hands, side = [hand, against], rng.randrange(2)
        old, rising = rng.choice(hands[side]), side == min(leads, 1)
        spare = without(PACK, hand + against)
        if others := [r for r in spare if (RANKS.index(r) > RANKS.index(old)) == rising]:
            hands[side] = in_order(without(hands[side], old) + rng.choice(others))
        hand, against = hands
    return None


def _deal(rng: Random) -> tuple[str, str]:
    """Some ranks are left out, so that small hands hold pairs, trios and bombs too."""
    size = rng.choice(HAND_SIZES)
    other = rng.choice([n for n in AGAINST_SIZES if size - 6 <= n <= size + 1])
    absent = rng.sample(RANKS, rng.randrange(7))
    cards = rng.sample([rank for rank in PACK if rank not in absent], size + other)
    return in_order(cards[:size]), in_order(cards[size:])
