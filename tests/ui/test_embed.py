import pytest
from textual.app import App

from cardhall import BlackjackTable, CardhallError, load_preset
from tests.pages import ROOT, blocks
from tests.support import audit
from tests.ui.driving import click, see, text

SIZE = (126, 26)


def two_tables():
    """The first example of the docs."""
    names = {"__name__": __name__}
    exec(blocks(ROOT / "docs/reference/python.md", "python")[0][1], names)
    return names["TwoTables"]()


class Host(App):
    CSS = "Screen { layout: horizontal; }"

    def __init__(self, *tables):
        super().__init__()
        self.tables, self.ended = tables, []

    def compose(self):
        yield from self.tables

    def on_blackjack_table_round_ended(self, message):
        self.ended.append((message.control.id, message.net, message.bankroll))


def table(*preset, **options):
    """With this seed, a hand of 10 that stands loses to the dealer's 18."""
    return BlackjackTable(*preset, seed=1, deal_ms=0, result_ms=0, **options)


async def test_two_tables_play_independently_and_tell_of_their_rounds():
    app = Host(table(id="left"), table(id="right", bankroll=200))
    async with app.run_test(size=(120, 24)) as pilot:
        await pilot.press("2", "5", "enter")
        await see(pilot, "hard 10")
        assert text(app).count("Choose your bet") == 1
        await click(pilot, "Choose your bet")
        await pilot.press("enter", "s")
        await pilot.pause()
        assert app.ended == [("right", -10, 190)]
        await pilot.press("tab", "d")
        await pilot.pause()
        assert app.ended == [("right", -10, 190), ("left", -50, 950)]


async def test_nothing_is_stored_unless_asked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))

    async def lose_a_round(**options):
        app = Host(table(**options))
        async with app.run_test() as pilot:
            await pilot.press("enter", "s")
            await pilot.pause()
        return app.ended[0][2]

    assert await lose_a_round() == 990
    assert list(tmp_path.iterdir()) == []
    assert [await lose_a_round(store="kept.db") for _ in range(2)] == [990, 980]
    assert audit(tmp_path / "kept.db") == 2


async def test_a_changed_preset_and_the_coach_work_in_a_table():
    app = Host(table(load_preset("vegas-strip", {"name": "Mine", "stakes.min": 50})))
    async with app.run_test() as pilot:
        await pilot.press("enter", "c")
        await see(pilot, "▸ Double")
        assert "Mine" in text(app) and "950" in text(app)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"preset": "doudizhu"}, "not a blackjack preset"),
        ({"preset": "vegas-strp"}, "vegas-strip"),
        ({"bankroll": 5}, "cannot cover the smallest bet"),
        ({"card_size": "huge"}, "card_size"),
        ({"deal_ms": -1}, "deal_ms"),
        ({"colours": {"felt": "grene"}}, "felt"),
        ({"colours": {"flet": "green"}}, "felt"),
        ({"theme": "nope"}, "midnight"),
        ({"language": "xx"}, "language"),
    ],
)
def test_a_bad_argument_is_named(arguments, said):
    with pytest.raises(CardhallError, match=said):
        BlackjackTable(**arguments)


def test_the_two_tables_of_the_docs(snap_compare):
    async def deal_at_both(pilot):
        for name in ("#small", "#main"):
            pilot.app.query_one(name).focus()
            await pilot.pause()
            await pilot.press("enter", "space")
        await see(pilot, "hard 10")

    assert snap_compare(two_tables(), terminal_size=SIZE, run_before=deal_at_both)
