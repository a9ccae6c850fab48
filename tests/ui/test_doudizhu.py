"""The Dou Dizhu table, played by keyboard and by mouse."""

import pytest

from cardhall.hall.hall import Sharing
from cardhall.hall.session import Session
from cardhall.ui.app import CardhallApp
from tests.support import audit, open_hall, preset
from tests.ui.deals import BOMB_GAME, WINNING_KEYS
from tests.ui.driving import NO_PAUSES, SIZES, click, lines, make_app, press, see, settle, text

# The second seat bids 3 on these, and leads.
LOSING_GAME = " ".join(BOMB_GAME.split()[17:34] + BOMB_GAME.split()[:17] + BOMB_GAME.split()[34:])


def chosen(app):
    return app.screen.pane.selection.ranks


async def test_a_whole_game_by_keyboard(home):
    async with make_app(home, "doudizhu", BOMB_GAME).run_test() as pilot:
        await pilot.press(*WINNING_KEYS.split()[:2])
        for play in " ".join(WINNING_KEYS.split()[2:]).split("enter")[:-1]:
            await pilot.press(*play.split())
            await press(pilot, "enter")
        assert "Bid 3 × 4 for 2 bombs × 2 for a spring = stake 24" in text(pilot.app)
        await press(pilot, "enter")
        assert ("Round 2" in text(pilot.app), audit(home.database)) == (True, 1)


async def test_a_whole_game_by_mouse(home):
    app = make_app(home, "doudizhu", BOMB_GAME)

    async def drag(first, last):
        y, row = next(
            (y, line) for y, line in enumerate(lines(app)) if y > 12 and f"│{first}" in line
        )
        await pilot.mouse_down(offset=(row.index(f"│{first}") + 1, y))
        await pilot.hover(offset=(row.index(f"│{last}") + 1, y))
        await pilot.mouse_up(offset=(row.index(f"│{last}") + 1, y))
        await settle(pilot)

    async with app.run_test() as pilot:
        await settle(pilot)
        await click(pilot, "Deal")
        await click(pilot, "Bid 3")
        await drag("3", "A")
        assert "✓ straight of 12" in text(app)
        await click(pilot, "Play")
        await drag("B", "B")
        assert chosen(app) == "B"
        await click(pilot, "Clear")
        while app.screen.table.in_play:
            await click(pilot, "Hint")
            await click(pilot, "Play" if chosen(app) else "Pass")
        assert "The landlord wins" in text(app)


@pytest.mark.parametrize(
    ("keys", "reason"),
    [("j q k a 2 enter", "A straight cannot hold a 2"), ("p", "The leader may not pass")],
)
async def test_a_refused_play_says_why_and_changes_nothing(home, keys, reason):
    async with make_app(home, "doudizhu", BOMB_GAME).run_test() as pilot:
        await press(pilot, f"enter 3 {keys}")
        assert reason in text(pilot.app)
        assert pilot.app.screen.table.play.round.moves == ["bid 3"]


async def test_arrows_and_space_choose_and_the_choice_survives_a_pass(home):
    app = make_app(home, "doudizhu", LOSING_GAME)
    async with app.run_test(size=SIZES["phone"]) as pilot:
        await press(pilot, "enter p right space right space right space space")
        assert (chosen(app), "✓ pair" in text(app)) == ("33", True)
        assert "Nothing beats that" in text(app)
        await press(pilot, "p")
        assert chosen(app) == "33" or not app.screen.table.in_play


async def test_hint_goes_through_every_legal_play(home):
    app = make_app(home, "doudizhu", BOMB_GAME)
    async with app.run_test() as pilot:
        await press(pilot, "enter 3")
        await pilot.press(*"3456789tjqka")
        await press(pilot, "enter")
        legal, offered = app.screen.pane.view.legal_moves(), set()
        await press(pilot, "h")
        assert "Estimated chance to win" in text(app)
        for _ in legal:
            offered.add(chosen(app))
            await pilot.press("h")
        assert offered == set(legal)


async def test_when_all_pass_the_cards_are_dealt_again(home, monkeypatch):
    game = preset("doudizhu").game
    monkeypatch.setattr(game, "bot_move", lambda view, level: "bid 0")
    async with make_app(home, "doudizhu").run_test() as pilot:
        await press(pilot, "enter p")
        await see(pilot, "Round 2")


async def test_there_are_no_hints_with_other_people(home):
    hall = open_hall(home, BOMB_GAME, sharing=Sharing())
    ann = hall.enter("ann", "Ann")

    def start(app):
        table = hall.open_table(app.session.guest, preset("doudizhu"))
        hall.join(ann, table)
        table.ready(ann.player)
        app.open_table(table)

    app = CardhallApp(Session(hall, home, {}, identity="bo", name="Bo", overrides=NO_PAUSES), start)
    async with app.run_test() as pilot:
        await press(pilot, "enter h")
        assert "no hints in a game with other people" in text(app)
        assert "s left" in lines(app)[0]


async def test_the_replay_shows_all_hands_on_request_and_plots_the_chance(home):
    async with make_app(home, "doudizhu", BOMB_GAME).run_test(size=SIZES["large"]) as pilot:
        await pilot.press("enter", "3")
        for play in ("2222", "br", "3456789tjqka", "aa"):
            await pilot.press(*play)
            await press(pilot, "enter")
        await press(pilot, "tab enter right")
        felt = pilot.app.screen.felt
        assert felt.view.hands[1:] == (None, None)
        assert all(words in text(pilot.app) for words in ("Win chance, est.", "estimated"))
        await press(pilot, "v")
        assert [len(hand) for hand in felt.view.hands] == [20, 17, 17]


async def test_nothing_stays_raised_after_a_play(home):
    app = make_app(home, "doudizhu", BOMB_GAME)
    async with app.run_test() as pilot:
        await press(pilot, "enter 3 left left left space")
        assert chosen(app) == "2"
        await press(pilot, "enter")
        assert (app.screen.table.play.round.moves[1], chosen(app)) == ("2", "")
