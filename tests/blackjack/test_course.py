"""The course's lessons and exercises, without the screen."""

from random import Random

import pytest
from msgspec.structs import replace

from cardhall.blackjack import counting
from cardhall.blackjack.chart import Cell, cell_of
from cardhall.blackjack.coach import strategy_chart
from cardhall.blackjack.coach.ramp import own_ramp
from cardhall.blackjack.counting.systems import HI_LO, System, load_system
from cardhall.blackjack.course import cells
from cardhall.blackjack.course.counts import bet_at
from cardhall.blackjack.course.deviations import index_lines
from cardhall.blackjack.course.exercise import read_number
from cardhall.blackjack.course.habits import habit_exercises
from cardhall.blackjack.course.lessons import Course, Lesson
from cardhall.blackjack.course.placards import Placard
from cardhall.blackjack.course.strategy import rules_of_thumb
from cardhall.blackjack.course.tutor import Tutor
from cardhall.blackjack.engine.hand import Move, Total
from cardhall.blackjack.preferences import Aids
from cardhall.core.cards import parse_cards
from cardhall.core.errors import CardhallError
from cardhall.core.game import Deal, Limits
from cardhall.core.language import LANGUAGES, Words
from cardhall.core.money import CHIP
from tests.support import deal, preset, random_rules

KO = System("KO", (-1, 1, 1, 1, 1, 1, 1, 0, 0, -1), tuple(range(0, -32, -4)))
say = Words()


def course_for(name="vegas-strip", system=HI_LO, **changes):
    rules = preset(name, **changes).rules if isinstance(name, str) else name
    return Course(rules, strategy_chart(rules), system, own_ramp(rules, system))


def drill(course, lesson, seed=1):
    return course.drill(lesson, (), {}, Random(seed))


def reasons(exercise):
    return " ".join(map(say, exercise.reasons))


def habit_of(course, cards, moves):
    record = Deal(course.rules, parse_cards(cards), [10])
    return preset().game.review(record, moves.split(), 0).verdicts[-1].habit


@pytest.mark.parametrize(
    ("name", "system", "left_out"),
    [
        ("vegas-strip", HI_LO, ""),
        ("european", HI_LO, "surrender"),
        ("vegas-strip", KO, "tray true"),
        ("classic", HI_LO, "pair surrender running tray true betting indices table"),
    ],
)
def test_the_lessons_are_those_that_the_rules_call_for(name, system, left_out):
    assert course_for(name, system).lessons == [n for n in Lesson if n not in left_out.split()]


@pytest.mark.parametrize("table", ["single-deck", "spanish-21", "free-bet", "duel", *range(4)])
def test_every_drill_can_be_passed_and_gives_reasons_in_every_language(table):
    course = course_for(table if isinstance(table, str) else random_rules(Random(table)))
    for lesson in set(course.lessons) - {Lesson.INDICES}:
        exercises = drill(course, lesson)
        assert lesson.pass_mark < len(exercises) == lesson.questions
        for each in exercises:
            assert not isinstance(each.answer, Move) or each.answer in each.view.legal_moves
            said = [*each.reasons, *each.against.values(), *filter(None, [each.question])]
            assert each.reasons and all(Words(code)(text) for code in LANGUAGES for text in said)


@pytest.mark.parametrize(
    ("name", "cell", "move", "reason"),
    [
        ("vegas-strip", Cell("hard", 16, 6), "stand", "the dealer, who busts 42% of the time"),
        ("vegas-strip", Cell("hard", 16, 10), "surrender", "Surrender loses only 50"),
        ("vegas-strip", Cell("hard", 11, 10), "double", "you are the favourite"),
        ("european", Cell("hard", 11, 10), "hit", "cannot bust you"),
        ("spanish-21", Cell("hard", 12, 6), "hit", "A hit busts 25% of the time"),
        ("free-bet", Cell("pair", 4, 9), "split", "The house pays for this split"),
        ("double-exposure", Cell("hard", 18, Total(19, False)), "hit", "will stand on 19"),
        ("double-exposure", Cell("hard", 19, Total(18, False)), "stand", "your 19 beats that"),
    ],
)
def test_an_answer_and_its_reason_are_these_rules_own(name, cell, move, reason):
    [exercise] = course_for(name).exercises([cell], Random(1))
    assert exercise.answer == move and reason in reasons(exercise)


def test_the_rules_lesson_asks_about_what_is_special_at_the_table():
    def asked(name):
        return {reasons(each): each.answer for each in drill(course_for(name), Lesson.RULES)}

    assert asked("free-bet")["A dealer's 22 is a push at this table. That makes 0."] == 0
    assert asked("double-exposure")["The dealer wins ties at this table. That makes −10."] == -10
    assert any("pays 6:5" in said and net == 12 for said, net in asked("single-deck").items())
    assert any("earns a bonus" in said and net > 10 for said, net in asked("spanish-21").items())


def test_the_rules_of_thumb_say_what_the_chart_does():
    said = {n: list(map(say, parts)) for n, parts in rules_of_thumb(course_for().chart, "hard")}
    assert said["12"] == ["stand against 4–6", "else hit"] and said["17–19"] == ["always stand"]


@pytest.mark.parametrize(("system", "low"), [(HI_LO, "23456"), (KO, "234567")])
def test_the_running_count_is_that_of_the_players_system(system, low):
    for each in drill(course_for(system=system), Lesson.RUNNING):
        assert each.answer == sum((c.rank in low) - (c.rank in "ATJQK") for c in each.passing)


@pytest.mark.parametrize("name", ["spanish-21", "single-deck"])
def test_a_bet_goes_by_the_spare_aces_too(name):
    course = course_for(name, system := load_system("omega-2-aces"))
    for each in drill(course, Lesson.BETTING):
        told = each.question.values
        tags = read_number(told["running"]) - system.ace_side_count * told["aces"]
        count = counting.count_after(course.rules, system.for_bets, tags, each.tray)
        assert each.answer == bet_at(course.rules, course.ramp, count)


def test_what_a_placard_costs_in_an_hour():
    """The edge of 0.4% and the shuffler's fifth more rounds are from
    https://www.casinocitytimes.com/john-grochowski/article/a-shuffle-through-the-gaming-mailbag-60636
    """
    good = Placard().cost(100)
    assert good == pytest.approx(70 * 0.4, rel=0.03)
    assert Placard(shuffler=True).cost(100) == pytest.approx(1.2 * good)
    # Each natural that is not tied is paid 0.3 less.
    naturals = 2 * 24 * 96 / (312 * 311) * (1 - 2 * 23 * 95 / (310 * 309))
    assert Placard(six_to_five=True).cost(100) - good == pytest.approx(7000 * 0.3 * naturals)
    assert Placard(side_bet="ladies").cost(100) - good == pytest.approx(3500 * 0.2471, abs=0.1)


def test_the_tray_is_read_to_half_a_deck_and_the_true_count_is_rounded_down():
    course = course_for()
    for each in drill(course, Lesson.TRAY):
        left = 6 - each.tray / 52
        assert [each.accepts(left + off) for off in (0, -0.5, 1)] == [True, True, False]
    for each in drill(course, Lesson.TRUE):
        running = read_number(each.question.values["running"])
        assert each.answer <= running / (6 - each.tray / 52) < each.answer + 1


@pytest.mark.parametrize("name", ["spanish-21", "vegas-strip", "single-deck"])
def test_the_drill_s_true_count_is_the_table_s(name):
    course = course_for(name)
    for each in drill(course, Lesson.TRUE):
        running = int(read_number(each.question.values["running"]))
        assert each.answer == counting.count_after(course.rules, HI_LO, running, each.tray)


def test_a_true_count_is_not_shown_as_one_that_it_has_yet_to_reach():
    rules, seen = preset().rules, parse_cards("2 3 4 5 6 " * 2 + "7 8 9 " * 13)
    assert 1.95 < 10 / (6 - len(seen) / 52) < 2
    assert (counting.true_count(rules, seen), counting.count(rules, seen)) == (1.9, 1)


def test_a_bet_follows_the_ramp_within_the_limits():
    course = course_for(system=KO, stakes__max=100)
    for each in drill(course, Lesson.BETTING):
        running = read_number(each.question.values["running"])
        assert each.answer == (10, 20, 40, 80, 100)[sum(running >= at for at in (0, 3, 5, 8))]


def test_an_index_is_asked_on_both_sides():
    course = course_for()
    lines = {say(line): at.strip() for at, line in index_lines(course.rules, HI_LO)}
    assert lines["take insurance from here up"] == "+3"
    assert lines["hard 12 against 3: stand from here up, hit below"] == "+2"
    asked = [each for seed in range(8) for each in drill(course, Lesson.INDICES, seed)]
    answers = {
        (read_number(each.question.values["now"]) >= 2, each.answer)
        for each in asked
        if cell_of(each.view) == Cell("hard", 12, 3)
    }
    assert answers == {(True, Move.STAND), (False, Move.HIT)}


@pytest.mark.parametrize(("typed", "number"), [("-3", -3), ("−１２", -12), ("+2", 2), ("1,5", 1.5)])
def test_a_number_is_read_from_any_keyboard(typed, number):
    assert read_number(typed) == number


@pytest.mark.parametrize("typed", ["", "-", "3-", "nan", "1e9", "9" * 400])
def test_what_is_no_number_gets_an_example(typed):
    with pytest.raises(CardhallError, match="such as 3 or -3"):
        read_number(typed)


def test_a_habit_is_drilled_among_its_neighbours_or_by_a_counter_around_its_index():
    course = course_for()
    habit = habit_of(course, "T 3 2 9 T", "stand")
    plain = [each.cell for each in habit_exercises(course, habit, False, Random(1))]
    assert plain.count(Cell("hard", 12, 3)) == 3 and Cell("hard", 12, 4) in plain
    counted = habit_exercises(course, habit, True, Random(1))
    assert {cell_of(each.view) for each in counted} == {Cell("hard", 12, 3)}
    assert {each.answer for each in counted} == {Move.HIT, Move.STAND}


@pytest.mark.parametrize(
    ("name", "cards", "moves", "counting", "answers", "reason"),
    [
        ("vegas-strip", "T A 9 5", "insure", False, {"decline"}, "a third of the cards"),
        ("vegas-strip", "T A 9 5", "insure", True, {"decline", "insure"}, "from +3 here"),
        ("vegas-strip", "A A K 5", Move.EVEN_MONEY, False, {"decline"}, "Even money is insurance"),
        ("spanish-21", "6 K 5 9 5", "double stand", False, {"stand", "surrender"}, "Given up"),
    ],
)
def test_a_habit_outside_the_chart_has_a_drill(name, cards, moves, counting, answers, reason):
    course = course_for(name)
    made = habit_exercises(course, habit_of(course, cards, moves), counting, Random(1))
    assert len(made) >= 6 and {each.answer for each in made} == answers
    assert all(each.answer in each.view.legal_moves and reason in reasons(each) for each in made)


@pytest.mark.parametrize(
    ("low_cards", "bet", "balance", "shown", "said"),
    [
        (0, 10, 900, True, "✓ Bet 10 at 0"),
        (0, 20, 900, False, "✗ Ramp: 10 at 0"),
        (17, 40, 900, True, "✗ Ramp: 20 at +2"),
        (17, 40, 900, False, "✓ Near: 20 at +2"),
        (17, 80, 900, False, "✗ Ramp: 20 at +2"),
        (24, 35, 0, True, "✓ Bet 35 at +4"),
    ],
)
def test_a_bet_is_judged_by_the_count_before_the_deal(low_cards, bet, balance, shown, said):
    view = deal(preset(), "T 9 T 9", [bet]).view(0)
    view = replace(view, earlier=tuple(parse_cards("2 3 4 5") * 6)[:low_cards])
    limits, aids = Limits(10, 500, 5, 1000), Aids(count=shown)
    assert say(Tutor().judge_bet(view, limits, balance * CHIP, HI_LO, aids).said) == said


def test_a_bet_is_judged_by_the_system_s_own_ramp():
    view = replace(deal(preset(), "T 9 T 9", [20]).view(0), earlier=tuple(parse_cards("2 7") * 10))
    verdict = Tutor().judge_bet(view, Limits(10, 500, 5, 1000), 900 * CHIP, KO, Aids())
    assert say(verdict.said) == "✓ Bet 20 at 0"


@pytest.mark.parametrize("name", ["vegas-strip", "classic", "spanish-21", "double-exposure"])
def test_every_cell_of_the_chart_can_be_drilled(name):
    rules = preset(name, **({"player__surrender": "early"} if name == "vegas-strip" else {})).rules
    for cell, entry in strategy_chart(rules).cells.items():
        view = cells.situation(rules, cell, Random(1))
        assert (cell_of(view), entry.best in view.legal_moves) == (cell, True)
        assert set(view.showing) <= set(rules.deck)


def test_a_drill_has_the_cells_that_were_misplayed_at_the_table():
    chart = strategy_chart(preset().rules)
    hands = {
        "A 9 7 T": Cell("soft", 18, 9),
        "A 6 A T": Cell("pair", 1, 6),
        "T A 2 8": Cell("hard", 12, 1),
    }
    habits = []
    for cards in hands:
        record = Deal(preset(player__insurance=False).rules, parse_cards(cards + " T"), [10])
        habits.append((preset().game.review(record, ["stand"], 0).verdicts[0].habit, 1))
    missed = cells.cells_of_habits(habits, chart)
    assert set(missed) == set(hands.values())
    chosen = cells.choose(chart, list(chart.cells), 20, missed, {}, Random(1))
    assert len(set(chosen)) == 20 and set(missed) <= set(chosen)
