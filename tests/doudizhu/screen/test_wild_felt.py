"""Wild cards on the felt, in the log, and in a hand that is entered."""

import pytest

from cardhall.core.errors import CardhallError
from cardhall.core.game import Deal
from cardhall.core.record import HandRecord
from cardhall.doudizhu.game import GAME
from cardhall.protocol.commands import MakeMove
from tests.support import Stacked, preset
from tests.ui.deals import BOMB_GAME
from tests.ui.driving import SIZES, make_app, press, see, settle, text


@pytest.mark.parametrize("size", SIZES)
async def test_the_wild_rank_shows_once_drawn_and_a_stand_in_is_listed(home, monkeypatch, size):
    monkeypatch.setattr(Stacked, "choice", lambda self, ranks: "T")
    app = make_app(home, preset("doudizhu", plays__wild=True), BOMB_GAME)
    async with app.run_test(size=SIZES[size]) as pilot:
        await settle(pilot)
        assert "✦" not in text(app)
        await press(pilot, "3")
        assert "10✦" in "".join(text(app).splitlines()[:5])
        await app.screen.pane.send(MakeMove("AAA(A)"))
        await settle(pilot)
        assert "Soft bomb!" in text(app)
        await press(pilot, "l")
        await see(pilot, "A ✦")


def entered(choices):
    deal = Deal(preset("doudizhu", plays__wild=True).rules, (), [0] * 3, remembered=True)
    entry = GAME.entry(deal)
    for choice in ["0", *"34577789TJQKAAA22", "bid 3", *"2BR", *choices]:
        assert choice in [each.name for each in entry.prompt().choices]
        entry = entry.after(choice)
    return deal, entry


def test_entering_asks_for_the_wild_rank_and_for_what_each_wild_card_stands_for():
    assert "drawn to be wild" in str(entered([])[1].prompt().question)
    assert "the wild 7 stands for" in str(entered("7A7")[1].prompt().question)
    assert "You: 7 A (A)" in str(entered("7A7A77")[1].prompt().question)
    plays = "A A play 3 7 3 3 3 play pass 2 2 2 7 2 play pass pass 3 4 5 7 6 7 7 8 9 T J Q K A play"
    deal, entry = entered(["7", *plays.split(), "pass", "pass", *"BR", "play"])
    prompt = entry.prompt()
    assert prompt.question is None
    hand = HandRecord("", Deal(deal.rules, prompt.cards), prompt.moves).play()
    assert (hand.moves, hand.moves[2], hand.net[0]) == (list(prompt.moves), "333(3)", 4800)


def test_entering_refuses_a_fifth_wild_card():
    with pytest.raises(CardhallError, match="cannot have held 7"):
        entered(["7", "A", "A", "play", *"337373", "play"])
