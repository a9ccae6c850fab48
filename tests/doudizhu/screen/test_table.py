"""The Dou Dizhu table, played by keyboard and by mouse."""

import pytest
from msgspec.structs import replace

from cardhall.core.cards import DECK, JOKERS, SYMBOLS, Card
from cardhall.core.game import Deal
from cardhall.core.language import Words
from cardhall.doudizhu.engine.ranks import ranks_of
from cardhall.doudizhu.engine.spelling import briefly
from cardhall.doudizhu.game import GAME
from cardhall.doudizhu.screen.felt import DouDizhuFelt
from cardhall.doudizhu.screen.seats import draw_plate
from cardhall.settings.preferences import read_preferences
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.themes import load_theme
from tests.support import audit, preset
from tests.ui.deals import BOMB_GAME, LOSING_GAME, WINNING_KEYS
from tests.ui.driving import (
    SIZES,
    app_beside_ann,
    click,
    lines,
    make_app,
    press,
    see,
    settle,
    stored_moves,
    text,
)


def chosen(app):
    return ranks_of(app.screen.query_one(DouDizhuFelt).chosen)


async def test_a_whole_game_by_keyboard(home):
    async with make_app(home, "doudizhu", BOMB_GAME).run_test() as pilot:
        await settle(pilot)
        await pilot.press(*WINNING_KEYS.split()[:1])
        for play in " ".join(WINNING_KEYS.split()[1:]).split("enter")[:-1]:
            await pilot.press(*play.split())
            await press(pilot, "enter")
        assert "Bid 3 × 4 for 2 bombs × 2 for a spring = stake 24" in text(pilot.app)
        await press(pilot, "enter")
        assert ("Round 2" in text(pilot.app), audit(home.database)) == (True, 1)


async def test_a_whole_game_by_mouse(home):
    app = make_app(home, "doudizhu", BOMB_GAME)

    async def drag(first, last):
        y, row = next(
            (y, line) for y, line in enumerate(lines(app)) if y > 12 and f"▌{first}" in line
        )
        await pilot.mouse_down(offset=(row.index(f"▌{first}") + 1, y))
        await pilot.hover(offset=(row.index(f"▌{last}") + 1, y))
        await pilot.mouse_up(offset=(row.index(f"▌{last}") + 1, y))
        await settle(pilot)

    async with app.run_test() as pilot:
        await settle(pilot)
        await click(pilot, "Bid 3")
        await drag("3", "A")
        assert "✓ straight of 12" in text(app)
        await click(pilot, "Play")
        await drag("B", "B")
        assert chosen(app) == "B"
        await click(pilot, "Clear")
        while "enter Deal" not in text(app):
            await click(pilot, "Hint")
            await click(pilot, "Play" if chosen(app) else "Pass")
        assert "The landlord wins" in text(app)


@pytest.mark.parametrize(
    ("keys", "reason"),
    [("j q k a 2 enter", "A straight cannot hold a 2"), ("p", "The leader may not pass")],
)
async def test_a_refused_play_says_why_and_changes_nothing(home, keys, reason):
    async with make_app(home, "doudizhu", BOMB_GAME).run_test() as pilot:
        await settle(pilot)
        await press(pilot, f"3 {keys}")
        assert reason in text(pilot.app)
        assert stored_moves(home) == ["bid 3"]


async def test_arrows_and_space_choose_and_the_choice_survives_a_pass(home):
    app = make_app(home, "doudizhu", LOSING_GAME, aids__auto_pass=False)
    async with app.run_test(size=SIZES["phone"]) as pilot:
        await settle(pilot)
        await press(pilot, "p right space right space right space space")
        assert (chosen(app), "✓ pair" in text(app)) == ("33", True)
        assert "Nothing beats that" in text(app)
        await press(pilot, "p")
        assert (chosen(app), stored_moves(home).count("pass") > 1) == ("33", True)


async def test_hint_goes_through_every_legal_play(home):
    app = make_app(home, "doudizhu", BOMB_GAME)
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "3")
        await pilot.press(*"3456789tjqka")
        await press(pilot, "enter")
        legal, offered = app.screen.query_one(DouDizhuFelt).view.legal_moves(), set()
        await press(pilot, "h")
        assert "Chance to win" in text(app)
        for _ in legal:
            offered.add(chosen(app))
            await pilot.press("h")
        assert offered == set(legal)


async def test_when_all_pass_the_cards_are_dealt_again(home, monkeypatch):
    game = preset("doudizhu").game
    monkeypatch.setattr(game, "bot_move", lambda view, level: "bid 0")
    async with make_app(home, "doudizhu").run_test() as pilot:
        await settle(pilot)
        await press(pilot, "p")
        await see(pilot, "Round 2")


async def test_there_are_no_hints_with_other_people(home):
    app = app_beside_ann(home, "doudizhu", BOMB_GAME, lambda ann: ann.bet())
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "enter h")
        assert "no hints in a game with other people" in text(app)
        assert "s left" in lines(app)[0]


async def test_the_replay_shows_all_hands_on_request_and_plots_the_chance(home):
    async with make_app(home, "doudizhu", BOMB_GAME).run_test(size=SIZES["large"]) as pilot:
        await settle(pilot)
        await press(pilot, "3")
        for play in ("2222", "br", "3456789tjqka", "aa"):
            await pilot.press(*play)
            await press(pilot, "enter")
        await press(pilot, "v right")
        felt = pilot.app.screen.query_one(DouDizhuFelt)
        assert felt.view.hands[1:] == (None, None)
        assert all(words in text(pilot.app) for words in ("Win chance, est.", "estimated"))
        await press(pilot, "v")
        assert [len(hand) for hand in felt.view.hands] == [20, 17, 17]


async def test_the_very_card_that_was_raised_leaves_and_the_sorting_and_tracker_are_kept(home):
    app = make_app(home, "doudizhu", BOMB_GAME)
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "3 s c right right right space")
        felt = app.screen.query_one(DouDizhuFelt)
        (raised,) = felt.chosen
        await press(pilot, "enter")
        assert (raised.rank, raised in felt.view.hand, chosen(app)) == ("2", False, "")
        await press(pilot, "l")
        assert f"2 {SYMBOLS[raised.suit]}" in text(app)
    aids = read_preferences(home.settings)[0].aids
    assert (aids.high_first, aids.tracker) == (True, True)


async def test_ranks_are_chosen_while_the_bots_play(home):
    app = make_app(home, "doudizhu", BOMB_GAME, pace__bot_ms=10_000, bots__level="easy")
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "3 2 enter")
        assert "Your lead" not in text(app)
        await press(pilot, "b r")
        assert (chosen(app), "Your lead" in text(app)) == ("BR", False)
        await press(pilot, "p")
        assert (chosen(app), "Your lead" in text(app)) == ("BR", True)
    assert stored_moves(home) == ["bid 3", "2", "pass", "pass"]


async def test_rebinding_one_key_leaves_those_that_shared_it(home):
    app = make_app(home, "doudizhu", BOMB_GAME, keys__pass="n", keys__deal="f9")
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "3 2 p f9 n")
        assert "The leader may not pass" in text(app)
    assert stored_moves(home) == ["bid 3", "2", "pass", "pass"]


def table_of(app):
    """The felt's rows, without the rail."""
    felt = app.screen.query_one(DouDizhuFelt).region
    return [line[felt.x : felt.right] for line in lines(app)[felt.y : felt.bottom]]


@pytest.mark.parametrize(
    ("environ", "edge"), [({}, "▌"), ({"TERM": "xterm"}, "│"), ({"LANG": "C"}, "|")]
)
async def test_every_card_of_the_landlords_hand_has_its_own_edge(home, environ, edge):
    app = make_app(home, "doudizhu", BOMB_GAME, environ=environ)
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "3")
        row = next(row for row in table_of(app) if f"{edge}10" in row)
        faces = "|".join(face.strip() for face in row[1:-1].split(edge)).strip("|")
        assert faces == "3|4|5|6|7|8|9|10|J|Q|K|A|A|A|2|2|2|2|JOKER|JOKER"


@pytest.mark.parametrize("size", SIZES)
async def test_the_winning_play_is_shown_as_cards_in_the_middle(home, size):
    app = make_app(home, "doudizhu", BOMB_GAME)
    async with app.run_test(size=SIZES[size]) as pilot:
        await settle(pilot)
        await press(pilot, "3")
        for play in ("2222", "br", "aa", "3456789tjqka"):
            await pilot.press(*play)
            await press(pilot, "enter")
        await see(pilot, "The landlord wins")
        rows = [row.strip("│ ") for row in table_of(app)]
        straight = ["3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
        assert straight in [row.replace("▌", " ").split() for row in rows if "▌" in row]


async def test_enter_takes_a_hint_before_the_play_too_and_does_nothing_without_one(home):
    async with make_app(home, "doudizhu-grab", BOMB_GAME).run_test() as pilot:
        await settle(pilot)
        await press(pilot, "enter")
        assert stored_moves(home) == []
        await press(pilot, "h")
        assert "Hint: Call" in text(pilot.app)
        await press(pilot, "enter")
        assert stored_moves(home)[0] == "call"


async def test_the_result_does_not_say_that_the_peasants_doubled_when_the_landlord_did(home):
    async with make_app(home, "doudizhu-grab", BOMB_GAME).run_test() as pilot:
        await settle(pilot)
        await press(pilot, "y y p")
        for play in ("2222", "br", "3456789tjqka", "aa"):
            await pilot.press(*play)
            await press(pilot, "enter")
        await see(pilot, "Each peasant: 8 × 2 for doubling = 16.")


async def test_two_long_open_hands_on_a_phone_get_a_row_each(home):
    app = make_app(home, "doudizhu", BOMB_GAME)
    async with app.run_test(size=SIZES["phone"]) as pilot:
        await settle(pilot)
        await press(pilot, "3")
        for play in ("2222", "br", "3456789tjqka", "aa"):
            await pilot.press(*play)
            await press(pilot, "enter")
        await see(pilot, "The landlord wins")
        rows = [row.replace("▌", " ").split() for row in table_of(app)]
        assert BOMB_GAME.split()[17:34] in rows
        assert BOMB_GAME.replace("T", "10").split()[34:51] in rows


@pytest.mark.parametrize("turn", [False, True])
def test_a_name_plate_that_only_just_fits_keeps_its_role_on_its_turn(turn):
    label, look = "☺ Annabelle · ★ Landlord", Look(load_theme("felt"))
    line = Canvas(len(label) + 2, 1, look.theme.felt)
    draw_plate(line, look, label, "★ Annabelle", turn=turn)
    assert line.strip(0).text.strip() == "▸" * turn + label


async def test_showing_and_choosing_skip_none_of_the_bots_plays(home):
    app = make_app(home, "doudizhu", LOSING_GAME, pace__bot_ms=10_000)
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "3 space space enter")
        pane = app.screen.pane
        assert len(pane.snapshot.view.history) == 1
        await press(pilot, "c s h right space x question_mark escape")
        await click(pilot, "tracker")
        await pilot.click(pane.felt, offset=(pane.felt.size.width // 2, pane.felt.size.height - 4))
        assert chosen(app) and len(pane.snapshot.view.history) == 1
        await press(pilot, "enter")
        assert len(pane.snapshot.view.history) >= 3


@pytest.mark.parametrize("language", ["en", "zh", "ja"])
@pytest.mark.parametrize("table", ["doudizhu", "doudizhu-grab"])
async def test_the_bids_are_whole_beside_the_kitty(home, language, table):
    app = make_app(home, table, BOMB_GAME, language=language)
    async with app.run_test(size=(45, 30)) as pilot:
        await settle(pilot)
        felt, hand = app.screen.query_one(DouDizhuFelt), app.screen.pane.snapshot
        game = GAME.start(Deal(hand.rules, [*DECK, *map(Card, JOKERS)]))
        moves = ["bid 1", "bid 2"] if table == "doudizhu" else ["call", "no grab"]
        for move in moves:
            game.apply(move)
        for size in [(45, 30), (40, 16), (40, 45), (60, 40)]:
            await pilot.resize_terminal(*size)
            await settle(pilot)
            felt.snapshot = replace(hand, hand=replace(hand.hand, view=game.view(2)))
            await settle(pilot)
            said = [Words(language)(briefly(move)) for move in moves]
            assert any(all(bid in line for bid in said) for line in lines(app)[:-3]), text(app)
