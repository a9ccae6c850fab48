"""The course, the chart and a counter's aids, as a learner meets them."""

import re

import pytest

from cardhall.blackjack.course import tutor
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.screen.course import study
from cardhall.blackjack.simulate import lab
from cardhall.store import progress
from cardhall.ui import navigation as nav
from tests.support import preset, store_hands
from tests.ui.driving import SIZES, activity, by_palette, choose, make_app, press, see, settle, text

KEYS = dict(zip(("hit", "stand", "double", "split", "surrender"), "hsdpr", strict=True))


def course(home, table="vegas-strip", **settings):
    """With reduced motion, nothing moves on by itself."""
    start = activity("course", preset(table))
    return make_app(home, None, start=start, display__reduced_motion=True, **settings)


async def begin(pilot, lesson):
    await settle(pilot)
    await choose(pilot, lesson)
    await press(pilot, "enter enter")


async def answer(pilot, right=True):
    attempt = pilot.app.screen.attempt
    while attempt.stage == "passing":
        await pilot.press("enter")
    due = attempt.exercise.answer
    if isinstance(due, Move):
        await press(pilot, KEYS[due] if right else "s" if due is Move.HIT else "h")
    elif attempt.stage == "choice":
        await press(pilot, "left" if (due == 1) == right else "right")
    else:
        await pilot.press(*f"{due + 7 * (not right):g}", "enter")


async def test_a_lesson_is_passed_at_its_mark_and_stays_passed(home):
    async with course(home).run_test() as pilot:
        await begin(pilot, "The rules")
        for misses, ending in ((3, "Not yet"), (2, "Passed")):
            for number in range(10):
                await answer(pilot, right=number >= misses)
                await pilot.press("enter")
            assert ending in text(pilot.app) and f"{10 - misses} of 10 right" in text(pilot.app)
            await press(pilot, "enter")
        assert re.search(r"▸ +2 +Hard totals", text(pilot.app))
    async with course(home).run_test() as pilot:
        await see(pilot, "8/10 ✓")


async def test_a_miss_gets_its_reason_and_comes_back_on_later_days(home, monkeypatch):
    first = progress.today()

    def on_day(days):
        for module in (progress, study):
            monkeypatch.setattr(module, "today", lambda: first + days)
        return make_app(home, None, display__reduced_motion=True)

    async with course(home, "european").run_test() as pilot:
        await begin(pilot, "Hard totals")
        missed = pilot.app.screen.attempt.exercise.cell
        await answer(pilot, right=False)
        assert all(words in text(pilot.app) for words in ("✗ The answer is", "%", "the time"))
        await press(pilot, "escape")
        assert "Next review tomorrow" in text(pilot.app)
    async with on_day(1).run_test() as pilot:
        await see(pilot, "to review")
        await press(pilot, "d")
        assert "Course: European" in text(pilot.app) and "1 due" in text(pilot.app)
        await press(pilot, "enter")
        assert [each.cell for each in pilot.app.screen.attempt.exercises] == [missed]
        await answer(pilot)
        await press(pilot, "enter enter")
        assert "Next review in 3 days" in text(pilot.app) and "1 due" not in text(pilot.app)


async def test_a_count_is_typed_as_digits(home):
    async with course(home).run_test(size=SIZES["phone"]) as pilot:
        await begin(pilot, "The true count")
        await press(pilot, "enter")
        assert pilot.app.screen.attempt.given == []
        for keys in ("- 3 enter enter", "1 2 - enter enter", "4 5 backspace up enter enter"):
            await pilot.press(*keys.split())
        assert pilot.app.screen.attempt.given == [-3, -12, 5]


async def test_a_placard_is_priced_at_the_player_s_own_bet(home):
    store_hands(home, "Th 9d Kh 8c", [50])
    async with course(home).run_test(size=SIZES["large"]) as pilot:
        await settle(pilot)
        await choose(pilot, "Choosing a table")
        await press(pilot, "enter")
        assert "bet of 50" in text(pilot.app) and "Hand signals" in text(pilot.app)
        assert re.search(r"\+47\.\d\d +A blackjack pays 6:5", text(pilot.app))
        await press(pilot, "enter")
        await answer(pilot, right=False)
        assert "✗ The answer is Table" in text(pilot.app) and "An hour costs" in text(pilot.app)


async def test_every_lesson_has_a_page_and_a_drill(monkeypatch, home):
    monkeypatch.setattr(lab, "USUAL_ROUNDS", 100_000)
    async with course(home).run_test() as pilot:
        await see(pilot, "0 of 11 passed")
        for _ in range(11):
            await press(pilot, "enter")
            assert "to pass" in text(pilot.app) and "Working it out" not in text(pilot.app)
            await press(pilot, "enter")
            await answer(pilot)
            assert "✓ Right" in text(pilot.app)
            await press(pilot, "escape down")
        assert re.search("▸ +◆ +Mixed practice", text(pilot.app))


@pytest.mark.parametrize(
    ("cards", "moves", "title", "key"),
    [
        ("T 6 6 9 2 T", "hit stand", "You hit too long against a low card", "s"),
        ("T A T 7", "insure stand", "You take insurance", "n"),
    ],
)
async def test_a_leak_in_the_history_opens_its_drill(home, cards, moves, title, key):
    store_hands(home, cards, [(10, moves)])
    app = make_app(home, None, start=nav.OpenHistory(), display__reduced_motion=True)
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, f"b enter down enter {key}")
        assert title in text(app) and "✓ Right" in text(app)


@pytest.mark.parametrize("size", SIZES)
async def test_the_chart_marks_the_hand_and_follows_it(home, size):
    async with make_app(home, cards="A K 2 7 3 K").run_test(size=SIZES[size]) as pilot:
        await press(pilot, "enter g")
        assert "Soft 13 against 10: Hit" in text(pilot.app)
        assert re.search(r"13–14.*▸H", text(pilot.app))
        await press(pilot, "h")
        assert "▸H" not in text(pilot.app)
        await press(pilot, "h g")
        assert re.search(r"16 .*▸Rh", text(pilot.app)) and "against 10: Hit" in text(pilot.app)
        await press(pilot, "escape")
        assert "hard 16" in text(pilot.app)


@pytest.mark.parametrize("word", ["chart", "strategy"])
async def test_the_palette_finds_the_chart(home, word):
    async with make_app(home, None).run_test() as pilot:
        await settle(pilot)
        await by_palette(pilot, word)
        assert "Chart: Vegas Strip" in text(pilot.app) and "Rh Rh Rh" in text(pilot.app)


async def test_the_quiz_hides_the_count_and_bets_are_judged_on_a_phone(home, monkeypatch):
    monkeypatch.setattr(tutor, "QUIZ_GAP", (1, 1))
    aids = {"aids__count": True, "aids__quiz": True, "aids__judge_bets": True}
    app = make_app(home, cards="T T T 9 T T T 9", **aids)
    async with app.run_test(size=SIZES["phone"]) as pilot:
        await see(pilot, "Run 0")
        await press(pilot, "enter s")
        assert "Run ?" in text(app) and "✓ Bet 10 at 0" in text(app)
        await press(pilot, "enter - 3 enter")
        assert "✓ The running count is −3" in text(app) and "Run −3" in text(app)
        await press(pilot, "5 0 enter")
        assert "✗ Ramp: 10 at −1" in text(app)


async def test_the_daily_deal_has_no_aids(home):
    aids = {"aids__count": True, "aids__quiz": True, "aids__judge_bets": True}
    app = make_app(home, None, start=nav.OpenDaily(), aids__coach="always", **aids)
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "enter")
        table = app.screen
        await press(pilot, "g")
        assert table.pane.snapshot.daily
        assert not re.search("Run |Quiz|Bets|Coach|Hard  2", text(app))
        for place in ("strategy chart", "blackjack course"):
            await by_palette(pilot, place)
            assert "aids" in text(app)
            await press(pilot, "escape")
            assert app.screen is table
