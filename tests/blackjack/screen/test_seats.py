"""Where everyone sits at the blackjack table."""

import tomllib

import pytest

from tests.ui.driving import SIZES, lines, make_app, place_of, press, text

BOTS = ["Jack", "Queenie", "Rex", "Deuce", "Trey", "Pip"]
# A first card for each of seven seats and the dealer, then a second. No bot draws.
CARDS = "Ts Js Qs Ks Ts Js Qs 7c  7h 8h 9h Th 7h 8h 9h Tc"


async def test_a_chosen_seat_decides_the_order_of_play_and_is_remembered(home):
    async with make_app(home, cards="Ts 9h 8d 7c Td 9c 8h Kc", bots__seats=2).run_test() as pilot:
        await press(pilot, "left_square_bracket")
        assert "There is no seat on that side" in text(pilot.app)
        await press(pilot, "right_square_bracket enter")
        row = next(line for line in lines(pilot.app) if "You" in line and "Jack" in line)
        assert row.index("Jack 20") < row.index("You · hard 18") < row.index("Queenie 16")
    assert tomllib.loads(home.settings.read_text())["bots"]["before"] == 1
    async with make_app(home, "european", bots__seats=2).run_test() as pilot:
        await press(pilot, "x")
        assert place_of(pilot.app, "Jack")[0] < place_of(pilot.app, " You ")[0]


@pytest.mark.parametrize("size", SIZES.values())
@pytest.mark.parametrize("before", [0, 3, 6])
async def test_a_full_table_shows_every_name_and_card(home, size, before):
    app = make_app(home, cards=CARDS, bots__seats=6, bots__before=before, aids__count=True)
    async with app.run_test(size=size) as pilot:
        await press(pilot, "enter")
        felt = "\n".join(lines(app)[1:])
        assert [name for name in BOTS if name not in felt] == []
        assert min(felt.count("♠"), felt.count("♥")) >= 7
