"""The puzzle screen."""

from cardhall.doudizhu.endgames.puzzles import Puzzle
from cardhall.doudizhu.screen import puzzle_panels, puzzle_progress, puzzles
from tests.ui.driving import by_palette, make_app, press, settle, text

PUZZLES = [Puzzle("388KA", "69TAR", 5, 1), Puzzle("34567TA", "89TTA2B", 4, 2)]


async def test_a_loss_is_traced_hints_win_and_the_progress_is_kept(home, monkeypatch):
    for module in (puzzles, puzzle_panels, puzzle_progress):
        monkeypatch.setattr(module, "shipped", lambda: PUZZLES)
    app = make_app(home, None)
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "p 8 enter u")
        assert "only one lead wins" in text(app)
        await press(pilot, "a enter h")
        assert "The win has gone" in text(app)
        await press(pilot, "w")
        assert "Turn 1 lost it: A." in text(app)
        await press(pilot, "h")
        assert "Hint: pair." in text(app)
        while "Solved" not in text(app):
            await press(pilot, "h h")
            await press(pilot, "p" if "Hint: Pass" in text(app) else "enter")
        assert "✓ 1/2" in text(app)
        await press(pilot, "escape")
        await by_palette(pilot, "puzzles")
        assert "Easy · 2/2" in text(app) and "1/1" in text(app)


async def test_enter_takes_a_hint_to_pass(home, monkeypatch):
    for module in (puzzles, puzzle_panels, puzzle_progress):
        monkeypatch.setattr(module, "shipped", lambda: [Puzzle("3368Q", "45799K", 6, 0.55)])
    app = make_app(home, None, aids__auto_pass=False)
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "p")
        hints = []
        for _ in range(6):
            await press(pilot, "h h")
            hints.append("Hint: Pass" in text(app))
            await press(pilot, "enter")
        assert any(hints) and "Solved" in text(app)


async def test_a_hint_keeps_a_raised_card_only_if_that_wins(home, monkeypatch):
    for module in (puzzles, puzzle_panels, puzzle_progress):
        monkeypatch.setattr(module, "shipped", lambda: [Puzzle("3A22", "KK", 1, 1)])
    app = make_app(home, None)
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "p")
        hints = []
        for rank in "a2":
            await press(pilot, f"x {rank} h h")
            hints.append(app.screen.selection.ranks)
        assert hints == ["A", "2"]


async def test_a_lost_puzzle_restarts_on_its_own_key(home, monkeypatch):
    for module in (puzzles, puzzle_panels, puzzle_progress):
        monkeypatch.setattr(module, "shipped", lambda: [Puzzle("34A", "K", 1, 1)])
    app = make_app(home, None)
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "p 3 enter")
        assert "You lost" in text(app)
        await press(pilot, "z")
        assert "only one lead wins" in text(app)
