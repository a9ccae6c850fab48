"""Where Cardhall's keys and palette meet Textual's."""

import asyncio
from importlib import import_module
from pkgutil import walk_packages

import pytest
from rich.style import Style
from textual import on
from textual.app import App, ScreenStackError
from textual.binding import Binding
from textual.command import CommandPalette, DiscoveryHit, Hit, Provider
from textual.events import Click
from textual.widgets import Input, OptionList
from textual.worker import WorkerFailed

import cardhall
from cardhall.settings.actions import RESERVED
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import ActionBinding, HasActions
from cardhall.ui.screens.palette import Palette
from tests.support import preset
from tests.ui.driving import activity, make_app, press, send_key, settle, until


@pytest.mark.parametrize(
    ("start", "keys"),
    [
        (nav.OpenLobby(), ""),
        (nav.Sit(preset()), ""),
        (nav.Sit(preset("doudizhu")), ""),
        (activity("puzzles"), ""),
        (nav.OpenHistory(), ""),
        (nav.OpenSettings(), ""),
        (activity("course"), "c enter"),
    ],
)
async def test_every_key_that_cannot_be_moved_is_reserved(home, start, keys):
    async with make_app(home, None, start=start).run_test() as pilot:
        await settle(pilot)
        await press(pilot, keys)
        screen = pilot.app.screen
        nodes = (screen.focused or screen).ancestors_with_self[:-1]
        classes = {cls for node in nodes for cls in type(node).__mro__}
        ours = [
            cls
            for cls in classes
            if cls.__module__.startswith("cardhall") or cls.__name__ == "OptionList"
        ]
        declared = Binding.make_bindings(b for cls in ours for b in vars(cls).get("BINDINGS", ()))
        reserved = Binding.make_bindings((key, "") for key in [*RESERVED[screen.place], "tab"])
        assert {b.key for b in declared if b.id is None} <= {b.key for b in reserved}


class Commands(Provider):
    async def discover(self):
        yield DiscoveryHit("deal", lambda: self.app.exit("deal"))

    async def search(self, query):
        await self.app.entered.wait()
        yield Hit(1, "history", lambda: self.app.exit("history"))


@pytest.mark.parametrize(("palette", "ran"), [(CommandPalette, "deal"), (Palette, "history")])
async def test_enter_typed_ahead_runs_the_wrong_command_in_the_stock_palette(palette, ran):
    class Watched(palette):
        @on(Input.Submitted)
        def let_the_search_end(self):
            app.entered.set()

    app = App()
    app.entered = asyncio.Event()
    async with app.run_test() as pilot:
        await app.push_screen(Watched([Commands]))
        await app.workers.wait_for_complete()
        await pilot.pause()
        send_key(app, "h")
        send_key(app, "enter")
        await until(lambda: app.return_value)
    assert app.return_value == ran


async def test_a_click_on_a_cleared_row_raises_only_in_the_stock_palette():
    async def click_late(palette):
        async with (app := App()).run_test() as pilot:
            await app.push_screen(palette)
            rows, style = palette.query_one(OptionList), Style(meta={"option": 5})
            rows.post_message(Click(rows, 0, 0, 0, 0, 1, False, False, False, style=style))
            await pilot.pause()

    await click_late(Palette([Commands]))
    with pytest.raises(IndexError):
        await click_late(CommandPalette([Commands]))


async def test_closing_twice_raises_only_in_the_stock_palette():
    async def close_twice(palette):
        async with (app := App()).run_test():
            await app.push_screen(palette)
            palette.dismiss()
            palette.dismiss()

    await close_twice(Palette([Commands]))
    with pytest.raises((ScreenStackError, asyncio.InvalidStateError)):
        await close_twice(CommandPalette([Commands]))


async def test_a_search_that_ends_as_it_closes_raises_only_in_the_stock_palette():
    async def close_in_mid_search(palette):
        class Late(Provider):
            async def search(self, query):
                yield Hit(1, query, tuple)

            async def discover(self):
                await until(lambda: not (self.app.screen_stack[1:] or screen.query(OptionList)))
                yield DiscoveryHit("deal", tuple)

            async def shutdown(self):
                await until(lambda: all(worker.is_finished for worker in app.workers))

        async with (app := App()).run_test():
            await app.push_screen(screen := palette([Late]))
            await app.pop_screen()

    await close_in_mid_search(Palette)
    with pytest.raises(WorkerFailed):
        await close_in_mid_search(CommandPalette)


def test_every_action_that_can_be_clicked_has_a_method():
    """Where the focused list has the same key, the key works without one."""
    modules = (m.name for m in walk_packages(cardhall.__path__, "cardhall."))
    for name in modules:
        if ".screen" in name or ".widgets" in name:
            import_module(name)
    owners = [HasActions]
    for owner in owners:
        owners += owner.__subclasses__()
    wanted = {
        (owner, binding.action.partition("(")[0])
        for owner in owners
        for binding in vars(owner).get("BINDINGS", ())
        if isinstance(binding, ActionBinding)
    }
    assert len(wanted) > 100
    assert [(owner, name) for owner, name in wanted if not hasattr(owner, f"action_{name}")] == []
